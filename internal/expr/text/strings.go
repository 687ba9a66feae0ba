// Package text holds the functions that make, cut and search strings, and that spell and read numbers.
package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Functions lists the functions that measure, change and join strings.
func Functions() []expr.Scalar {
	measures := func(usage, aliases, summary string, f func(*expr.Row) int64) expr.Scalar {
		return expr.Scalar{Usage: usage, Aliases: aliases, Summary: summary, Resolve: expr.Returns(types.Int32, param.StringOrBinary), Traits: logical.Safe,
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) { return f(r), nil })}
	}
	toString, pads := expr.Returns(types.String, param.String), expr.Checked(resolvePad, param.StringOrBinary, param.Int, param.StringOrBinary.Maybe())
	return []expr.Scalar{
		measures("length(s)", "len char_length character_length", "The characters of a string, or the bytes of a binary.", func(r *expr.Row) int64 { return length(r, 0) }),
		measures("octet_length(s)", "", "The number of bytes.", func(r *expr.Row) int64 { return int64(len(r.Str(0))) }),
		measures("bit_length(s)", "", "The number of bits.", func(r *expr.Row) int64 { return 8 * int64(len(r.Str(0))) }),
		{Usage: "upper(s)", Aliases: "ucase", Summary: "s in capitals.", Resolve: toString, Kernel: changeCase('a', cases.Upper), Traits: logical.Safe},
		{Usage: "lower(s)", Aliases: "lcase", Summary: "s in small letters.", Resolve: toString, Kernel: changeCase('A', cases.Lower), Traits: logical.Safe},
		{Usage: "initcap(s)", Summary: "s in small letters, with a capital first and after each space.", Resolve: toString, Kernel: initcapKernel, Traits: logical.Safe},
		{Op: logical.Concat, Usage: "concat(a, ...)", Aliases: "||", Summary: "Strings, binaries or arrays joined.", Resolve: resolveConcat, Kernel: concatKernel, Traits: logical.Safe, Nulls: logical.PartsOfAll},
		{Usage: "concat_ws(separator, a, ...)", Summary: "Strings and arrays of them joined by a separator, without the NULLs.",
			Resolve: expr.Checked(resolveConcatWith, param.String, param.Any.Many()), Kernel: concatWithKernel, Traits: logical.TakesNulls | logical.Safe, Nulls: logical.NullForFirst(1)},
		{Usage: "replace(s, old[, new])", Summary: "s with every old replaced, or removed.",
			Resolve: expr.Searches(expr.Returns(types.String, param.String, param.String, param.String.Or(expr.StringLiteral("")))),
			Kernel:  searching(expr.Texts, replace, (*finder).replace), Traits: logical.Safe},
		{Usage: "translate(s, from, to)", Summary: "s with each character of from replaced by the one at its place in to, or removed.",
			Resolve: expr.Searches(expr.Returns(types.String, param.String, param.String, param.String)),
			Kernel:  searching(expr.Texts, translate, (*finder).translate), Traits: logical.Safe},
		{Usage: "lpad(s, length[, padding])", Summary: "s padded at the start, or cut, to a length.", Resolve: pads, Kernel: padKernel(false)},
		{Usage: "rpad(s, length[, padding])", Summary: "s padded at the end, or cut, to a length.", Resolve: pads, Kernel: padKernel(true)},
		{Usage: "repeat(s, n)", Summary: "s, n times.", Resolve: expr.Returns(types.String, param.String, param.Int),
			Kernel: expr.Texts(func(r *expr.Row) ([]byte, error) { return r.AppendRepeated(r.Room, r.Str(0), r.Int(1), 0) })},
		{Usage: "space(n)", Summary: "n spaces.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return r.Apply("repeat", expr.StringLiteral(" "), r.Args[0]) }, param.Int)},
		{Usage: "reverse(a)", Summary: "The characters of a string, or the elements of an array, in the opposite order.",
			Resolve: expr.KeepsType(param.CastTo(&types.String, types.KindArray)), Kernel: reverseKernel, Traits: logical.Safe, Nulls: logical.PartsOfFirst},
		{Usage: "ascii(s)", Summary: "The code point of the first character, or 0.", Resolve: expr.Returns(types.Int32, param.String), Traits: logical.Safe,
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) {
				c, size := utf8.DecodeRuneInString(r.Str(0))
				return int64(c) * int64(min(size, 1)), nil
			})},
		{Usage: "chr(n)", Aliases: "char", Summary: "The character with the code point n % 256.", Resolve: expr.Returns(types.String, param.Bigint), Traits: logical.Safe,
			Kernel: expr.Texts(func(r *expr.Row) ([]byte, error) {
				if r.Int(0) < 0 {
					return r.Room, nil
				}
				return utf8.AppendRune(r.Room, rune(r.Int(0)%256)), nil
			})},
		{Usage: "elt(n, a, ...)", Summary: "The n-th of the strings, counted from 1.",
			Resolve: expr.Checked(resolveElt, param.Int, param.Any, param.Any.Many()), Kernel: expr.Strs(pickArgument), Traits: logical.TakesNulls | logical.MayBeNull,
			Evaluation: func(call *logical.Call) expr.Evaluation {
				return expr.Evaluation{Order: vector.AllRows(len(call.Args)), Chooses: true}
			}},
		{Usage: "quote(s)", Summary: "s in single quotes, with a backslash before each that it has.", Resolve: toString, Kernel: expr.Texts(quote), Traits: logical.Safe | logical.MayBeNull},
		{Usage: "luhn_check(s)", Summary: "Whether s is digits that pass the Luhn check, as a card's number does.", Resolve: expr.Returns(types.Bool, param.String),
			Kernel: expr.Bools(passesLuhn), Traits: logical.Safe | logical.MayBeNull},
		sentencesFunction(),
		{Usage: "mask(s[, upper[, lower[, digit[, other]]]])", Summary: "s with its letters and digits replaced by X, x and n. A NULL keeps that kind.",
			Parameters: []expr.NamedParameter{{Name: "str"}, {Name: "upperChar", Default: "'X'"}, {Name: "lowerChar", Default: "'x'"},
				{Name: "digitChar", Default: "'n'"}, {Name: "otherChar", Default: "NULL"}},
			Resolve: expr.Uncast(resolveMask, param.String, param.String.Or(expr.StringLiteral("X")), param.String.Or(expr.StringLiteral("x")),
				param.String.Or(expr.StringLiteral("n")), param.String.Or(logical.Null(types.String))), Kernel: expr.Texts(maskText), Traits: logical.TakesNulls | logical.MayBeNull},
	}
}

