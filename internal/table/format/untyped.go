package format

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Writers such as pandas give the Null type to a column, or to the elements of its lists, in a file where it has no values.
// Its type in the table is then that of another file.

// HasUntyped reports whether one of the fields, or a part of one, has the Null type.
func HasUntyped(fields []types.Field) bool {
	return slices.ContainsFunc(fields, func(f types.Field) bool { return f.Type.Kind == types.KindNull || HasUntyped(f.Type.Fields) })
}

// FillUntyped returns fields with what has the Null type taken from the fields of another file.
func FillUntyped(fields, others []types.Field, settings *conf.Settings) []types.Field {
	if !HasUntyped(fields) {
		return fields
	}
	filled, names := slices.Clone(fields), NamesOf(others, settings)
	for i, f := range fields {
		switch at := names.Index(f.Name); {
		case at < 0:
		case f.Type.Kind == types.KindNull:
			filled[i].Type = others[at].Type
		case f.Type.Kind == others[at].Type.Kind:
			// The children of arrays and maps have fixed names, so they match as fields do.
			filled[i].Type.Fields = FillUntyped(f.Type.Fields, others[at].Type.Fields, settings)
		}
	}
	return filled
}
