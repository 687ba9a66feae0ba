package text

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/text/like"
	"github.com/tenon-sql/tenon/internal/logical"
)

// SearchFunctions lists LIKE and the functions that search or compare strings.
func SearchFunctions() []expr.Scalar {
	holds := func(usage, summary string, f func(s, part string) bool, under func(*finder, *expr.Row) (bool, error)) expr.Scalar {
		return expr.Scalar{Usage: usage, Summary: summary, Resolve: expr.Searches(expr.Checked(resolveHolds, param.StringOrBinary, param.StringOrBinary)), Traits: logical.Safe,
			Nulls:     logical.NullWhen(ofBytes),
			Condition: searching(expr.EachPasses, func(r *expr.Row) (bool, error) { return f(r.Str(0), r.Str(1)), nil }, under)}
	}
	caseless := caselessLike()
	return []expr.Scalar{
		{Op: logical.Like, Name: "like", Usage: "s LIKE pattern [ESCAPE c]", Summary: "Whether s fits a pattern in which _ is any character and % any run of them.",
			Resolve:   expr.MatchesPattern(expr.Checked(func(r *expr.Request) logical.Expr { return resolveLike(r, caseless) }, param.String, param.String, param.String.Maybe())),
			Condition: likeCondition, Infix: expr.BindsComparison, Fails: likeFails},
		{Name: "ilike", Usage: "s ILIKE pattern [ESCAPE c]", Summary: "LIKE in any letter case.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				r.Args[0], r.Args[1] = r.Apply("lower", r.Args[0]), r.Apply("lower", r.Args[1])
				return r.Apply("like", r.Args...)
			}, param.String, param.String, param.String.Maybe())},
		holds("contains(s, part)", "Whether part is in s.", strings.Contains, (*finder).contains),
		holds("startswith(s, prefix)", "Whether s starts with prefix.", strings.HasPrefix, (*finder).startsWith),
		holds("endswith(s, suffix)", "Whether s ends with suffix.", strings.HasSuffix, (*finder).endsWith),
		{Usage: "instr(s, part)", Summary: "Where part first is in s, counted from 1, or 0.", Resolve: expr.Searches(expr.Returns(types.Int32, param.String, param.String)), Traits: logical.Safe,
			Kernel: searching(expr.Ints, func(r *expr.Row) (int64, error) { return locate(r.Str(0), r.Str(1), 1), nil },
				func(f *finder, r *expr.Row) (int64, error) { return f.locate(r, r.Str(0), r.Str(1), 1) })},
		{Usage: "locate(part, s[, from])", Aliases: "position", Summary: "Where part first is in s, at or after from, or 0; also position(part IN s).",
			Resolve:    expr.Searches(expr.Returns(types.Int32, param.String, param.String, param.Int.Or(expr.IntLiteral(1)))),
			Evaluation: expr.Reordered(2, 0, 1), Traits: logical.TakesNulls | logical.Safe, Nulls: logical.NullForFirst(2),
			Kernel: searching(expr.Ints, func(r *expr.Row) (int64, error) {
				if r.AnyNull() {
					return locateNull(r)
				}
				return locate(r.Str(1), r.Str(0), r.Int(2)), nil
			}, func(f *finder, r *expr.Row) (int64, error) {
				if r.AnyNull() {
					return locateNull(r)
				}
				return f.locate(r, r.Str(1), r.Str(0), r.Int(2))
			})},
		{Usage: "find_in_set(item, list)", Summary: "Where item is in a list separated by commas, counted from 1, or 0.",
			Resolve: expr.Returns(types.Int32, param.String, param.String), Kernel: expr.UnderCollation(expr.Ints(findInSet), findInCollatedSet), Traits: logical.Safe},
		{Usage: "levenshtein(a, b[, most])", Summary: "The edit distance, or -1 if it is above most.",
			Resolve: expr.Returns(types.Int32, param.String, param.String, param.Int.Maybe()), Kernel: expr.Ints(editDistance), Traits: logical.Safe},
		{Usage: "soundex(s)", Summary: "The Soundex code.", Resolve: expr.Returns(types.String, param.String), Kernel: expr.Texts(soundex), Traits: logical.Safe},
	}
}

// ofBytes reports whether both arguments are binary, for which Spark calls a function whose result it takes to be nullable.
func ofBytes(call logical.Inference) bool {
	return call.Args[0].DataType().Kind == types.KindBinary && call.Args[1].DataType().Kind == types.KindBinary
}

