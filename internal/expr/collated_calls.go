package expr

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// CollationOf returns the collation of an argument, which is UTF8_BINARY unless it is a string.
func (s *Site) CollationOf(i int) types.Collation { return s.TypeOf(i).Collation }

// UnderCollation picks the second builder for a call whose first argument has a collation, so that plain strings pay nothing.
func UnderCollation[B ~func(*Site) K, K any](plain, collated B) B {
	return func(s *Site) K {
		if s.CollationOf(0).IsBinary() {
			return plain(s)
		}
		return collated(s)
	}
}

// Searches refuses the collations that ignore accents but not case, which Spark cannot search by.
func Searches(resolve Resolver) Resolver {
	return refusing(resolve, "a string whose collation is not AI without CI", func(_ int, c types.Collation) bool { return c.IgnoresAccents() && !c.IgnoresCase() })
}

// SplitsAsWritten is Searches, and refuses RTRIM and a mix of collations too.
func SplitsAsWritten(resolve Resolver) Resolver {
	resolve = Searches(refusing(resolve, "a string whose collation has no RTRIM", func(_ int, c types.Collation) bool { return c.TrimsRight() }))
	return func(r *Request) logical.Expr {
		if len(r.Args) > 0 && HasIndeterminate(r.TypeOf(0)) {
			return r.Mismatch(diag.IndeterminateCollation.With(), "the strings have different collations: choose one with COLLATE")
		}
		return resolve(r)
	}
}

// MatchesPattern refuses the collations that Spark's patterns cannot follow. That of the pattern itself does not count, but may not have RTRIM.
func MatchesPattern(resolve Resolver) Resolver {
	return refusing(resolve, "a string of UTF8_BINARY or UTF8_LCASE", func(arg int, c types.Collation) bool {
		return c.TrimsRight() || arg == 0 && !c.IsBinary() && !c.IsLowercase()
	})
}

func refusing(resolve Resolver, wanted string, refuses func(arg int, c types.Collation) bool) Resolver {
	return func(r *Request) logical.Expr {
		for i := range r.Args {
			if refuses(i, r.TypeOf(i).Collation) {
				return r.WrongType(i, wanted)
			}
		}
		return resolve(r)
	}
}

// TooLongToSearch returns the error for a text whose search would take too much memory.
func (s *Site) TooLongToSearch(bytes int) error {
	return diag.ExceedLimitLength.With(s.Limits.Value).At(s.Pos, "a text of %d KiB is too long for %s to search; raise --memory", bytes>>10, s.Name)
}
