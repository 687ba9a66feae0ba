package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/types"
)

// QuoteSchema spells columns as ParseSchema reads them, with every name quoted.
func QuoteSchema(fields []types.Field) string {
	columns := make([]string, len(fields))
	for i, field := range fields {
		columns[i] = QuoteName(field.Name) + " " + QuoteType(field.Type)
	}
	return strings.Join(columns, ", ")
}

// QuoteType spells a type as ParseType reads it, with the names of its fields quoted.
func QuoteType(t types.Type) string {
	switch t.Kind {
	case types.KindStruct:
		return "struct<" + QuoteSchema(t.Fields) + ">"
	case types.KindArray:
		return "array<" + QuoteType(t.Fields[0].Type) + ">"
	case types.KindMap:
		return "map<" + QuoteType(t.Fields[0].Type) + ", " + QuoteType(t.Fields[1].Type) + ">"
	}
	return t.String()
}
