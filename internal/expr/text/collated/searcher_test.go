package collated

import (
	"math/rand/v2"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// A match is a run of whole letters that the collation takes to equal the pattern.
func TestSearchAgreesWithEquality(t *testing.T) {
	letters := []string{"a", "A", "e", "é", "É", "s", "ß", "ﬁ", "f", "i", "σ", "ς", " ", "😀"}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int) (text string, cuts []int) {
		for range 1 + random.IntN(most) {
			cuts, text = append(cuts, len(text)), text+letters[random.IntN(len(letters))]
		}
		return text, append(cuts, len(text))
	}
	for _, c := range []types.Collation{types.UTF8Lowercase, types.Unicode, types.Unicode | types.IgnoreCase, types.Unicode | types.IgnoreCase | types.IgnoreAccents} {
		s, keyer := NewSearcher(t.Context(), c), collation.NewKeyer(c)
		for range 500 {
			text, cuts := draw(7)
			pattern, _ := draw(2)
			var first, last Span
			for i, from := range cuts {
				for _, to := range cuts[i+1:] {
					if keyer.Compare(text[from:to], pattern) != 0 {
						continue
					}
					if last = (Span{from, to}); first.To == 0 {
						first = last
					}
				}
			}
			s.SetText(text)
			if got, _ := s.Next(s.Pattern(pattern), 0); got != first {
				t.Errorf("%s: the first %q in %q is at %v, want %v", c, pattern, text, got, first)
			}
			if got, _ := s.Previous(s.Pattern(pattern), len(text)); got != last {
				t.Errorf("%s: the last %q in %q is at %v, want %v", c, pattern, text, got, last)
			}
		}
	}
}
