package text

import (
	"math"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// SubstringFunctions lists the functions that take a part of a string.
func SubstringFunctions() []expr.Scalar {
	trims := func(name, where string, f func(s, cutset string) string, left, right bool) expr.Scalar {
		return expr.Scalar{Usage: name + "([characters, ]s)", Summary: "s without spaces, or the given characters, at " + where + ".",
			Resolve: expr.Searches(expr.Returns(types.String, param.String, param.String.Maybe())), Evaluation: expr.Reordered(1, 0), Traits: logical.Safe,
			Kernel: trimKernel(f, left, right)}
	}
	return []expr.Scalar{
		{Usage: "substring(s, from[, count])", Aliases: "substr", Summary: "Characters of a string or bytes of a binary, counted from 1 or back from -1.",
			Resolve: expr.KeepsType(param.StringOrBinary, param.Int, param.Int.Or(expr.IntLiteral(math.MaxInt32))), Kernel: expr.Always(substringKernel), Traits: logical.Safe},
		{Usage: "left(s, count)", Summary: "The first characters.", Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
			return r.Apply("substring", r.Args[0], expr.IntLiteral(1), r.Args[1])
		}, param.StringOrBinary, param.Int)},
		{Usage: "right(s, count)", Summary: "The last characters.", Resolve: expr.Returns(types.String, param.String, param.Int), Traits: logical.Safe | logical.MayBeNull,
			Kernel: expr.Strs(func(r *expr.Row) (string, error) { return chars.Substring(r.Str(0), -r.Int(1), r.Int(1), false), nil })},
		{Usage: "substring_index(s, separator, n)", Summary: "What is before the n-th separator, or after the n-th from the end if n is negative.",
			Resolve: expr.Searches(expr.Returns(types.String, param.String, param.String, param.Int)),
			Kernel:  searching(expr.Strs, substringIndex, (*finder).substringIndex), Traits: logical.Safe},
		{Usage: "split_part(s, separator, n)", Summary: "The n-th part, counted from 1 or back from -1, or an empty string.", Traits: logical.MayBeNull,
			Resolve: expr.Searches(expr.Returns(types.String, param.String, param.String, param.Int)), Kernel: searching(expr.Strs, splitPart, (*finder).splitPart)},
		trims("trim", "both ends", strings.Trim, true, true),
		trims("ltrim", "the start", strings.TrimLeft, true, false),
		trims("rtrim", "the end", strings.TrimRight, false, true),
		{Usage: "btrim(s[, characters])", Summary: "trim, with the string first.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				slices.Reverse(r.Args)
				return r.Apply("trim", r.Args...)
			}, param.String, param.String.Maybe())},
		{Usage: "overlay(s, part, from[, count])", Summary: "s with count characters replaced by part; also overlay(s PLACING part FROM from FOR count).",
			Resolve: expr.Checked(resolveOverlay, param.StringOrBinary, param.StringOrBinary, param.Int, param.Int.Or(expr.IntLiteral(-1))), Kernel: expr.Texts(overlay), Traits: logical.Safe},
	}
}

func trimKernel(trim func(s, cutset string) string, left, right bool) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		switch {
		case len(s.Args) == 1:
			return expr.Strs(func(r *expr.Row) (string, error) { return trim(r.Str(0), " "), nil })(s)
		case s.CollationOf(0).IsBinary():
			return expr.Strs(func(r *expr.Row) (string, error) { return trim(r.Str(1), r.Str(0)), nil })(s)
		}
		f := newFinder(s)
		return expr.Texts(func(r *expr.Row) ([]byte, error) { return f.trim(r, left, right) })(s)
	}
}

func substringKernel(out *vector.Vector, args []*vector.Vector, n int) error {
	expr.Begin(out, args, n)
	results, from, count, bytes := out.Strings()[:n], args[1].Ints[:n], args[2].Ints[:n], out.Type.Kind == types.KindBinary
	for i, s := range args[0].Strings()[:n] {
		start, end := from[i]-1, from[i]-1+count[i]
		if 0 <= start && start <= end && end <= int64(len(s)) && chars.IsASCII(s[:end]) {
			results[i] = s[start:end]
		} else {
			results[i] = chars.Substring(s, from[i], count[i], bytes)
		}
	}
	return nil
}

func substringIndex(r *expr.Row) (string, error) {
	s, separator, n := r.Str(0), r.Str(1), r.Int(2)
	if separator == "" || n == 0 {
		return "", nil
	}
	// Separators may overlap here, unlike in split_part.
	for at := -1; n > 0; {
		next := strings.Index(s[at+1:], separator)
		if at, n = at+1+next, n-1; next < 0 {
			return s, nil
		} else if n == 0 {
			return s[:at], nil
		}
	}
	for end := len(s); ; end-- {
		at := strings.LastIndex(s[:end], separator)
		if end, n = at+len(separator), n+1; at < 0 {
			return s, nil
		} else if n == 0 {
			return s[end:], nil
		}
	}
}

func splitPart(r *expr.Row) (string, error) {
	s, separator, n := r.Str(0), r.Str(1), r.Int(2)
	switch {
	case n == 0:
		return "", r.Fail(diag.InvalidIndexOfZero.With(), "the first part has index 1, not 0")
	case separator == "" && n*n == 1:
		return s, nil
	case separator == "":
		return "", nil
	case n < 0:
		n += int64(strings.Count(s, separator)) + 2
	}
	for part := range strings.SplitSeq(s, separator) {
		if n--; n == 0 {
			return part, nil
		}
	}
	return "", nil
}

func resolveOverlay(r *expr.Request) logical.Expr {
	if both := logical.TypesOf(r.Args[:2]); both[0].Kind != both[1].Kind {
		return r.Mismatch(diag.DataDiffTypes.With(r.ShownCall(), r.Written, both), "s and part must both be strings or both binaries")
	}
	return r.Call(r.TypeOf(0))
}

func overlay(r *expr.Row) ([]byte, error) {
	s, part, from, count, bytes := r.Str(0), r.Str(1), r.Int(2), r.Int(3), r.Type.Kind == types.KindBinary
	if count < 0 {
		count = length(r, 1)
	}
	head, tail := chars.Substring(s, 1, from-1, bytes), chars.Substring(s, from+count, math.MaxInt32, bytes)
	text, err := r.Reserve(r.Room, int64(len(head)+len(part)+len(tail)))
	if err != nil {
		return nil, err
	}
	return append(append(append(text, head...), part...), tail...), nil
}
