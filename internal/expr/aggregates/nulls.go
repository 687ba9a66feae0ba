package aggregates

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// collectedParts is an array of the values that are not NULL.
func collectedParts(args []types.Field) types.Type {
	return types.ArrayOf(types.Field{Type: args[0].Type, NotNull: true})
}

// offsetNulls is for lag and lead, which yield their first argument or their default.
func offsetNulls(call logical.Inference) types.Field { return call.Arg(0).Or(call.Arg(2)) }
