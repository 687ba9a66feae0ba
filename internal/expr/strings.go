package expr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func stringFunctions() []Scalar {
	measures := func(usage, aliases, summary string, f func(*row) int64) Scalar {
		return Scalar{usage: usage, aliases: aliases, summary: summary, resolve: returns(types.Int32, stringOrBinary), traits: logical.Safe,
			kernel: ints(func(r *row) (int64, error) { return f(r), nil })}
	}
	toString, pads := returns(types.String, aString), checked(resolvePad, stringOrBinary, anInt, stringOrBinary.maybe())
	return []Scalar{
		measures("length(s)", "len char_length character_length", "The characters of a string, or the bytes of a binary.", func(r *row) int64 { return r.length(0) }),
		measures("octet_length(s)", "", "The number of bytes.", func(r *row) int64 { return int64(len(r.str(0))) }),
		measures("bit_length(s)", "", "The number of bits.", func(r *row) int64 { return 8 * int64(len(r.str(0))) }),
		{usage: "upper(s)", aliases: "ucase", summary: "s in capitals.", resolve: toString, kernel: changeCase('a', cases.Upper), traits: logical.Safe},
		{usage: "lower(s)", aliases: "lcase", summary: "s in small letters.", resolve: toString, kernel: changeCase('A', cases.Lower), traits: logical.Safe},
		{usage: "initcap(s)", summary: "s in small letters, with a capital first and after each space.", resolve: toString, kernel: initcapKernel, traits: logical.Safe},
		{op: logical.Concat, usage: "concat(a, ...)", aliases: "||", summary: "Strings, binaries or arrays joined.", resolve: resolveConcat, kernel: concatKernel, traits: logical.Safe},
		{usage: "concat_ws(separator, a, ...)", summary: "Strings and arrays of them joined by a separator, without the NULLs.",
			resolve: checked(resolveConcatWith, aString, anything.many()), kernel: texts(concatWith), traits: logical.TakesNulls | logical.Safe},
		{usage: "replace(s, old[, new])", summary: "s with every old replaced, or removed.",
			resolve: returns(types.String, aString, aString, aString.or(stringLiteral(""))), kernel: texts(replace), traits: logical.Safe},
		{usage: "translate(s, from, to)", summary: "s with each character of from replaced by the one at its place in to, or removed.",
			resolve: returns(types.String, aString, aString, aString), kernel: texts(translate), traits: logical.Safe},
		{usage: "lpad(s, length[, padding])", summary: "s padded at the start, or cut, to a length.", resolve: pads, kernel: padKernel(false)},
		{usage: "rpad(s, length[, padding])", summary: "s padded at the end, or cut, to a length.", resolve: pads, kernel: padKernel(true)},
		{usage: "repeat(s, n)", summary: "s, n times.", resolve: returns(types.String, aString, anInt),
			kernel: texts(func(r *row) ([]byte, error) { return r.appendRepeated(r.room, r.str(0), r.int(1), 0) })},
		{usage: "space(n)", summary: "n spaces.",
			resolve: checked(func(r *Request) logical.Expr { return r.apply("repeat", stringLiteral(" "), r.args[0]) }, anInt)},
		{usage: "reverse(a)", summary: "The characters of a string, or the elements of an array, in the opposite order.",
			resolve: keepsType(castTo(&types.String, types.KindArray)), kernel: reverseKernel, traits: logical.Safe},
		{usage: "ascii(s)", summary: "The code point of the first character, or 0.", resolve: returns(types.Int32, aString), traits: logical.Safe,
			kernel: ints(func(r *row) (int64, error) {
				c, size := utf8.DecodeRuneInString(r.str(0))
				return int64(c) * int64(min(size, 1)), nil
			})},
		{usage: "chr(n)", aliases: "char", summary: "The character with the code point n % 256.", resolve: returns(types.String, aBigint), traits: logical.Safe,
			kernel: texts(func(r *row) ([]byte, error) {
				if r.int(0) < 0 {
					return r.room, nil
				}
				return utf8.AppendRune(r.room, rune(r.int(0)%256)), nil
			})},
		{usage: "elt(n, a, ...)", summary: "The n-th of the strings, counted from 1.",
			resolve: checked(resolveElt, anInt, anything, anything.many()), kernel: strs(pickArgument), traits: logical.TakesNulls | logical.MayBeNull,
			evaluation: func(call *logical.Call) evaluation {
				return evaluation{order: vector.AllRows(len(call.Args)), chooses: true}
			}},
		{usage: "mask(s[, upper[, lower[, digit[, other]]]])", summary: "s with its letters and digits replaced by X, x and n. A NULL keeps that kind.",
			resolve: returns(types.String, aString, aString.or(stringLiteral("X")), aString.or(stringLiteral("x")),
				aString.or(stringLiteral("n")), aString.or(logical.Null(types.String))), kernel: texts(maskText), traits: logical.TakesNulls | logical.MayBeNull},
	}
}

