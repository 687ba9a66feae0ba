package optimize

import "slices"

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !test(element) })
}

func partition[T any](list []T, test func(T) bool) (yes, no []T) {
	for _, element := range list {
		if test(element) {
			yes = append(yes, element)
		} else {
			no = append(no, element)
		}
	}
	return yes, no
}

// keeping returns the elements that pass the test, and list itself if all do.
func keeping[T any](list []T, test func(T) bool) []T {
	if all(list, test) {
		return list
	}
	kept, _ := partition(list, test)
	return kept
}

// picked returns the elements at some positions, in the order of those.
func picked[T any](list []T, positions []int) []T {
	elements := make([]T, len(positions))
	for i, position := range positions {
		elements[i] = list[position]
	}
	return elements
}
