package json

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

const optionSingleVariant = "singleVariantColumn"

// singleVariantSchema returns the schema of a table whose one column has each whole record. A given one keeps its name.
func singleVariantSchema(in format.Input, name string) ([]types.Field, error) {
	if in.Schema == nil {
		return []types.Field{{Name: name, Type: types.Variant}}, nil
	}
	if len(in.Schema) != 1 || in.Schema[0].Type.Kind != types.KindVariant {
		return nil, diag.InvalidSingleVariantColumn.With(types.Struct(in.Schema...)).Errorf("option %s needs a schema of one VARIANT column", optionSingleVariant)
	}
	return in.Schema, nil
}

// addWhole gives the value at the cursor to the only column, if the scan needs it.
func (d *decoder) addWhole() {
	value := d.value(0)
	for _, child := range d.top.children {
		child.spans = append(child.spans, value)
	}
}

func (d *decoder) setVariant(v *vector.Vector, row int, value string) bool {
	var err error
	d.stored, err = d.variants.ParseJSON(d.stored[:0], value)
	v.Strings()[row] = v.Keep(vector.View(d.stored))
	return err == nil
}