// length counts the characters of a string argument, or the bytes of a binary one.
func (r *row) length(i int) int64 {
	if r.args[i].Type.Kind == types.KindBinary {
		return int64(len(r.str(i)))
	}
	return int64(countChars(r.str(i)))
}

// changeCase returns the kernel that changes the letters of the alphabet that starts with first.
func changeCase(first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) builder {
	return func(at *site) kernel {
		caser, limits := newCaser(language.Und), at.limits
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			begin(out, args, n)
			results := out.Strings()
			for row, s := range args[0].Strings() {
				if out.IsNull(row) {
					s = ""
				} else if !limits.take(int64(len(s))) {
					return at.tooLarge()
				}
				changed := out.Alloc(len(s))
				if results[row] = vector.View(changed); !flipLetters(changed, s, first) {
					results[row] = caser.String(strings.ToValidUTF8(s, string(utf8.RuneError)))
				}
			}
			return nil
		}
	}
}

func initcapKernel(s *site) kernel {
	lower, title := cases.Lower(language.Und), cases.Title(language.Und)
	return texts(func(r *row) ([]byte, error) {
		if s := r.str(0); isASCII(s) {
			text := append(r.room, s...)
			flipLetters(text, s, 'A')
			for i := range text {
				if i == 0 || text[i-1] == ' ' {
					capitalised(text[i : i+1])
				}
			}
			return text, nil
		}
		text := r.room
		for word := range strings.SplitAfterSeq(strings.ToValidUTF8(r.str(0), string(utf8.RuneError)), " ") {
			// The whole word is lowered, since a sigma at its end has a form of its own.
			first := word[:skipChars(word, 1)]
			text = append(append(text, title.String(first)...), lower.String(word)[len(lower.String(first)):]...)
			if r.limits.cancelled() {
				break
			}
		}
		return text, nil
	})(s)
}

func resolveConcat(r *Request) logical.Expr {
	has := func(kind types.Kind) bool {
		return slices.ContainsFunc(r.args, func(arg logical.Expr) bool { return arg.DataType().Kind == kind })
	}
	binary := !slices.ContainsFunc(r.args, func(arg logical.Expr) bool { return arg.DataType().Kind != types.KindBinary })
	switch {
	case len(r.args) == 0:
		return stringLiteral("")
	case has(types.KindArray):
		return r.call(r.unify(r.args))
	case binary && !r.settings.ConcatAsString:
		return r.call(types.Binary)
	}
	r.takes(aString.many())
	return r.call(types.String)
}

