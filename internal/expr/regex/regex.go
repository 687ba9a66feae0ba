// Package regex holds the functions that take one of Java's regular expressions.
package regex

import (
	"cmp"
	"unicode/utf16"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/expr/collections"
	"github.com/tenon-sql/tenon/internal/expr/javaregex"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Functions lists the functions of regular expressions.
func Functions() []expr.Scalar {
	first, list := param.Int.Or(expr.IntLiteral(1)), types.Array(types.String)
	return []expr.Scalar{
		{Name: "rlike", Aliases: "regexp regexp_like", Usage: "s RLIKE regex", Summary: "Whether any part of s matches.", Resolve: returns(types.Bool, param.String, param.String),
			Infix: expr.BindsComparison, Condition: func(s *expr.Site) expr.Condition { return expr.EachPasses(new(matcher).matches)(s) }},
		{Usage: "regexp_extract(s, regex[, group])", Summary: "A group of the first match, by default group 1, or an empty string.", Resolve: returns(types.String, param.String, param.String, first),
			Kernel: expr.WithState(func(x *matcher) expr.Builder { return expr.Strs(x.firstGroup) })},
		{Usage: "regexp_extract_all(s, regex[, group])", Summary: "An array of a group of every match.", Resolve: returns(list, param.String, param.String, first),
			Kernel: expr.WithState(func(x *matcher) expr.Builder { return expr.Lists(x.allGroups) })},
		{Usage: "regexp_substr(s, regex)", Summary: "The first match, or NULL.", Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
			return r.Apply("nullif", r.Apply("regexp_extract", r.Args[0], r.Args[1], expr.IntLiteral(0)), expr.StringLiteral(""))
		}, param.String, param.String)},
		{Usage: "regexp_instr(s, regex)", Summary: "Where the first match is, counted from 1 in units of UTF-16, or 0.", Resolve: returns(types.Int32, param.String, param.String, param.Int.Maybe()),
			Kernel: expr.WithState(func(x *matcher) expr.Builder { return expr.Ints(x.firstPosition) })},
		{Usage: "regexp_count(s, regex)", Summary: "The number of matches.", Resolve: returns(types.Int32, param.String, param.String),
			Kernel: expr.WithState(func(x *matcher) expr.Builder { return expr.Ints(x.count) })},
		{Usage: "regexp_replace(s, regex, replacement[, from])", Summary: "s with every match replaced. $1 stands for a group.",
			Resolve: expr.MatchesPattern(expr.Checked(resolveReplace, param.String, param.String, param.String, first)),
			Kernel:  expr.WithState(func(x *matcher) expr.Builder { return expr.Texts(x.replaceMatches) })},
		{Usage: "split(s, regex[, most])", Summary: "An array of the parts between matches, no more than most if that is positive.", Nulls: logical.NoNullParts,
			Resolve: returns(list, param.String, param.String, param.Int.Or(expr.IntLiteral(-1))),
			Kernel:  expr.WithState(func(x *matcher) expr.Builder { return expr.Lists(x.splitParts) })},
		{Usage: "str_to_map(s[, between_entries[, after_key]])", Summary: "A map of a string that is split by two expressions, by default a comma and a colon.",
			Resolve: expr.SplitsAsWritten(expr.Uncast(expr.Yields(types.Map(types.String, types.String)), param.String, param.String.Or(expr.StringLiteral(",")), param.String.Or(expr.StringLiteral(":")))),
			Kernel:  expr.UnderCollation(expr.WithState(func(x *matcher) expr.Builder { return collections.Entries(x.splitEntries) }), splitCollatedEntries)},
	}
}

func returns(result types.Type, params ...*param.Param) expr.Resolver {
	return expr.MatchesPattern(expr.Returns(result, params...))
}

func resolveReplace(r *expr.Request) logical.Expr {
	if from := r.Constant(3); !from.Null && from.Int < 1 {
		return r.Mismatch(diag.ValueOutOfRange.With(r.ShownCall(), "position", "(0, 2147483647]", from.Int), "the first character is 1, not %d", from.Int)
	}
	return r.Call(types.String)
}

// matcher keeps what a call has made of its patterns.
type matcher struct {
	regexes     [2]expr.ParseCache[*javaregex.Regex]
	replacement javaregex.Replacement
}

func (x *matcher) matches(r *expr.Row) (found bool, err error) {
	err = x.eachMatch(r, r.Str(0), 1, func(*javaregex.Match) bool { found = true; return false })
	return found, err
}

func (x *matcher) firstGroup(r *expr.Row) (found string, err error) {
	err = x.eachGroup(r, func(group string) bool { found = group; return false })
	return found, err
}

func (x *matcher) allGroups(r *expr.Row, l *expr.ListBuilder) error {
	return x.eachGroup(r, func(group string) bool { l.AddValue(0, types.Value{Str: group}); return r.Limits.Left >= 0 })
}

func (x *matcher) firstPosition(r *expr.Row) (at int64, err error) {
	err = x.eachMatch(r, r.Str(0), 1, func(m *javaregex.Match) bool { at = javaLength(r.Str(0)[:m.Start]) + 1; return false })
	return at, err
}

// javaLength counts characters, and twice those beyond 16 bits.
func javaLength(s string) (n int64) {
	for _, c := range s {
		n += int64(utf16.RuneLen(c))
	}
	return n
}

func (x *matcher) count(r *expr.Row) (n int64, err error) {
	err = x.eachMatch(r, r.Str(0), 1, func(*javaregex.Match) bool { n++; return true })
	return n, err
}

