package expr

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/like"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

func searchFunctions() []Scalar {
	holds := func(usage, summary string, f func(s, part string) bool) Scalar {
		return Scalar{usage: usage, summary: summary, resolve: returns(types.Bool, stringOrBinary, stringOrBinary), traits: logical.Safe,
			condition: passes(func(r *row) (bool, error) { return f(r.str(0), r.str(1)), nil })}
	}
	return []Scalar{
		{op: logical.Like, name: "like", usage: "s LIKE pattern [ESCAPE c]", summary: "Whether s fits a pattern in which _ is any character and % any run of them.",
			resolve: checked(resolveLike, aString, aString, aString.maybe()), condition: likeCondition, infix: bindsComparison,
			fails: func(call *logical.Call) bool { return constantLike(call) == nil }},
		{name: "ilike", usage: "s ILIKE pattern [ESCAPE c]", summary: "LIKE in any letter case.",
			resolve: checked(func(r *Request) logical.Expr {
				r.args[0], r.args[1] = r.apply("lower", r.args[0]), r.apply("lower", r.args[1])
				return r.apply("like", r.args...)
			}, aString, aString, aString.maybe())},
		holds("contains(s, part)", "Whether part is in s.", strings.Contains),
		holds("startswith(s, prefix)", "Whether s starts with prefix.", strings.HasPrefix),
		holds("endswith(s, suffix)", "Whether s ends with suffix.", strings.HasSuffix),
		{usage: "instr(s, part)", summary: "Where part first is in s, counted from 1, or 0.", resolve: returns(types.Int32, aString, aString), traits: logical.Safe,
			kernel: ints(func(r *row) (int64, error) { return locate(r.str(0), r.str(1), 1), nil })},
		{usage: "locate(part, s[, from])", aliases: "position", summary: "Where part first is in s, at or after from, or 0; also position(part IN s).",
			resolve: returns(types.Int32, aString, aString, anInt.or(intLiteral(1))), evaluation: reordered(2, 0, 1), traits: logical.TakesNulls | logical.Safe,
			kernel: ints(func(r *row) (int64, error) {
				if r.null(2) {
					return 0, nil
				} else if r.anyNull() {
					return 0, errNull
				}
				return locate(r.str(1), r.str(0), r.int(2)), nil
			})},
		{usage: "find_in_set(item, list)", summary: "Where item is in a list separated by commas, counted from 1, or 0.",
			resolve: returns(types.Int32, aString, aString), kernel: ints(findInSet), traits: logical.Safe},
		{usage: "levenshtein(a, b[, most])", summary: "The edit distance, or -1 if it is above most.",
			resolve: returns(types.Int32, aString, aString, anInt.maybe()), kernel: ints(editDistance), traits: logical.Safe},
		{usage: "soundex(s)", summary: "The Soundex code.", resolve: returns(types.String, aString), kernel: texts(soundex), traits: logical.Safe},
	}
}

func resolveLike(r *Request) logical.Expr {
	if len(r.args) == 3 {
		if escape := r.constant(2); escape.Null || countChars(escape.Str) != 1 {
			return r.fail("INVALID_ESC", "the escape must be one character, not %s", excerpt(r.args[2]))
		}
	}
	return r.call(types.Bool)
}

func likeEscape(call *logical.Call) rune {
	if len(call.Args) < 3 {
		return '\\'
	}
	escape, _ := utf8.DecodeRuneInString(call.Args[2].(*logical.Literal).Value.Str)
	return escape
}

// constantLike returns the pattern of a LIKE if it is a valid literal.
func constantLike(call *logical.Call) *like.Pattern {
	literal, ok := call.Args[1].(*logical.Literal)
	if !ok || literal.Value.Null {
		return nil
	}
	pattern, _ := like.Compile(literal.Value.Str, likeEscape(call))
	return pattern
}

func likeCondition(s *site) condition {
	if pattern := constantLike(s.Call); pattern != nil {
		needle := pattern.Needle()
		var likely mask.Mask
		return condition{s.Args[:1], func(yes, live mask.Mask, args []*vector.Vector) error {
			v := args[0]
			if needle != "" && live.Count()*worthAllRows >= v.Len {
				likely.Reset(v.Len)
				lanes.MayContain(likely, v.Strings(), needle)
				likely.Keep(live)
				live = likely
			}
			for row := range live.All() {
				yes.AddIf(row, pattern.Match(s.limits.ctx, v.StringAt(row)))
			}
			return nil
		}}
	}
	var patterns parseCache[*like.Pattern]
	compile := func(text string) (*like.Pattern, error) { return like.Compile(text, likeEscape(s.Call)) }
	return passes(func(r *row) (bool, error) {
		pattern, err := patterns.get(r.str(1), compile)
		if errors.Is(err, like.ErrEscapeAtEnd) {
			return false, r.fail("INVALID_FORMAT.ESC_AT_THE_END", "the pattern %s is invalid: %v", r.shown(1), err)
		} else if err != nil {
			return false, r.fail("INVALID_FORMAT.ESC_IN_THE_MIDDLE", "the pattern %s is invalid: %v", r.shown(1), err)
		}
		return pattern.Match(r.limits.ctx, r.str(0)), nil
	})(s)
}

func locate(s, part string, from int64) int64 {
	if from < 1 {
		return 0
	}
	if part == "" {
		return 1
	}
	start := skipChars(s, from-1)
	at := strings.Index(s[start:], part)
	if at < 0 {
		return 0
	}
	return from + int64(countChars(s[start:start+at]))
}

func findInSet(r *row) (int64, error) {
	var position int64
	for item := range strings.SplitSeq(r.str(1), ",") {
		if position++; item == r.str(0) {
			return position, nil
		}
	}
	return 0, nil
}

func editDistance(r *row) (int64, error) {
	a, b := r.str(0), r.str(1)
	if len(a) < len(b) {
		a, b = b, a
	}
	const bytesPerChar = 8
	if err := r.afford(bytesPerChar * int64(len(b))); err != nil {
		return 0, err
	}
	chars := []rune(b)
	costs := make([]int32, len(chars)+1)
	for j := range costs {
		costs[j] = int32(j)
	}
	for _, c := range a {
		diagonal := costs[0]
		if costs[0]++; r.stoppedAt(int(diagonal)) {
			break
		}
		for j, d := range chars {
			if c != d {
				diagonal = 1 + min(diagonal, costs[j], costs[j+1])
			}
			diagonal, costs[j+1] = costs[j+1], diagonal
		}
	}
	distance := int64(costs[len(chars)])
	if len(r.args) == 3 && distance > r.int(2) {
		return -1, nil
	}
	return distance, nil
}

func soundex(r *row) ([]byte, error) {
	const codes = "0123012-02245501262301-202" // for A to Z; 0 separates equal sounds and - does not
	letter := func(c byte) byte { return c&^0x20 - 'A' }
	s := r.str(0)
	if s == "" || letter(s[0]) >= 26 {
		return append(r.room, s...), nil
	}
	code, last := append(r.room, 'A'+letter(s[0])), codes[letter(s[0])]
	for i := 1; i < len(s) && len(code) < 4; i++ {
		if n := letter(s[i]); n >= 26 {
			last = '0'
		} else if codes[n] != '-' {
			if codes[n] != '0' && codes[n] != last {
				code = append(code, codes[n])
			}
			last = codes[n]
		}
	}
	return append(code, "000"...)[:4], nil
}
