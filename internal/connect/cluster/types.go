package cluster

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// dataType is a spark.connect.DataType: one entry, named for the kind of type.
type dataType map[string]struct {
	Precision, Scale                int
	StartField, EndField            types.Unit
	ElementType, KeyType, ValueType dataType
	Fields                          []struct {
		Name     string
		DataType dataType
	}
}

func (d dataType) convert() (types.Type, error) {
	var failure error
	inner := func(d dataType) types.Type {
		t, err := d.convert()
		if err != nil {
			failure = err
		}
		return t
	}
	for kind, details := range d {
		t, plain := plainType(kind)
		switch {
		case plain:
		case kind == "decimal":
			t = types.Decimal(details.Precision, details.Scale)
		case kind == "yearMonthInterval":
			t = types.Interval(types.Year+details.StartField, types.Year+details.EndField)
		case kind == "dayTimeInterval":
			t = types.Interval(types.Day+details.StartField, types.Day+details.EndField)
		case kind == "array":
			t = types.Array(inner(details.ElementType))
		case kind == "map":
			t = types.Map(inner(details.KeyType), inner(details.ValueType))
		case kind == "struct":
			t = types.Struct()
			for _, field := range details.Fields {
				t.Fields = append(t.Fields, types.Field{Name: field.Name, Type: inner(field.DataType)})
			}
		default:
			failure = fmt.Errorf("the cluster's type %s is not supported: cast the column to a string", kind)
		}
		return t, failure
	}
	return types.Type{}, &Error{Message: "a type of the cluster's is not supported: cast the column to a string"}
}

func plainType(kind string) (types.Type, bool) {
	t, ok := map[string]types.Type{
		"null": types.Null, "boolean": types.Bool, "byte": types.Int8, "short": types.Int16, "integer": types.Int32,
		"long": types.Int64, "float": types.Float32, "double": types.Float64, "string": types.String, "char": types.String,
		"varChar": types.String, "binary": types.Binary, "date": types.Date, "timestamp": types.Timestamp,
		"timestampNtz": types.TimestampNTZ, "calendarInterval": types.Calendar,
	}[kind]
	return t, ok
}
