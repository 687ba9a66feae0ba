package delta

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

const (
	// constraintPrefix starts the property that holds a CHECK constraint, and its name ends it.
	constraintPrefix = "delta.constraints."
	// invariantKey is the member of a field's metadata that holds an older kind of constraint.
	invariantKey = "delta.invariants"
)

// Definition implements catalog.Editable. Its Checks are the constraints by name, and then the invariants.
func (s *Snapshot) Definition() catalog.Definition {
	metadata := &s.state.Metadata
	d := catalog.Definition{Columns: public(s.declared), Comment: metadata.Description, Properties: map[string]string{}}
	d.PartitionBy = s.partitionNames()
	for _, key := range slices.Sorted(maps.Keys(metadata.Configuration)) {
		if value := metadata.Configuration[key]; len(key) > len(constraintPrefix) && strings.EqualFold(key[:len(constraintPrefix)], constraintPrefix) {
			d.Checks = append(d.Checks, catalog.Check{Name: key[len(constraintPrefix):], Condition: value})
		} else {
			d.Properties[key] = value
		}
	}
	d.Checks = append(d.Checks, invariantsOf(s.declared)...)
	return d
}

// invariantsOf names each as Spark does. One that is of no known form keeps its JSON as its condition, which no write can meet.
func invariantsOf(fields []types.Field) (checks []catalog.Check) {
	for _, f := range fields {
		if invariant := member(f.Metadata, invariantKey); invariant.Exists() {
			condition := cmp.Or(gjson.Get(invariant.String(), "expression.expression").Str, invariant.String())
			checks = append(checks, catalog.Check{Name: "EXPRESSION(" + condition + ")", Condition: condition})
		}
		if f.Type.Kind == types.KindStruct {
			checks = append(checks, invariantsOf(f.Type.Fields)...)
		}
	}
	return checks
}

func (s *Snapshot) partitionNames() (names []string) {
	for _, column := range s.partitions {
		names = append(names, s.declared[column].Name)
	}
	return names
}
