package coerce

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
)

func isVariant(t types.Type) bool { return t.Kind == types.KindVariant }

// castsWithVariant is CanCast where either type is a variant. A cast makes no object: to_variant_object does.
func castsWithVariant(from, to types.Type) bool {
	if isVariant(from) {
		return variant.Gives(to)
	}
	return variant.Holds(from) && !from.Holds(func(t types.Type) bool { return t.Kind == types.KindMap || t.Kind == types.KindStruct })
}
