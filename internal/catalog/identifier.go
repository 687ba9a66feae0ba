package catalog

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/syntax"
)

// Identifier is the parts of a table's name, without their quotes: a.b has two, and `a.b` has one.
type Identifier []string

// Key is the same for identifiers that differ only in letter case.
type Key string

// Key returns the identifier's.
func (id Identifier) Key() Key { return Key(strings.ToLower(id.String())) }

// Equal ignores letter case too.
func (id Identifier) Equal(other Identifier) bool {
	return slices.EqualFunc(id, other, strings.EqualFold)
}

// Last returns the name without its qualifiers.
func (id Identifier) Last() string { return id[len(id)-1] }

// String spells the identifier as SQL, with backquotes around each part that is not a plain word.
func (id Identifier) String() string {
	parts := make([]string, len(id))
	for i, part := range id {
		if parts[i] = part; part == "" || strings.ContainsFunc(part, needsQuotes) {
			parts[i] = syntax.QuoteName(part)
		}
	}
	return strings.Join(parts, ".")
}

func needsQuotes(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Spellings returns each name as SQL.
func Spellings(names []Identifier) []string {
	spelled := make([]string, len(names))
	for i, name := range names {
		spelled[i] = name.String()
	}
	return spelled
}
