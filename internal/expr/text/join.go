package text

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveConcatWith(r *expr.Request) logical.Expr {
	for i := range r.Args {
		if r.TypeOf(i).Kind == types.KindArray {
			r.Pass(i, param.Strings)
		} else {
			r.Pass(i, param.String)
		}
	}
	return r.Call(types.String)
}

func concatWithKernel(s *expr.Site) expr.Kernel {
	var parts []stringRange
	return expr.Texts(func(r *expr.Row) ([]byte, error) {
		if r.Null(0) {
			return nil, expr.ErrNull
		}
		parts = parts[:0]
		for i := 1; i < len(r.Vectors); i++ {
			if v := r.Vectors[i]; v.Type.Kind == types.KindArray {
				from, to := expr.PresentRange(v, r.At)
				parts = append(parts, stringRange{v.Children[0], from, to})
			} else {
				parts = append(parts, stringRange{v, r.At, r.At + 1})
			}
		}
		return join(r, r.Str(0), nil, parts...)
	})(s)
}

// stringRange is some rows of a vector of strings.
type stringRange struct {
	v        *vector.Vector
	from, to int
}

// join puts a separator between strings. A NULL among them is left out, or is the row's value of forNull.
func join(r *expr.Row, separator string, forNull *vector.Vector, parts ...stringRange) ([]byte, error) {
	text, before := r.Room, ""
	for _, part := range parts {
		for at := part.from; at < part.to; at++ {
			s, ok := joined(r, part.v, at, forNull)
			if !ok {
				continue
			}
			if size := len(text) + len(before) + len(s); size > cap(text) && size > expr.LongestCopied {
				var err error
				if text, err = r.Reserve(text, joinedLength(r, separator, forNull, parts)-int64(len(text))); err != nil {
					return nil, err
				}
			}
			text, before = append(append(text, before...), s...), separator
		}
	}
	return text, nil
}

func joined(r *expr.Row, v *vector.Vector, at int, forNull *vector.Vector) (s string, ok bool) {
	if v.IsNull(at) {
		if v, at = forNull, r.At; v == nil {
			return "", false
		}
	}
	return v.StringAt(at), true
}

func joinedLength(r *expr.Row, separator string, forNull *vector.Vector, parts []stringRange) int64 {
	size := -int64(len(separator))
	for _, part := range parts {
		for at := part.from; at < part.to; at++ {
			if s, ok := joined(r, part.v, at, forNull); ok {
				size += int64(len(separator) + len(s))
			}
		}
	}
	return size
}

// JoinElements computes array_join.
func JoinElements(r *expr.Row) ([]byte, error) {
	var forNull *vector.Vector
	if len(r.Vectors) == 3 {
		forNull = r.Vectors[2]
	}
	from, to := r.Bounds(0)
	return join(r, r.Str(1), forNull, stringRange{r.Elements(0), from, to})
}
