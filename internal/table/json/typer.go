package json

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// typer turns shapes into types.
type typer struct {
	// sampled says that not every record was seen.
	sampled bool
	// These are options primitivesAsString, prefersDecimal and dropFieldIfAllNull.
	allStrings, decimals, dropEmpty bool
	warn                            func(string)
}

func newTyper(options format.Options, warn func(string)) (t typer, err error) {
	t.warn = warn
	for name, field := range map[string]*bool{"primitivesAsString": &t.allStrings, "prefersDecimal": &t.decimals, "dropFieldIfAllNull": &t.dropEmpty} {
		if *field, err = options.Bool(name, false); err != nil {
			break
		}
	}
	return t, err
}

// fields returns an object's members, sorted by name as in Spark.
func (t typer) fields(s *shape, prefix string) []types.Field {
	var fields []types.Field
	for _, name := range slices.Sorted(maps.Keys(s.members)) {
		if member := s.members[name]; !t.dropEmpty || !member.isEmpty() {
			fields = append(fields, types.Field{Name: name, Type: t.typeOf(member, prefix+name)})
		}
	}
	return fields
}

func (t typer) typeOf(s *shape, path string) types.Type {
	switch {
	case s.sorts == sawArray:
		return types.Array(t.typeOf(s.element, path))
	case s.sorts == sawObject && len(s.members) > 0:
		return types.Struct(t.fields(s, path+".")...)
	case s.sorts == sawObject, s.sorts&^(sawString|sawEmptyString|sawNotFinite) == 0, t.allStrings && s.sorts&(sawObject|sawArray) == 0:
	case s.sorts == sawBool:
		return types.Bool
	case s.sorts&^sawNotFinite == sawNumber:
		return t.numberType(s)
	default:
		t.warn(fmt.Sprintf("column %q has values of several JSON types, so it is read as strings; a schema settles it", path))
	}
	return types.String
}

func (t typer) numberType(s *shape) types.Type {
	if exact, fits := s.numbers.Decimal(t.sampled); fits && t.decimals && s.numbers.HasPoint() {
		return exact
	}
	if of := s.numbers.Type(t.sampled); of.Kind != types.KindInt32 {
		return of
	}
	return types.Int64
}
