package text

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveConcat(r *expr.Request) logical.Expr {
	has := func(kind types.Kind) bool {
		return slices.ContainsFunc(r.Args, func(arg logical.Expr) bool { return arg.DataType().Kind == kind })
	}
	binary := !slices.ContainsFunc(r.Args, func(arg logical.Expr) bool { return arg.DataType().Kind != types.KindBinary })
	switch {
	case len(r.Args) == 0:
		return expr.StringLiteral("")
	case has(types.KindArray) && has(types.KindNull):
		return r.Mismatch(diag.DataDiffTypes.With(r.ShownCall(), r.Written, logical.TypesOf(r.Args)), "a NULL among arrays must be cast to their type")
	case has(types.KindArray):
		return r.Call(r.Unify(r.Args))
	case binary && !r.Settings.ConcatAsString:
		return r.Call(types.Binary)
	}
	r.Takes(param.String.Many())
	return r.Call(types.String)
}

func concatKernel(s *expr.Site) expr.Kernel {
	if s.Type.Kind == types.KindArray {
		return expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
			for i := range r.Vectors {
				from, to := r.Bounds(i)
				l.AddRange(0, r.Elements(i), from, to)
			}
			return nil
		})(s)
	}
	var parts [][]string
	limits := s.Limits
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		expr.Begin(out, args, n)
		parts = memory.Resize(parts, len(args))
		for i, arg := range args {
			parts[i] = arg.Strings()
		}
		results := out.Strings()
		for row := range results {
			size := 0
			for _, part := range parts {
				size += len(part[row])
			}
			if results[row] = ""; out.IsNull(row) {
				continue
			}
			if !limits.Take(int64(size)) {
				return s.TooLarge()
			}
			joined := out.Alloc(size)[:0]
			for _, part := range parts {
				joined = append(joined, part[row]...)
			}
			results[row] = vector.View(joined)
		}
		return nil
	}
}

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
