package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// QuoteSchema spells columns as ParseSchema reads them in any dialect, with every name quoted.
func QuoteSchema(fields []types.Field) string { return quoteFields(fields, "timestamp_ltz") }

// QuoteType spells a type as ParseType reads it, with the names of its fields quoted.
func QuoteType(t types.Type) string { return quoteType(t, "timestamp") }

// quoteFields spells the timestamp that has a zone as instant.
func quoteFields(fields []types.Field, instant string) string {
	columns := make([]string, len(fields))
	for i, field := range fields {
		columns[i] = QuoteName(field.Name) + " " + quoteType(field.Type, instant)
	}
	return strings.Join(columns, ", ")
}

func quoteType(t types.Type, instant string) string {
	switch t.Kind {
	case types.KindTimestamp:
		return instant
	case types.KindStruct:
		return "struct<" + quoteFields(t.Fields, instant) + ">"
	case types.KindArray:
		return "array<" + quoteType(t.Fields[0].Type, instant) + ">"
	case types.KindMap:
		return "map<" + quoteType(t.Fields[0].Type, instant) + ", " + quoteType(t.Fields[1].Type, instant) + ">"
	}
	return t.String()
}
