package cluster

import (
	"cmp"
	"errors"
	"fmt"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// typeOf converts a type of the cluster's, with what it says of NULLs.
func typeOf(d *pb.DataType) (types.Type, error) {
	switch kind := d.GetKind().(type) {
	case *pb.DataType_Null:
		return types.Null, nil
	case *pb.DataType_Boolean_:
		return types.Bool, nil
	case *pb.DataType_Byte_:
		return types.Int8, nil
	case *pb.DataType_Short_:
		return types.Int16, nil
	case *pb.DataType_Integer_:
		return types.Int32, nil
	case *pb.DataType_Long_:
		return types.Int64, nil
	case *pb.DataType_Float_:
		return types.Float32, nil
	case *pb.DataType_Double_:
		return types.Float64, nil
	case *pb.DataType_String_:
		return stringOf(kind.String_.GetCollation())
	case *pb.DataType_Char_, *pb.DataType_VarChar_:
		return types.String, nil
	case *pb.DataType_Binary_:
		return types.Binary, nil
	case *pb.DataType_Variant_:
		return types.Variant, nil
	case *pb.DataType_Date_:
		return types.Date, nil
	case *pb.DataType_Timestamp_:
		return types.Timestamp, nil
	case *pb.DataType_TimestampNtz:
		return types.TimestampNTZ, nil
	case *pb.DataType_Time_:
		if kind.Time.Precision == nil {
			return types.Time(types.MaxTimePrecision), nil
		}
		return types.Time(int(kind.Time.GetPrecision())), nil
	case *pb.DataType_CalendarInterval_:
		return types.Calendar, nil
	case *pb.DataType_Decimal_:
		return types.Decimal(int(kind.Decimal.GetPrecision()), int(kind.Decimal.GetScale())), nil
	case *pb.DataType_YearMonthInterval_:
		return intervalOf(types.Year, kind.YearMonthInterval.GetStartField(), kind.YearMonthInterval.GetEndField()), nil
	case *pb.DataType_DayTimeInterval_:
		return intervalOf(types.Day, kind.DayTimeInterval.GetStartField(), kind.DayTimeInterval.GetEndField()), nil
	case *pb.DataType_Array_:
		element, err := typeOf(kind.Array.GetElementType())
		array := types.Array(element)
		array.Fields[0].NotNull = !kind.Array.GetContainsNull()
		return array, err
	case *pb.DataType_Map_:
		key, keyErr := typeOf(kind.Map.GetKeyType())
		value, valueErr := typeOf(kind.Map.GetValueType())
		entries := types.Map(key, value)
		entries.Fields[1].NotNull = !kind.Map.GetValueContainsNull()
		return entries, cmp.Or(keyErr, valueErr)
	case *pb.DataType_Struct_:
		return structOf(kind.Struct)
	case nil:
		return types.Type{}, errors.New("a type of the cluster's is not supported: cast the column to a string")
	}
	message := d.ProtoReflect()
	name := message.WhichOneof(message.Descriptor().Oneofs().ByName("kind")).Name()
	return types.Type{}, fmt.Errorf("the cluster's type %s is not supported: cast the column to a string", name)
}

func stringOf(name string) (types.Type, error) {
	c, known := collation.Parse(cmp.Or(name, types.UTF8Binary.String()))
	if name == types.Indeterminate.String() {
		c = types.Indeterminate
	} else if !known {
		return types.Type{}, fmt.Errorf("the cluster's collation %s is not supported: cast the column to a string", name)
	}
	return types.Collated(c), nil
}

// intervalOf takes fields that count from the largest unit of their kind.
func intervalOf(largest types.Unit, start, end int32) types.Type {
	return types.Interval(largest+types.Unit(start), largest+types.Unit(end))
}

func structOf(s *pb.DataType_Struct) (types.Type, error) {
	var fields []types.Field
	for _, field := range s.GetFields() {
		t, err := typeOf(field.GetDataType())
		if err != nil {
			return t, err
		}
		fields = append(fields, types.Field{Name: field.GetName(), Type: t, NotNull: !field.GetNullable()})
	}
	return types.Struct(fields...), nil
}
