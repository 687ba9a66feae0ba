package expr

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/javaregex"
	"github.com/tenon-sql/tenon/internal/logical"
)

func regexFunctions() []Scalar {
	first := anInt.or(intLiteral(1))
	return []Scalar{
		{name: "rlike", aliases: "regexp regexp_like", usage: "s RLIKE regex", summary: "Whether any part of s matches.", resolve: returns(types.Bool, aString, aString), infix: bindsComparison,
			condition: passes(func(r *row) (found bool, err error) {
				err = r.eachMatch(r.str(0), 1, func(*javaregex.Match) bool { found = true; return false })
				return found, err
			})},
		{usage: "regexp_extract(s, regex[, group])", summary: "A group of the first match, by default group 1, or an empty string.", resolve: returns(types.String, aString, aString, first),
			kernel: strs(func(r *row) (found string, err error) {
				err = r.eachGroup(func(group string) bool { found = group; return false })
				return found, err
			})},
		{usage: "regexp_extract_all(s, regex[, group])", summary: "An array of a group of every match.", resolve: returns(stringArray, aString, aString, first),
			kernel: lists(func(r *row, l *listBuilder) error {
				return r.eachGroup(func(group string) bool { l.addValue(0, types.Value{Str: group}); return r.limits.left >= 0 })
			})},
		{usage: "regexp_substr(s, regex)", summary: "The first match, or NULL.", resolve: checked(func(r *Request) logical.Expr {
			return r.apply("nullif", r.apply("regexp_extract", r.args[0], r.args[1], intLiteral(0)), stringLiteral(""))
		}, aString, aString)},
		{usage: "regexp_instr(s, regex)", summary: "Where the first match is, counted from 1, or 0.", resolve: returns(types.Int32, aString, aString, anInt.maybe()),
			kernel: ints(func(r *row) (at int64, err error) {
				err = r.eachMatch(r.str(0), 1, func(m *javaregex.Match) bool { at = int64(countChars(r.str(0)[:m.Start])) + 1; return false })
				return at, err
			})},
		{usage: "regexp_count(s, regex)", summary: "The number of matches.", resolve: returns(types.Int32, aString, aString),
			kernel: ints(func(r *row) (n int64, err error) {
				err = r.eachMatch(r.str(0), 1, func(*javaregex.Match) bool { n++; return true })
				return n, err
			})},
		{usage: "regexp_replace(s, regex, replacement[, from])", summary: "s with every match replaced. $1 stands for a group.",
			resolve: returns(types.String, aString, aString, aString, first), kernel: texts(replaceMatches)},
		{usage: "split(s, regex[, most])", summary: "An array of the parts between matches, no more than most if that is positive.",
			resolve: returns(stringArray, aString, aString, anInt.or(intLiteral(-1))),
			kernel: lists(func(r *row, l *listBuilder) error {
				text := r.str(0)
				if r.Mode.TruncateSplit && r.str(1) == "" && r.int(2) > 0 {
					text = substring(text, 1, r.int(2), false)
				}
				return r.split(text, 1, r.int(2), func(part string) { l.addValue(0, types.Value{Str: part}) })
			})},
		{usage: "str_to_map(s[, between_entries[, after_key]])", summary: "A map of a string that is split by two expressions, by default a comma and a colon.",
			resolve: returns(types.Map(types.String, types.String), aString, aString.or(stringLiteral(",")), aString.or(stringLiteral(":"))), kernel: entries(splitEntries)},
	}
}

// regex reads the second or the third argument as a regular expression.
func (r *row) regex(i int) (*javaregex.Regex, error) {
	regex, err := r.regexes[i-1].get(r.str(i), javaregex.Compile)
	return regex, r.badRegex(i, err)
}

func (r *row) badRegex(i int, err error) error {
	if err == nil {
		return nil
	}
	return r.fail("INVALID_PARAMETER_VALUE.PATTERN", "the regular expression %s cannot be used: %v", r.shown(i), err)
}

