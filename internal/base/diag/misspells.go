package diag

import (
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Misspells reports whether typed is so like name that little else can be meant: but for case and underscores,
// they differ by one slip, or by two in a long name. Short names must agree, and so must digits, which tell tables apart.
func Misspells(typed, name string) bool {
	const shortest, long, longest = 4, 8, 128
	plain := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "_", "")) }
	digits := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	typed, name = plain(typed), plain(name)
	if min(len(typed), len(name)) < shortest || max(len(typed), len(name)) > longest || digits(typed) != digits(name) {
		return typed == name
	}
	distance := levenshtein.ComputeDistance(typed, name)
	return distance <= 1 || distance == 2 && (len(name) >= long || swapsNeighbours(typed, name))
}

func swapsNeighbours(a, b string) bool {
	for i := 1; i < len(a); i++ {
		if a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:] == b {
			return true
		}
	}
	return false
}
