package bind

import (
	"slices"
	"strings"
)

// wideInput finds names among thousands of columns. It serves the list of slots that was last searched.
type wideInput struct {
	slots    []slot
	searches int
	byName   map[string][]int
}

// candidates returns at least the slots that a name may refer to.
func (w *wideInput) candidates(parts []string, slots []slot) []slot {
	const worthSlots, worthSearches = 64, 16
	if len(slots) < worthSlots {
		return slots
	}
	if len(slots) != len(w.slots) || &slots[0] != &w.slots[0] {
		*w = wideInput{slots: slots}
	}
	if w.searches++; w.searches < worthSearches {
		return slots
	}
	if w.byName == nil {
		w.byName = make(map[string][]int, len(slots))
		for i, s := range slots {
			w.byName[folded(s.name)] = append(w.byName[folded(s.name)], i)
		}
	}
	var names []string
	for _, part := range parts[:min(len(parts), longestQualifier+1)] {
		if !slices.Contains(names, folded(part)) {
			names = append(names, folded(part))
		}
	}
	var found []slot
	for _, name := range names {
		for _, i := range w.byName[name] {
			found = append(found, slots[i])
		}
	}
	return found
}

// folded is the same for names that differ only in case.
func folded(name string) string { return strings.ToLower(strings.ToUpper(name)) }