func (x *matcher) splitParts(r *expr.Row, l *expr.ListBuilder) error {
	text := r.Str(0)
	if r.Mode.TruncateSplit && r.Str(1) == "" && r.Int(2) > 0 {
		text = chars.Substring(text, 1, r.Int(2), false)
	}
	return x.split(r, text, 1, r.Int(2), func(part string) { l.AddValue(0, types.Value{Str: part}) })
}

// regex reads the second or the third argument as a regular expression.
func (x *matcher) regex(r *expr.Row, i int) (*javaregex.Regex, error) {
	compile := javaregex.Compile
	if r.Vectors[0].Type.Collation.IsLowercase() {
		compile = compileCaseless
	}
	regex, err := x.regexes[i-1].Get(r.Str(i), compile)
	return regex, badRegex(r, i, err)
}

func compileCaseless(pattern string) (*javaregex.Regex, error) {
	return javaregex.Compile("(?ui)" + pattern)
}

func badRegex(r *expr.Row, i int, err error) error {
	if err == nil {
		return nil
	}
	return r.Fail(diag.InvalidRegex.With("regexp", r.Name, r.Shown(i)), "the regular expression %s cannot be used: %v", r.Shown(i), err)
}

func (x *matcher) eachMatch(r *expr.Row, s string, pattern int, visit func(*javaregex.Match) bool) error {
	regex, err := x.regex(r, pattern)
	if err != nil {
		return err
	}
	return search(r, regex, pattern, s, visit)
}

func search(r *expr.Row, regex *javaregex.Regex, pattern int, s string, visit func(*javaregex.Match) bool) error {
	if len(s) > expr.LongestCopied && regex.Footprint(s) > 2*r.Limits.Value {
		return r.TooLongToSearch(len(s))
	}
	err := regex.Each(r.Limits.Context, s, visit)
	if err != nil && r.Limits.Cancelled() {
		return err
	}
	return badRegex(r, pattern, err)
}

// eachGroup visits, for each match, the group that the third argument names.
func (x *matcher) eachGroup(r *expr.Row, visit func(string) bool) (noGroup error) {
	regex, err := x.regex(r, 1)
	if err != nil {
		return err
	}
	err = search(r, regex, 1, r.Str(0), func(m *javaregex.Match) bool {
		if group := r.Int(2); group >= 0 && group <= int64(regex.Groups) {
			return visit(m.Group(int(group)))
		}
		noGroup = r.Fail(diag.InvalidRegexGroup.With("idx", r.Name, regex.Groups, r.Int(2)), "%s has no group %d", r.Shown(1), r.Int(2))
		return false
	})
	return cmp.Or(err, noGroup)
}

func (x *matcher) replaceMatches(r *expr.Row) ([]byte, error) {
	regex, err := x.regex(r, 1)
	s, text, copied := r.Str(0), r.Room, 0
	from := chars.Skip(s, r.Int(3)-1)
	switch {
	case err != nil:
		return nil, err
	case from == len(s) && r.Int(3) > 1:
		return append(text, s...), nil
	}
	text, s = append(text, s[:from]...), s[from:]
	// A bad replacement is an error only if something matches.
	if x.replacement, err = regex.Replacement(x.replacement, r.Str(2)); err != nil {
		var matches bool
		if failed := search(r, regex, 1, s, func(*javaregex.Match) bool { matches = true; return false }); !matches {
			return append(text, s...), failed
		}
		return nil, r.Fail(diag.InvalidRegexpReplace.With(r.Shown(0).Bare(), r.Str(1), r.Str(2), r.Int(3)), "the replacement %s cannot be used: %v", r.Shown(2), err)
	}
	if len(s)*len(r.Str(2)) > expr.LongestCopied {
		if text, err = x.reserveReplaced(r, text, regex, s); err != nil {
			return nil, err
		}
	}
	err = search(r, regex, 1, s, func(m *javaregex.Match) bool {
		text, copied = x.replacement.Append(append(text, s[copied:m.Start]...), m), m.End
		return !r.Overruns(text)
	})
	return append(text, s[copied:]...), err
}

// reserveReplaced measures the result of regexp_replace, and makes room for it.
func (x *matcher) reserveReplaced(r *expr.Row, text []byte, regex *javaregex.Regex, s string) ([]byte, error) {
	var made, matched int64
	err := search(r, regex, 1, s, func(m *javaregex.Match) bool {
		made, matched = made+x.replacement.Len(m), matched+int64(m.End-m.Start)
		return made <= r.Limits.Left
	})
	if err != nil {
		return nil, err
	}
	return r.Reserve(text, int64(len(s))-matched+made)
}

func (x *matcher) split(r *expr.Row, s string, pattern int, most int64, add func(string)) error {
	start, everyChar := 0, r.Str(pattern) == ""
	err := x.eachMatch(r, s, pattern, func(m *javaregex.Match) bool {
		if most == 1 || everyChar && m.End == len(s) {
			return false
		}
		if m.End > 0 {
			add(s[start:m.Start])
			start, most = m.End, most-1
		}
		return r.Limits.Left >= 0
	})
	add(s[start:])
	return err
}

func (x *matcher) splitEntries(r *expr.Row, l *expr.ListBuilder) (inner error) {
	err := x.split(r, r.Str(0), 1, 0, func(entry string) {
		parts := 0
		inner = cmp.Or(inner, x.split(r, entry, 2, 2, func(part string) {
			l.AddValue(parts, types.Value{Str: part})
			parts++
		}))
		l.AddNulls(1, 2-parts)
	})
	return cmp.Or(err, inner)
}