func (r *row) eachMatch(s string, pattern int, visit func(*javaregex.Match) bool) error {
	regex, err := r.regex(pattern)
	if err != nil {
		return err
	}
	return r.search(regex, pattern, s, visit)
}

func (r *row) search(regex *javaregex.Regex, pattern int, s string, visit func(*javaregex.Match) bool) error {
	if len(s) > longestCopied && regex.Footprint(s) > 2*r.limits.value {
		return classError(r.Pos, "EXCEED_LIMIT_LENGTH", "a text of %d MiB is too long for %s to search; raise --memory", len(s)>>20, r.Name)
	}
	err := regex.Each(r.limits.ctx, s, visit)
	if err != nil && r.limits.cancelled() {
		return err
	}
	return r.badRegex(pattern, err)
}

// eachGroup visits, for each match, the group that the third argument names.
func (r *row) eachGroup(visit func(string) bool) (noGroup error) {
	err := r.eachMatch(r.str(0), 1, func(m *javaregex.Match) bool {
		if group := r.int(2); group >= 0 && group <= int64(r.regexes[0].last.value.Groups) {
			return visit(m.Group(int(group)))
		}
		noGroup = r.fail("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "%s has no group %d", r.shown(1), r.int(2))
		return false
	})
	return cmp.Or(err, noGroup)
}

func replaceMatches(r *row) ([]byte, error) {
	regex, err := r.regex(1)
	s, text, copied := r.str(0), r.room, 0
	from := skipChars(s, r.int(3)-1)
	switch {
	case err != nil:
		return nil, err
	case r.int(3) < 1:
		return nil, r.fail("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "the first character is 1, not %d", r.int(3))
	case from == len(s) && r.int(3) > 1:
		return append(text, s...), nil
	}
	text, s = append(text, s[:from]...), s[from:]
	// A bad replacement is an error only if something matches.
	if r.replacement, err = regex.Replacement(r.replacement, r.str(2)); err != nil {
		var matches bool
		if failed := r.search(regex, 1, s, func(*javaregex.Match) bool { matches = true; return false }); !matches {
			return append(text, s...), failed
		}
		return nil, r.fail("INVALID_REGEXP_REPLACE", "the replacement %s cannot be used: %v", r.shown(2), err)
	}
	if len(s)*len(r.str(2)) > longestCopied {
		if text, err = r.reserveReplaced(text, regex, s); err != nil {
			return nil, err
		}
	}
	err = r.search(regex, 1, s, func(m *javaregex.Match) bool {
		text, copied = r.replacement.Append(append(text, s[copied:m.Start]...), m), m.End
		return !r.overruns(text)
	})
	return append(text, s[copied:]...), err
}

// reserveReplaced measures the result of regexp_replace, and makes room for it.
func (r *row) reserveReplaced(text []byte, regex *javaregex.Regex, s string) ([]byte, error) {
	var made, matched int64
	err := r.search(regex, 1, s, func(m *javaregex.Match) bool {
		made, matched = made+r.replacement.Len(m), matched+int64(m.End-m.Start)
		return made <= r.limits.left
	})
	if err != nil {
		return nil, err
	}
	return r.reserve(text, int64(len(s))-matched+made)
}

func (r *row) split(s string, pattern int, most int64, add func(string)) error {
	start, everyChar := 0, r.str(pattern) == ""
	err := r.eachMatch(s, pattern, func(m *javaregex.Match) bool {
		if most == 1 || everyChar && m.End == len(s) {
			return false
		}
		if m.End > 0 {
			add(s[start:m.Start])
			start, most = m.End, most-1
		}
		return r.limits.left >= 0
	})
	add(s[start:])
	return err
}

func splitEntries(r *row, l *listBuilder) (inner error) {
	err := r.split(r.str(0), 1, 0, func(entry string) {
		parts := 0
		inner = cmp.Or(inner, r.split(entry, 2, 2, func(part string) {
			l.addValue(parts, types.Value{Str: part})
			parts++
		}))
		l.addNulls(1, 2-parts)
	})
	return cmp.Or(err, inner)
}
