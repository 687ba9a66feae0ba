package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Uncast is Checked for a function to which Spark casts nothing but NULL.
func Uncast(then Resolver, params ...*param.Param) Resolver {
	return func(r *Request) logical.Expr {
		for i, p := range params[:min(len(params), len(r.Args))] {
			if kind := r.TypeOf(i).Kind; len(r.Args) <= len(params) && kind != types.KindNull && !slices.Contains(p.Kinds, kind) {
				return r.WrongType(i, p.String())
			}
		}
		return Checked(then, params...)(r)
	}
}

// Yields is the resolver of a call, with one result type, whose arguments have been checked.
func Yields(result types.Type) Resolver {
	return func(r *Request) logical.Expr { return r.Call(result) }
}
