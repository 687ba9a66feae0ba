package format

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Names finds fields by name in constant time, for tables of thousands of columns.
type Names struct {
	caseSensitive bool
	// first goes by the exact name, and last by the name in lower case unless case counts.
	first, last map[string]int
}

// NamesOf indexes fields. Letter case counts if the settings say so.
func NamesOf(fields []types.Field, settings *conf.Settings) Names {
	n := Names{settings.CaseSensitive, make(map[string]int, len(fields)), make(map[string]int, len(fields))}
	for i, f := range fields {
		n.last[n.fold(f.Name)] = i
		n.first[fields[len(fields)-1-i].Name] = len(fields) - 1 - i
	}
	return n
}

func (n Names) fold(name string) string {
	if n.caseSensitive {
		return name
	}
	return strings.ToLower(name)
}

// Index returns the position of a field with a name, or -1. An exact match wins over one in another letter case.
func (n Names) Index(name string) int {
	if at, ok := n.first[name]; ok {
		return at
	}
	return n.Last(name)
}

// Last returns the position of the last field that a name matches, or -1.
func (n Names) Last(name string) int {
	if at, ok := n.last[n.fold(name)]; ok {
		return at
	}
	return -1
}
