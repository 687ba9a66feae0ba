package expr

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// collationFunctions lists the functions that set and tell a string's collation.
func collationFunctions() []Scalar {
	return []Scalar{
		{Usage: "collate(str, name)", Summary: "str COLLATE name.", Traits: logical.Safe | logical.Cheap,
			Resolve: resolveCollate, Kernel: Always(Relabel)},
		{Usage: "collation(str)", Summary: "The full name of str's collation.",
			Resolve: Checked(func(r *Request) logical.Expr {
				r.needString(0)
				return StringLiteral(collation.FullName(r.TypeOf(0).Collation))
			}, param.Any)},
	}
}

// needString fails unless an argument is a string or a bare NULL.
func (r *Request) needString(i int) {
	if kind := r.TypeOf(i).Kind; kind != types.KindString && kind != types.KindNull {
		r.WrongType(i, "string")
	}
}

func resolveCollate(r *Request) logical.Expr {
	if !r.Takes(param.Any, param.Any) {
		return UntypedNull()
	}
	written := Excerpt(r.Args[1])
	if t := r.TypeOf(1); t.Kind != types.KindString {
		return r.Mismatch(diag.UnexpectedTableFunctionInput.With(1, r.Written, types.String, written, t), "the name must be a string, but %s is %s", written, t)
	} else if !Foldable(r.Args[1]) {
		return r.Mismatch(diag.NonFoldableArgument.With(r.Written, "collationName", types.String), "the name must be a constant, but it is %s", written)
	}
	name := r.Constant(1)
	if name.Null {
		return r.Mismatch(diag.UnexpectedNull.With(r.ShownCall(), "collation"), "the name cannot be NULL")
	}
	c, err := collation.Resolve(strings.Split(name.Str, "."), r.pos)
	if err != nil {
		r.Err = err
	}
	r.needString(0)
	if r.TypeOf(0).Kind == types.KindNull {
		r.CastArg(0, types.String)
	}
	return logical.WithStrength(r.Call(types.Collated(c)), logical.ExplicitStrength)
}