// length counts the characters of a string argument, or the bytes of a binary one.
func length(r *expr.Row, i int) int64 {
	if r.Vectors[i].Type.Kind == types.KindBinary {
		return int64(len(r.Str(i)))
	}
	return int64(chars.Count(r.Str(i)))
}

func replace(r *expr.Row) ([]byte, error) {
	text, s, old := r.Room, r.Str(0), r.Str(1)
	if growth := int64(len(r.Str(2)) - len(old)); old != "" && growth*int64(len(s)) > expr.LongestCopied {
		var err error
		if text, err = r.Reserve(text, int64(len(s))+growth*int64(strings.Count(s, old))); err != nil {
			return nil, err
		}
	}
	for old != "" {
		before, after, found := strings.Cut(s, old)
		if !found {
			break
		}
		text, s = append(append(text, before...), r.Str(2)...), after
	}
	return append(text, s...), nil
}

func translate(r *expr.Row) ([]byte, error) {
	text, from := r.Room, r.Str(1)
	step := 0
	for _, c := range r.Str(0) {
		if step++; r.Overruns(text) || r.StoppedAt(step) {
			break
		}
		if at := strings.IndexRune(from, c); at < 0 {
			text = utf8.AppendRune(text, c)
		} else {
			text = append(text, chars.Substring(r.Str(2), int64(chars.Count(from[:at]))+1, 1, false)...)
		}
	}
	return text, nil
}

func resolvePad(r *expr.Request) logical.Expr {
	if r.Settings.PadAsString {
		r.Pass(0, param.String)
	}
	if r.TypeOf(0).Kind == types.KindBinary && len(r.Args) == 2 {
		r.Args = append(r.Args, &logical.Literal{Type: types.Binary, Value: types.Value{Str: "\x00"}})
	}
	if r.TypeOf(0).Kind != types.KindBinary || r.TypeOf(2).Kind != types.KindBinary {
		r.Takes(param.String, param.Int, param.String.Or(expr.StringLiteral(" ")))
	}
	return r.Call(r.TypeOf(0))
}

func padKernel(atEnd bool) expr.Builder {
	return expr.Texts(func(r *expr.Row) ([]byte, error) { return pad(r, atEnd) })
}

func pad(r *expr.Row, atEnd bool) ([]byte, error) {
	s, bytes := r.Str(0), r.Type.Kind == types.KindBinary
	missing, step := r.Int(1)-length(r, 0), length(r, 2)
	if missing <= 0 || step == 0 {
		return append(r.Room, chars.Substring(s, 1, r.Int(1), bytes)...), nil
	}
	text := r.Room
	if atEnd {
		text, s = append(text, s...), ""
	}
	rest := chars.Substring(r.Str(2), 1, missing%step, bytes)
	text, err := r.AppendRepeated(text, r.Str(2), missing/step, len(rest)+len(s))
	if err != nil {
		return nil, err
	}
	return append(append(text, rest...), s...), nil
}

func reverseKernel(s *expr.Site) expr.Kernel {
	if s.Type.Kind == types.KindArray {
		return expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
			for from, to := r.Bounds(0); to > from; to-- {
				l.Add(0, r.Elements(0), to-1)
			}
			return nil
		})(s)
	}
	return expr.Texts(func(r *expr.Row) ([]byte, error) {
		s := r.Str(0)
		text := append(r.Room, s...)
		for s != "" {
			width := min(chars.Width(s[0]), len(s))
			copy(text[len(s)-width:], s[:width])
			s = s[width:]
		}
		return text, nil
	})(s)
}

func resolveElt(r *expr.Request) logical.Expr {
	if r.Settings.EltAsString || slices.ContainsFunc(logical.TypesOf(r.Args[1:]), func(t types.Type) bool { return t.Kind != types.KindBinary }) {
		r.Takes(param.Int, param.String.Many())
	}
	return r.Call(r.TypeOf(1))
}

func pickArgument(r *expr.Row) (string, error) {
	switch n := r.Int(0); {
	case r.Null(0):
	case n < 1 || n >= int64(len(r.Vectors)):
		return "", r.Invalid(diag.InvalidArrayIndex.With(r.Shown(0), len(r.Vectors)-1), "there is no index %s among %d strings", r.Shown(0), len(r.Vectors)-1)
	case !r.Null(int(n)):
		return r.Str(int(n)), nil
	}
	return "", expr.ErrNull
}
