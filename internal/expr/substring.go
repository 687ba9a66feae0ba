package expr

import (
	"math"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func substringFunctions() []Scalar {
	space := stringLiteral(" ")
	trims := func(name, where string, f func(s, cutset string) string) Scalar {
		return Scalar{usage: name + "([characters, ]s)", summary: "s without spaces, or the given characters, at " + where + ".",
			resolve: returns(types.String, aString, aString.maybe()), evaluation: reordered(1, 0), traits: logical.Safe,
			kernel: strs(func(r *row) (string, error) {
				if len(r.args) == 1 {
					return f(r.str(0), " "), nil
				}
				return f(r.str(1), r.str(0)), nil
			})}
	}
	return []Scalar{
		{usage: "substring(s, from[, count])", aliases: "substr", summary: "Characters of a string or bytes of a binary, counted from 1 or back from -1.",
			resolve: keepsType(stringOrBinary, anInt, anInt.or(intLiteral(math.MaxInt32))), kernel: always(substringKernel), traits: logical.Safe},
		{usage: "left(s, count)", summary: "The first characters.", resolve: checked(func(r *Request) logical.Expr {
			return r.apply("substring", r.args[0], intLiteral(1), r.args[1])
		}, stringOrBinary, anInt)},
		{usage: "right(s, count)", summary: "The last characters.", resolve: returns(types.String, aString, anInt), traits: logical.Safe,
			kernel: strs(func(r *row) (string, error) { return substring(r.str(0), -r.int(1), r.int(1), false), nil })},
		{usage: "substring_index(s, separator, n)", summary: "What is before the n-th separator, or after the n-th from the end if n is negative.",
			resolve: returns(types.String, aString, aString, anInt), kernel: strs(substringIndex), traits: logical.Safe},
		{usage: "split_part(s, separator, n)", summary: "The n-th part, counted from 1 or back from -1, or an empty string.",
			resolve: returns(types.String, aString, aString, anInt), kernel: strs(splitPart)},
		trims("trim", "both ends", strings.Trim),
		trims("ltrim", "the start", strings.TrimLeft),
		trims("rtrim", "the end", strings.TrimRight),
		{usage: "btrim(s[, characters])", summary: "trim, with the string first.",
			resolve: checked(func(r *Request) logical.Expr { return r.apply("trim", r.args[1], r.args[0]) }, aString, aString.or(space))},
		{usage: "overlay(s, part, from[, count])", summary: "s with count characters replaced by part; also overlay(s PLACING part FROM from FOR count).",
			resolve: keepsType(stringOrBinary, stringOrBinary, anInt, anInt.or(intLiteral(-1))), kernel: texts(overlay), traits: logical.Safe},
	}
}

func substringKernel(out *vector.Vector, args []*vector.Vector, n int) error {
	begin(out, args, n)
	results, from, count, bytes := out.Strings()[:n], args[1].Ints[:n], args[2].Ints[:n], out.Type.Kind == types.KindBinary
	for i, s := range args[0].Strings()[:n] {
		start, end := from[i]-1, from[i]-1+count[i]
		if 0 <= start && start <= end && end <= int64(len(s)) && isASCII(s[:end]) {
			results[i] = s[start:end]
		} else {
			results[i] = substring(s, from[i], count[i], bytes)
		}
	}
	return nil
}

func substring(s string, from, count int64, bytes bool) string {
	bytes = bytes || isASCII(s)
	start := max(from-1, 0)
	if from < 0 && bytes {
		start = int64(len(s)) + from
	} else if from < 0 {
		start = int64(countChars(s)) + from
	}
	end := start + count
	if start = max(start, 0); start >= min(end, int64(len(s))) {
		return ""
	}
	if bytes {
		return s[start:min(end, int64(len(s)))]
	}
	s = s[skipChars(s, start):]
	return s[:skipChars(s, end-start)]
}

func substringIndex(r *row) (string, error) {
	s, separator, n := r.str(0), r.str(1), r.int(2)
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

func splitPart(r *row) (string, error) {
	s, separator, n := r.str(0), r.str(1), r.int(2)
	switch {
	case n == 0:
		return "", r.fail("INVALID_INDEX_OF_ZERO", "the first part has index 1, not 0")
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

func overlay(r *row) ([]byte, error) {
	s, part, from, count, bytes := r.str(0), r.str(1), r.int(2), r.int(3), r.Type.Kind == types.KindBinary
	if count < 0 {
		count = r.length(1)
	}
	head, tail := substring(s, 1, from-1, bytes), substring(s, from+count, math.MaxInt32, bytes)
	text, err := r.reserve(r.room, int64(len(head)+len(part)+len(tail)))
	if err != nil {
		return nil, err
	}
	return append(append(append(text, head...), part...), tail...), nil
}
