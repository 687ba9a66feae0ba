package environment

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// InputFunctions lists those that describe the file of a row. Each resolves to its value for a row from no file,
// and the binder puts a column of the scan in its place.
func InputFunctions() []expr.Scalar {
	always := func(value logical.Expr) expr.Resolver {
		return expr.Checked(func(*expr.Request) logical.Expr { return value })
	}
	return []expr.Scalar{
		{Usage: "input_file_name()", Summary: "The URI of the row's file, or an empty string.", Resolve: always(expr.StringLiteral(""))},
		{Usage: "input_file_block_start()", Summary: "0, as a file is one block, or -1 for a row from no file.", Resolve: always(logical.Int(types.Int64, -1))},
		{Usage: "input_file_block_length()", Summary: "The size of the row's file, or -1.", Resolve: always(logical.Int(types.Int64, -1))},
	}
}
