package catalogfile

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Described returns an entry as a table. A file's a.b does not say whether it is b in the database a, or a table
// that was given the name `a.b`, so it answers to both.
func Described(t *catalog.Unreachable) *catalog.Table {
	described := t.Described()
	if len(t.Name) > 1 {
		described.Alias = catalog.Identifier{spellName(t.Name)}
	}
	return described
}

// ParseName reads a name as the file has it: a database ends at the first dot, unless the whole is in backquotes.
// The session's catalog may stand before a database, and is dropped.
func ParseName(text string) catalog.Identifier {
	if len(text) > 2 {
		if name := strings.ReplaceAll(text[1:len(text)-1], "``", "`"); syntax.QuoteName(name) == text {
			return catalog.Identifier{name}
		}
	}
	name := strings.SplitN(text, ".", 2)
	if len(name) == 2 && strings.EqualFold(name[0], catalog.SessionCatalog) && strings.Contains(name[1], ".") {
		name = strings.SplitN(name[1], ".", 2)
	}
	if slices.Contains(name, "") {
		return catalog.Identifier{text}
	}
	return name
}

func spellName(name catalog.Identifier) string {
	if text := strings.Join(name, "."); slices.Equal(ParseName(text), name) {
		return text
	}
	return name.String()
}
