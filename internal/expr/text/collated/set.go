package collated

import (
	"slices"
	"unicode/utf8"
)

// Set is the characters of a string, each as a pattern of its own.
type Set []Pattern

// SetOf weighs some characters.
func (s *Searcher) SetOf(characters string) Set {
	var set Set
	for characters != "" {
		_, size := utf8.DecodeRuneInString(characters)
		set, characters = append(set, slices.Clone(s.Pattern(characters[:size]))), characters[size:]
	}
	return set
}

// LongestFrom returns the first member that has the longest match from an offset, and the end of that. It returns -1 and the offset if none has any.
func (s *Searcher) LongestFrom(set Set, offset int) (member, end int) {
	member, end = -1, offset
	for i, p := range set {
		if to, found := s.From(p, offset); found && to > end {
			member, end = i, to
		}
	}
	return member, end
}

// LongestUntil returns the start of the longest match of any member that ends at an offset, or else the offset.
func (s *Searcher) LongestUntil(set Set, offset int) int {
	start := offset
	for _, p := range set {
		if from, found := s.Until(p, offset); found {
			start = min(start, from)
		}
	}
	return start
}
