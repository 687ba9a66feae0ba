package format

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/conf"
	"github.com/tenon-sql/tenon/internal/types"
)

// Names finds fields by name in constant time, for tables of thousands of columns.
type Names struct {
	caseSensitive bool
	exact, folded map[string]int
}

// NamesOf indexes fields. Letter case counts if the settings say so.
func NamesOf(fields []types.Field, settings *conf.Settings) Names {
	n := Names{settings.CaseSensitive, make(map[string]int, len(fields)), make(map[string]int, len(fields))}
	for i, f := range fields {
		if _, taken := n.exact[f.Name]; !taken {
			n.exact[f.Name] = i
		}
		if _, taken := n.folded[n.fold(f.Name)]; !taken {
			n.folded[n.fold(f.Name)] = i
		}
	}
	return n
}

func (n Names) fold(name string) string {
	if n.caseSensitive {
		return name
	}
	return strings.ToLower(name)
}

// Index returns the position of the field with a name, or -1. An exact match wins over one in another letter case.
func (n Names) Index(name string) int {
	if at, ok := n.exact[name]; ok {
		return at
	}
	return n.First(name)
}

// First returns the position of the first field that a name matches, or -1.
func (n Names) First(name string) int {
	if at, ok := n.folded[n.fold(name)]; ok {
		return at
	}
	return -1
}