func concatKernel(s *site) kernel {
	if s.Type.Kind == types.KindArray {
		return lists(func(r *row, l *listBuilder) error {
			for i := range r.args {
				from, to := r.bounds(i)
				l.addRange(0, r.elements(i), from, to)
			}
			return nil
		})(s)
	}
	var parts [][]string
	limits := s.limits
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		begin(out, args, n)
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
			if !limits.take(int64(size)) {
				return s.tooLarge()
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

func resolveConcatWith(r *Request) logical.Expr {
	for i := range r.args {
		if r.typeOf(i).Kind == types.KindArray {
			r.pass(i, someStrings)
		} else {
			r.pass(i, aString)
		}
	}
	return r.call(types.String)
}

func concatWith(r *row) ([]byte, error) {
	if r.null(0) {
		return nil, errNull
	}
	parts := r.parts[:0]
	for i := 1; i < len(r.args); i++ {
		if v := r.args[i]; v.Type.Kind == types.KindArray {
			from, to := presentRange(v, r.at)
			parts = append(parts, stringRange{v.Children[0], from, to})
		} else {
			parts = append(parts, stringRange{v, r.at, r.at + 1})
		}
	}
	r.parts = parts
	return r.join(r.str(0), nil, parts...)
}

// stringRange is some rows of a vector of strings.
type stringRange struct {
	v        *vector.Vector
	from, to int
}

// join puts a separator between strings. A NULL among them is left out, or is the row's value of forNull.
func (r *row) join(separator string, forNull *vector.Vector, parts ...stringRange) ([]byte, error) {
	text, before := r.room, ""
	for _, part := range parts {
		for at := part.from; at < part.to; at++ {
			s, ok := r.joined(part.v, at, forNull)
			if !ok {
				continue
			}
			if size := len(text) + len(before) + len(s); size > cap(text) && size > longestCopied {
				var err error
				if text, err = r.reserve(text, r.joinedLength(separator, forNull, parts)-int64(len(text))); err != nil {
					return nil, err
				}
			}
			text, before = append(append(text, before...), s...), separator
		}
	}
	return text, nil
}

func (r *row) joined(v *vector.Vector, at int, forNull *vector.Vector) (s string, ok bool) {
	if v.IsNull(at) {
		if v, at = forNull, r.at; v == nil {
			return "", false
		}
	}
	return v.StringAt(at), true
}

func (r *row) joinedLength(separator string, forNull *vector.Vector, parts []stringRange) int64 {
	size := -int64(len(separator))
	for _, part := range parts {
		for at := part.from; at < part.to; at++ {
			if s, ok := r.joined(part.v, at, forNull); ok {
				size += int64(len(separator) + len(s))
			}
		}
	}
	return size
}

func replace(r *row) ([]byte, error) {
	text, s, old := r.room, r.str(0), r.str(1)
	if growth := int64(len(r.str(2)) - len(old)); old != "" && growth*int64(len(s)) > longestCopied {
		var err error
		if text, err = r.reserve(text, int64(len(s))+growth*int64(strings.Count(s, old))); err != nil {
			return nil, err
		}
	}
	for old != "" {
		before, after, found := strings.Cut(s, old)
		if !found {
			break
		}
		text, s = append(append(text, before...), r.str(2)...), after
	}
	return append(text, s...), nil
}

func translate(r *row) ([]byte, error) {
	text, from := r.room, r.str(1)
	step := 0
	for _, c := range r.str(0) {
		if step++; r.overruns(text) || r.stoppedAt(step) {
			break
		}
		if at := strings.IndexRune(from, c); at < 0 {
			text = utf8.AppendRune(text, c)
		} else {
			text = append(text, substring(r.str(2), int64(countChars(from[:at]))+1, 1, false)...)
		}
	}
	return text, nil
}

// appendRepeated appends s so many times, and leaves room for more bytes after that.
func (r *row) appendRepeated(text []byte, s string, times int64, more int) ([]byte, error) {
	size := max(times, 0) * int64(len(s))
	text, err := r.reserve(text, size+int64(more))
	if err != nil || size == 0 {
		return text, err
	}
	repeats := text[len(text) : len(text)+int(size)]
	for done := copy(repeats, s); done < len(repeats); {
		done += copy(repeats[done:], repeats[:done])
	}
	return text[:len(text)+len(repeats)], nil
}

func resolvePad(r *Request) logical.Expr {
	if r.settings.PadAsString {
		r.pass(0, aString)
	}
	if r.typeOf(0).Kind == types.KindBinary && len(r.args) == 2 {
		r.args = append(r.args, &logical.Literal{Type: types.Binary, Value: types.Value{Str: "\x00"}})
	}
	if r.typeOf(0).Kind != types.KindBinary || r.typeOf(2).Kind != types.KindBinary {
		r.takes(aString, anInt, aString.or(stringLiteral(" ")))
	}
	return r.call(r.typeOf(0))
}

func padKernel(atEnd bool) builder {
	return texts(func(r *row) ([]byte, error) { return pad(r, atEnd) })
}

func pad(r *row, atEnd bool) ([]byte, error) {
	s, bytes := r.str(0), r.Type.Kind == types.KindBinary
	missing, step := r.int(1)-r.length(0), r.length(2)
	if missing <= 0 || step == 0 {
		return append(r.room, substring(s, 1, r.int(1), bytes)...), nil
	}
	text := r.room
	if atEnd {
		text, s = append(text, s...), ""
	}
	rest := substring(r.str(2), 1, missing%step, bytes)
	text, err := r.appendRepeated(text, r.str(2), missing/step, len(rest)+len(s))
	if err != nil {
		return nil, err
	}
	return append(append(text, rest...), s...), nil
}

func reverseKernel(s *site) kernel {
	if s.Type.Kind == types.KindArray {
		return lists(func(r *row, l *listBuilder) error {
			for from, to := r.bounds(0); to > from; to-- {
				l.add(0, r.elements(0), to-1)
			}
			return nil
		})(s)
	}
	return texts(func(r *row) ([]byte, error) {
		s := r.str(0)
		text := append(r.room, s...)
		for s != "" {
			width := min(charWidth(s[0]), len(s))
			copy(text[len(s)-width:], s[:width])
			s = s[width:]
		}
		return text, nil
	})(s)
}

func resolveElt(r *Request) logical.Expr {
	if r.settings.EltAsString || slices.ContainsFunc(logical.TypesOf(r.args[1:]), func(t types.Type) bool { return t.Kind != types.KindBinary }) {
		r.takes(anInt, aString.many())
	}
	return r.call(r.typeOf(1))
}

func pickArgument(r *row) (string, error) {
	switch n := r.int(0); {
	case r.null(0):
	case n < 1 || n >= int64(len(r.args)):
		return "", r.invalid("INVALID_ARRAY_INDEX", "there is no index %d among %d strings", n, len(r.args)-1)
	case !r.null(int(n)):
		return r.str(int(n)), nil
	}
	return "", errNull
}

func maskText(r *row) ([]byte, error) {
	if r.null(0) {
		return nil, errNull
	}
	text := r.room
	for _, c := range r.str(0) {
		kind := 4
		switch {
		case unicode.IsUpper(c):
			kind = 1
		case unicode.IsLower(c):
			kind = 2
		case unicode.IsDigit(c):
			kind = 3
		}
		switch {
		case r.overruns(text):
			return nil, r.tooLarge()
		case r.null(kind):
			text = utf8.AppendRune(text, c)
		case r.length(kind) != 1:
			return nil, r.fail("DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE", "mask needs one character, not %s", r.shown(kind))
		default:
			text = append(text, r.str(kind)...)
		}
	}
	return text, nil
}
