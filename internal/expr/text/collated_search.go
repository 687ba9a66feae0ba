package text

import (
	"bytes"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/expr/text/collated"
)

// finder is what a call searches with under the collation of its first argument.
type finder struct {
	*collated.Searcher
	collation types.Collation
	sets      expr.ParseCache[collated.Set]
}

func newFinder(s *expr.Site) *finder {
	return &finder{Searcher: collated.NewSearcher(s.Limits.Context, s.CollationOf(0)), collation: s.CollationOf(0)}
}

// searching makes a function that has a form for plain strings and one for collated ones, with expr.Ints or the like.
func searching[T, K any, B ~func(*expr.Site) K](rows func(func(*expr.Row) (T, error)) B, plain func(*expr.Row) (T, error), under func(*finder, *expr.Row) (T, error)) B {
	return expr.UnderCollation(rows(plain), func(s *expr.Site) K {
		f := newFinder(s)
		return rows(func(r *expr.Row) (T, error) { return under(f, r) })(s)
	})
}

// begin readies a search of one string for another.
func (f *finder) begin(r *expr.Row, s, part string) (collated.Pattern, error) {
	if size := int64(len(s) + len(part)); size*collated.BytesPerByte > 2*r.Limits.Value && f.collation.Base() != types.UTF8Binary {
		return nil, r.TooLongToSearch(int(size))
	}
	f.SetText(s)
	return f.Pattern(part), nil
}

// trimmed returns s without the spaces that the collation ignores. Spark drops them only from some arguments.
func (f *finder) trimmed(s string) string {
	if f.collation.TrimsRight() {
		return strings.TrimRight(s, " ")
	}
	return s
}

func (f *finder) contains(r *expr.Row) (bool, error) {
	s, part := f.trimmed(r.Str(0)), f.trimmed(r.Str(1))
	p, err := f.begin(r, s, part)
	_, found := f.Next(p, 0)
	return found || part == "", err
}

func (f *finder) startsWith(r *expr.Row) (bool, error) {
	s, part := f.trimmed(r.Str(0)), f.trimmed(r.Str(1))
	p, err := f.begin(r, s, part)
	_, found := f.From(p, 0)
	return found || part == "", err
}

func (f *finder) endsWith(r *expr.Row) (bool, error) {
	s, part := f.trimmed(r.Str(0)), f.trimmed(r.Str(1))
	p, err := f.begin(r, s, part)
	_, found := f.Until(p, len(s))
	return found || part == "", err
}

func (f *finder) locate(r *expr.Row, s, part string, from int64) (int64, error) {
	if part = f.trimmed(part); from < 1 || part == "" {
		return locate(s, part, from), nil
	}
	p, err := f.begin(r, s, part)
	if match, found := f.Next(p, chars.Skip(s, from-1)); found {
		return int64(chars.Count(s[:match.From])) + 1, err
	}
	return 0, err
}

func (f *finder) replace(r *expr.Row) ([]byte, error) {
	text, s, copied := r.Room, r.Str(0), 0
	p, err := f.begin(r, s, r.Str(1))
	for match, found := f.Next(p, 0); found && !r.Overruns(text); match, found = f.Next(p, copied) {
		text, copied = append(append(text, s[copied:match.From]...), r.Str(2)...), match.To
	}
	return append(text, s[copied:]...), err
}

func (f *finder) substringIndex(r *expr.Row) (string, error) {
	s, separator, n := r.Str(0), f.trimmed(r.Str(1)), r.Int(2)
	if separator == "" || n == 0 {
		return "", nil
	}
	p, err := f.begin(r, s, separator)
	for at := 0; n > 0; {
		match, found := f.Next(p, at)
		if at, n = match.From+1, n-1; !found {
			return s, err
		} else if n == 0 {
			return s[:match.From], nil
		}
	}
	for end := len(s); ; {
		match, found := f.Previous(p, end)
		if end, n = match.To-1, n+1; !found {
			return s, err
		} else if n == 0 {
			return s[match.To:], nil
		}
	}
}

func (f *finder) splitPart(r *expr.Row) (string, error) {
	s, separator, n := r.Str(0), f.trimmed(r.Str(1)), r.Int(2)
	if n == 0 {
		return splitPart(r)
	}
	p, err := f.begin(r, s, separator)
	if n < 0 {
		n += 2
		for match, found := f.Next(p, 0); found; match, found = f.Next(p, match.To) {
			n++
		}
	}
	for start := 0; n > 0; n-- {
		match, found := f.Next(p, start)
		switch {
		case n == 1 && found:
			return s[start:match.From], err
		case n == 1:
			return s[start:], err
		case !found:
			return "", err
		}
		start = match.To
	}
	return "", err
}

// beginWithSet readies a search of a string for each of some characters.
func (f *finder) beginWithSet(r *expr.Row, s, characters string) (collated.Set, error) {
	if _, err := f.begin(r, s, characters); err != nil {
		return nil, err
	}
	return f.sets.Get(characters, func(characters string) (collated.Set, error) { return f.SetOf(characters), nil })
}

func (f *finder) translate(r *expr.Row) ([]byte, error) {
	text, s := r.Room, r.Str(0)
	set, err := f.beginWithSet(r, s, r.Str(1))
	if err != nil {
		return nil, err
	}
	for at, step := 0, 0; at < len(s) && !r.Overruns(text) && !r.StoppedAt(step); step++ {
		member, end := f.LongestFrom(set, at)
		if member < 0 {
			end += chars.Skip(s[at:], 1)
			text = append(text, s[at:end]...)
		} else {
			text = append(text, chars.Substring(r.Str(2), int64(member)+1, 1, false)...)
		}
		at = end
	}
	return text, nil
}

// trim drops characters from the ends. Under RTRIM it looks past the spaces at the end, and keeps them unless they are to go too.
func (f *finder) trim(r *expr.Row, left, right bool) ([]byte, error) {
	characters, whole := r.Str(0), r.Str(1)
	s := whole
	if right && !strings.Contains(characters, " ") {
		s = f.trimmed(whole)
	}
	set, err := f.beginWithSet(r, s, characters)
	if err != nil {
		return nil, err
	}
	from, to := 0, len(s)
	for last, step := -1, 0; left && from != last && !r.StoppedAt(step); step++ {
		last = from
		_, from = f.LongestFrom(set, from)
	}
	f.SetText(s[from:])
	for last, step := -1, 0; right && to != last && !r.StoppedAt(step); step++ {
		last, to = to, from+f.LongestUntil(set, to-from)
	}
	return append(append(r.Room, s[from:to]...), whole[len(s):]...), nil
}

func findInCollatedSet(s *expr.Site) expr.Kernel {
	keyer := collation.NewKeyer(s.CollationOf(0))
	var wanted, key []byte
	return expr.Ints(func(r *expr.Row) (position int64, _ error) {
		if strings.Contains(r.Str(0), ",") {
			return 0, nil
		}
		wanted = keyer.AppendKey(wanted[:0], r.Str(0))
		for item := range strings.SplitSeq(r.Str(1), ",") {
			if position, key = position+1, keyer.AppendKey(key[:0], item); bytes.Equal(key, wanted) {
				return position, nil
			}
		}
		return 0, nil
	})(s)
}
