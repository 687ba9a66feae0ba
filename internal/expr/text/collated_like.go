package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/expr/text/like"
	"github.com/tenon-sql/tenon/internal/logical"
)

// caselessLike makes LIKE for UTF8_LCASE. It has no Op, so no rewrite and no scan takes its pattern for bytes.
func caselessLike() *logical.Function {
	return expr.Scalar{Name: "like", Condition: caselessLikeCondition, Infix: expr.BindsComparison, Fails: likeFails}.Function()
}

func caselessLikeCondition(s *expr.Site) expr.Condition {
	if simple := simpleLike(s); simple != nil {
		return expr.EachPasses(simple)(s)
	}
	var patterns expr.ParseCache[*like.Pattern]
	compile := func(text string) (*like.Pattern, error) {
		pattern, err := like.Compile(text, likeEscape(s.Call))
		if err == nil {
			pattern.MapText(func(run string) string { return string(appendFolded(nil, run)) })
		}
		return pattern, err
	}
	return expr.EachPasses(func(r *expr.Row) (bool, error) {
		pattern, err := patterns.Get(r.Str(1), compile)
		if err != nil {
			return false, badLike(r, err)
		}
		r.Room = appendFolded(r.Room[:0], r.Str(0))
		return pattern.Match(r.Limits.Context, vector.View(r.Room)), nil
	})(s)
}

// appendFolded gives one form to the characters that Java's patterns match in any case.
func appendFolded(text []byte, s string) []byte {
	if start := len(text); chars.IsASCII(s) {
		text = append(text, s...)
		chars.FlipLetters(text[start:], s, 'A')
		return text
	}
	for _, c := range s {
		text = utf8.AppendRune(text, unicode.ToLower(unicode.ToUpper(c)))
	}
	return text
}

// simpleLike returns the test for a constant pattern that Spark turns into =, startswith, endswith or contains, or else nil.
// Those lower each letter, and so differ from a pattern on İ, ı and ſ.
func simpleLike(s *expr.Site) func(*expr.Row) (bool, error) {
	literal, ok := s.Args[1].(*logical.Literal)
	if !ok || expr.Foldable(s.Args[0]) || strings.ContainsAny(literal.Value.Str, "_"+string(likeEscape(s.Call))) {
		return nil
	}
	parts := strings.Split(literal.Value.Str, "%")
	prefix, suffix, f := parts[0], parts[len(parts)-1], newFinder(s)
	switch {
	case len(parts) == 1:
		keyer := collation.NewKeyer(types.UTF8Lowercase)
		return func(r *expr.Row) (bool, error) { return keyer.Compare(r.Str(0), prefix) == 0, nil }
	case len(parts) == 2:
		least, end := chars.Count(prefix)+chars.Count(suffix), slices.Clone(f.Pattern(suffix))
		return func(r *expr.Row) (bool, error) {
			start, err := f.begin(r, r.Str(0), prefix)
			_, starts := f.From(start, 0)
			_, ends := f.Until(end, len(r.Str(0)))
			return (starts || prefix == "") && (ends || suffix == "") && (prefix == "" || suffix == "" || chars.Count(r.Str(0)) >= least), err
		}
	case len(parts) == 3 && prefix == "" && suffix == "" && parts[1] != "":
		return func(r *expr.Row) (bool, error) {
			p, err := f.begin(r, r.Str(0), parts[1])
			_, found := f.Next(p, 0)
			return found, err
		}
	}
	return nil
}