// resolveHolds makes a string of a binary that meets a collation.
func resolveHolds(r *expr.Request) logical.Expr {
	for i := range r.Args {
		if t := r.TypeOf(i); t.HasCollation() {
			r.CastAll(t)
		}
	}
	return r.Call(types.Bool)
}

func resolveLike(r *expr.Request, caseless *logical.Function) logical.Expr {
	if len(r.Args) == 3 {
		if escape := r.Constant(2); escape.Null || chars.Count(escape.Str) != 1 {
			return r.Fail(diag.InvalidEscapeChar.With(expr.Excerpt(r.Args[2])), "the escape must be one character, not %s", expr.Excerpt(r.Args[2]))
		}
	}
	if r.TypeOf(0).Collation.IsLowercase() {
		return r.CallOf(caseless, types.Bool, r.Args...)
	}
	r.CastArg(1, r.TypeOf(0))
	return r.Call(types.Bool)
}

func likeFails(call *logical.Call) bool { return constantLike(call) == nil }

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

func likeCondition(s *expr.Site) expr.Condition {
	if pattern := constantLike(s.Call); pattern != nil {
		needle := pattern.Needle()
		var likely mask.Mask
		return expr.Condition{Operands: s.Args[:1], Match: func(yes, live mask.Mask, args []*vector.Vector) error {
			v := args[0]
			if needle != "" && live.Count()*expr.WorthAllRows >= v.Len {
				likely.Reset(v.Len)
				lanes.MayContain(likely, v.Strings(), needle)
				likely.Keep(live)
				live = likely
			}
			for row := range live.All() {
				yes.AddIf(row, pattern.Match(s.Limits.Context, v.StringAt(row)))
			}
			return nil
		}}
	}
	var patterns expr.ParseCache[*like.Pattern]
	compile := func(text string) (*like.Pattern, error) { return like.Compile(text, likeEscape(s.Call)) }
	return expr.EachPasses(func(r *expr.Row) (bool, error) {
		pattern, err := patterns.Get(r.Str(1), compile)
		if err != nil {
			return false, badLike(r, err)
		}
		return pattern.Match(r.Limits.Context, r.Str(0)), nil
	})(s)
}

func badLike(r *expr.Row, err error) error {
	c := diag.EscapeInMiddle.With(r.Shown(1), "")
	if errors.Is(err, like.ErrEscapeAtEnd) {
		c = diag.EscapeAtEnd.With(r.Shown(1))
	}
	return r.Fail(c, "the pattern %s is invalid: %v", r.Shown(1), err)
}

// locateNull is the result of locate for a row with a NULL.
func locateNull(r *expr.Row) (int64, error) {
	if r.Null(2) {
		return 0, nil
	}
	return 0, expr.ErrNull
}

func locate(s, part string, from int64) int64 {
	if from < 1 {
		return 0
	}
	if part == "" {
		return 1
	}
	start := chars.Skip(s, from-1)
	at := strings.Index(s[start:], part)
	if at < 0 {
		return 0
	}
	return from + int64(chars.Count(s[start:start+at]))
}

func findInSet(r *expr.Row) (int64, error) {
	var position int64
	for item := range strings.SplitSeq(r.Str(1), ",") {
		if position++; item == r.Str(0) {
			return position, nil
		}
	}
	return 0, nil
}

func editDistance(r *expr.Row) (int64, error) {
	a, b := r.Str(0), r.Str(1)
	if len(a) < len(b) {
		a, b = b, a
	}
	const bytesPerChar = 8
	if err := r.Afford(bytesPerChar * int64(len(b))); err != nil {
		return 0, err
	}
	chars := []rune(b)
	costs := make([]int32, len(chars)+1)
	for j := range costs {
		costs[j] = int32(j)
	}
	for _, c := range a {
		diagonal := costs[0]
		if costs[0]++; r.StoppedAt(int(diagonal)) {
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
	if len(r.Vectors) == 3 && distance > r.Int(2) {
		return -1, nil
	}
	return distance, nil
}

func soundex(r *expr.Row) ([]byte, error) {
	const codes = "0123012-02245501262301-202" // for A to Z; 0 separates equal sounds and - does not
	letter := func(c byte) byte { return c&^0x20 - 'A' }
	s := r.Str(0)
	if s == "" || letter(s[0]) >= 26 {
		return append(r.Room, s...), nil
	}
	code, last := append(r.Room, 'A'+letter(s[0])), codes[letter(s[0])]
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
