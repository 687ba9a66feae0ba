package sink

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// The most digits that Parquet stores in 32 bits, and the bytes of a decimal that needs more than 64.
const (
	int32Digits      = 9
	wideDecimalBytes = 16
)

// orderedGroup keeps its fields in order, where parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (g *orderedGroup) add(name string, node parquet.Node) {
	g.Group[name], g.fields = node, append(g.fields, parquet.Group{name: node}.Fields()...)
}

func groupNode(fields []types.Field) (parquet.Node, error) {
	if len(fields) == 0 {
		return nil, errors.New("a struct or result without columns is not supported in Parquet")
	}
	if err := checkDistinct(fields); err != nil {
		return nil, err
	}
	group := orderedGroup{Group: parquet.Group{}}
	for _, f := range fields {
		node, err := parquetNode(f.Type)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
		group.add(f.Name, parquet.Optional(node))
	}
	return group, nil
}

// GoType names no fields, since a column's name need not be a Go identifier. Rows are never written by reflection.
func (orderedGroup) GoType() reflect.Type { return reflect.TypeFor[struct{}]() }

func parquetNode(t types.Type) (parquet.Node, error) {
	switch t.Kind {
	case types.KindCalendar:
		return nil, fmt.Errorf("the type %s is not supported in Parquet", t)
	case types.KindStruct:
		return groupNode(t.Fields)
	case types.KindArray, types.KindMap:
		items := make([]parquet.Node, len(t.Fields))
		for i, f := range t.Fields {
			var err error
			if items[i], err = parquetNode(f.Type); err != nil {
				return nil, err
			}
		}
		if t.Kind == types.KindMap {
			return parquet.Map(items[0], parquet.Optional(items[1])), nil
		}
		return parquet.List(parquet.Optional(items[0])), nil
	}
	return leafNode(t), nil
}

func leafNode(t types.Type) parquet.Node {
	switch t.Kind {
	case types.KindBool:
		return parquet.Leaf(parquet.BooleanType)
	case types.KindInt8:
		return parquet.Int(8)
	case types.KindInt16:
		return parquet.Int(16)
	case types.KindInt64, types.KindDayTime:
		return parquet.Leaf(parquet.Int64Type)
	case types.KindFloat32:
		return parquet.Leaf(parquet.FloatType)
	case types.KindFloat64:
		return parquet.Leaf(parquet.DoubleType)
	case types.KindDecimal:
		return parquet.Decimal(t.Scale, t.Precision, decimalStorage(t))
	case types.KindString:
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	case types.KindBinary:
		return parquet.Encoded(parquet.Leaf(parquet.ByteArrayType), &parquet.Plain)
	case types.KindDate:
		return parquet.Date()
	case types.KindTimestamp, types.KindTimestampNTZ:
		return parquet.TimestampAdjusted(parquet.Microsecond, t.Kind == types.KindTimestamp)
	}
	return parquet.Leaf(parquet.Int32Type)
}

func decimalStorage(t types.Type) parquet.Type {
	switch {
	case t.IsWide():
		return parquet.FixedLenByteArrayType(wideDecimalBytes)
	case t.Precision > int32Digits:
		return parquet.Int64Type
	}
	return parquet.Int32Type
}

func sparkMetadata(schema []types.Field) []format.KeyValue {
	return []format.KeyValue{
		{Key: "org.apache.spark.sql.parquet.row.metadata", Value: sparkType(types.Struct(schema...))},
		// Without a version, Spark refuses old dates in case they are in the Julian calendar.
		{Key: "org.apache.spark.version", Value: "4.1.2"},
	}
}

// sparkType spells a type as the JSON that Spark keeps in a Parquet footer, the only record that a column is an interval.
func sparkType(t types.Type) string {
	switch t.Kind {
	case types.KindInt8:
		return `"byte"`
	case types.KindInt16:
		return `"short"`
	case types.KindInt32, types.KindNull:
		return `"integer"`
	case types.KindInt64:
		return `"long"`
	case types.KindArray:
		return fmt.Sprintf(`{"type":"array","elementType":%s,"containsNull":true}`, sparkType(t.Fields[0].Type))
	case types.KindMap:
		return fmt.Sprintf(`{"type":"map","keyType":%s,"valueType":%s,"valueContainsNull":true}`,
			sparkType(t.Fields[0].Type), sparkType(t.Fields[1].Type))
	case types.KindStruct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = fmt.Sprintf(`{"name":%s,"type":%s,"nullable":true,"metadata":{}}`,
				appendJSONString(nil, f.Name), sparkType(f.Type))
		}
		return `{"type":"struct","fields":[` + strings.Join(fields, ",") + "]}"
	}
	return `"` + t.String() + `"`
}
