package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Sharing rewrites e so that it holds once each of some columns that it repeats, and whatever replaces such a column
// is computed once. Unlike Once, it reaches into lets. What is in a subquery or a draw stays as it is,
// since that ends up in another node.
func Sharing(e logical.Expr, columns []*logical.Column) logical.Expr {
	repeated := slices.DeleteFunc(slices.Clone(columns), func(column *logical.Column) bool { return usesOf(column, e) < 2 })
	if len(repeated) == 0 {
		return e
	}
	return widenLet(&logical.Call{Function: let, Args: []logical.Expr{e}, Type: e.DataType()}, repeated)
}

func usesOf(column *logical.Column, e logical.Expr) (uses int) {
	if call, ok := e.(*logical.Call); ok && call.Op != logical.Draw {
		for _, arg := range call.Args {
			uses += usesOf(column, arg)
		}
	} else if e == column {
		return 1
	}
	return uses
}

// widenLet adds to the values of a let the columns that its body uses, since a body sees only its own let's values.
func widenLet(call *logical.Call, columns []*logical.Column) *logical.Call {
	args := slices.Clone(call.Args)
	var replace func(logical.Expr) logical.Expr
	replace = func(part logical.Expr) logical.Expr {
		switch part := part.(type) {
		case *logical.Column:
			if !slices.Contains(columns, part) {
				return part
			}
			i := slices.Index(args[len(call.Args):], logical.Expr(part))
			if i < 0 {
				i, args = len(args)-len(call.Args), append(args, part)
			}
			return &logical.Call{Function: letValue, Args: []logical.Expr{IntLiteral(len(call.Args) - 1 + i)}, Type: part.Type}
		case *logical.Call:
			if part.Function == let {
				return mapLetValues(widenLet(part, columns), replace)
			}
			if part.Op != logical.Draw {
				return logical.MapOperands(part, replace)
			}
		}
		return part
	}
	body := replace(call.Args[0])
	args[0] = body
	return logical.Edited(call, func(c *logical.Call) { c.Args = args })
}

// mapLetValues applies f to the values of a let, and not to its body.
func mapLetValues(call *logical.Call, f func(logical.Expr) logical.Expr) logical.Expr {
	isBody := true
	return logical.MapOperands(call, func(arg logical.Expr) logical.Expr {
		if isBody {
			isBody = false
			return arg
		}
		return f(arg)
	})
}
