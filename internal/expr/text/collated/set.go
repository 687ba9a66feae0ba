package collated

import (
	"cmp"
	"slices"
	"unicode/utf16"
)

// Set is the characters of a string, each as a pattern of its own.
type Set []member

type member struct {
	Pattern
	// place counts the characters before it, and hash is Java's.
	place, hash int
}

// SetOf weighs some characters. Where the collation takes two for the same, Spark uses the one that comes first in a hash table of Java's, and so the set has that order.
func (s *Searcher) SetOf(characters string) Set {
	var set Set
	seen, buckets := map[rune]bool{}, 16
	for place, c := range []rune(characters) {
		if seen[c] {
			continue
		}
		hash := int(c)
		if utf16.RuneLen(c) == 2 {
			high, low := utf16.EncodeRune(c)
			hash = 31*int(high) + int(low)
		}
		seen[c], set = true, append(set, member{slices.Clone(s.Pattern(string(c))), place, hash ^ hash>>16})
		if 4*len(set) > 3*buckets {
			buckets *= 2
		}
	}
	slices.SortStableFunc(set, func(a, b member) int { return cmp.Compare(a.hash%buckets, b.hash%buckets) })
	return set
}

// LongestFrom returns the place of the first member that has the longest match from an offset, and the end of that. It returns -1 and the offset if none has any.
func (s *Searcher) LongestFrom(set Set, offset int) (place, end int) {
	place, end = -1, offset
	for _, m := range set {
		if to, found := s.From(m.Pattern, offset); found && to > end {
			place, end = m.place, to
		}
	}
	return place, end
}

// LongestUntil returns the start of the longest match of any member that ends at an offset, or else the offset.
func (s *Searcher) LongestUntil(set Set, offset int) int {
	start := offset
	for _, m := range set {
		if from, found := s.Until(m.Pattern, offset); found {
			start = min(start, from)
		}
	}
	return start
}
