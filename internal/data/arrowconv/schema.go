// Package arrowconv turns batches into Arrow records and back.
package arrowconv

import (
	"fmt"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// Schema returns the Arrow schema that Spark gives to columns of these types.
func Schema(fields []types.Field) *arrow.Schema { return arrow.NewSchema(arrowFields(fields), nil) }

func arrowFields(fields []types.Field) []arrow.Field {
	converted := make([]arrow.Field, len(fields))
	for i, f := range fields {
		converted[i] = arrow.Field{Name: f.Name, Type: arrowType(f.Type), Nullable: true}
	}
	return converted
}

func arrowType(t types.Type) arrow.DataType {
	switch t.Kind {
	case types.KindBool:
		return arrow.FixedWidthTypes.Boolean
	case types.KindInt8:
		return arrow.PrimitiveTypes.Int8
	case types.KindInt16:
		return arrow.PrimitiveTypes.Int16
	case types.KindInt32:
		return arrow.PrimitiveTypes.Int32
	case types.KindInt64:
		return arrow.PrimitiveTypes.Int64
	case types.KindFloat32:
		return arrow.PrimitiveTypes.Float32
	case types.KindFloat64:
		return arrow.PrimitiveTypes.Float64
	case types.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.KindString:
		return arrow.BinaryTypes.String
	case types.KindBinary:
		return arrow.BinaryTypes.Binary
	case types.KindVariant:
		return variantType()
	case types.KindDate:
		return arrow.FixedWidthTypes.Date32
	case types.KindTimestamp:
		return &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"}
	case types.KindTimestampNTZ:
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case types.KindTime:
		return arrow.FixedWidthTypes.Time64ns
	case types.KindYearMonth:
		return arrow.FixedWidthTypes.MonthInterval
	case types.KindDayTime:
		return arrow.FixedWidthTypes.Duration_us
	case types.KindCalendar:
		return arrow.FixedWidthTypes.MonthDayNanoInterval
	case types.KindArray:
		return arrow.ListOfField(arrowFields(t.Fields)[0])
	case types.KindMap:
		return arrow.MapOf(arrowType(t.Fields[0].Type), arrowType(t.Fields[1].Type))
	case types.KindStruct:
		return arrow.StructOf(arrowFields(t.Fields)...)
	}
	return arrow.Null
}

// Fields returns the SQL types that hold the columns of an Arrow schema, with their metadata and IDs.
// All are nullable, as nothing holds an Arrow array to what its field says.
func Fields(schema *arrow.Schema) ([]types.Field, error) { return sqlFields(schema.Fields()) }

func sqlFields(fields []arrow.Field) ([]types.Field, error) {
	converted := make([]types.Field, len(fields))
	for i, f := range fields {
		var err error
		if converted[i], err = sqlField(f); err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
	}
	return converted, nil
}

func sqlField(f arrow.Field) (field types.Field, err error) {
	if field.Name = f.Name; f.HasMetadata() {
		field.Metadata, field.ID = sqlMetadata(f.Metadata.ToMap())
	}
	if isVariant(f) {
		field.Type, field.Metadata = types.Variant, field.Metadata.Without("ARROW:extension:name").Without("ARROW:extension:metadata")
		return field, nil
	}
	field.Type, err = sqlType(f.Type)
	return field, err
}

// The keys under which Arrow's libraries keep a Parquet field's ID, and Spark a field's whole metadata.
const (
	fieldIDKey       = "PARQUET:field_id"
	sparkMetadataKey = "SPARK::metadata::json"
)

func sqlMetadata(entries map[string]string) (types.Metadata, types.FieldID) {
	var id types.FieldID
	if number, err := strconv.ParseInt(entries[fieldIDKey], 10, 32); err == nil && number >= 0 {
		id = types.FieldID{Number: int32(number), Valid: true}
	}
	delete(entries, fieldIDKey)
	if text, ok := entries[sparkMetadataKey]; ok {
		return types.JSONMetadata([]byte(text)), id
	}
	return types.TextMetadata(entries), id
}

// uint64Digits is the precision of the decimal that holds any unsigned 64-bit integer.
const uint64Digits = 20

func sqlType(t arrow.DataType) (types.Type, error) {
	switch t := t.(type) {
	case arrow.ExtensionType:
		return sqlType(t.StorageType())
	case *arrow.DictionaryType:
		return sqlType(t.ValueType)
	case *arrow.RunEndEncodedType:
		return sqlType(t.Encoded())
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return types.TimestampNTZ, nil
		}
		return types.Timestamp, nil
	case arrow.DecimalType:
		precision, scale := int(t.GetPrecision()), int(t.GetScale())
		if 0 <= scale && scale <= precision && precision <= types.MaxPrecision {
			return types.Decimal(precision, scale), nil
		}
	case *arrow.StructType:
		fields, err := sqlFields(t.Fields())
		return types.Struct(fields...), err
	case *arrow.MapType:
		entry, err := sqlFields([]arrow.Field{t.KeyField(), t.ItemField()})
		if err != nil {
			return types.Null, err
		}
		return types.MapOf(entry[0], entry[1]), nil
	case arrow.ListLikeType:
		element, err := sqlField(t.ElemField())
		return types.ArrayOf(element), err
	}
	return plainSQLType(t)
}

func plainSQLType(t arrow.DataType) (types.Type, error) {
	switch t.ID() {
	case arrow.NULL:
		return types.Null, nil
	case arrow.BOOL:
		return types.Bool, nil
	case arrow.INT8:
		return types.Int8, nil
	case arrow.INT16, arrow.UINT8:
		return types.Int16, nil
	case arrow.INT32, arrow.UINT16:
		return types.Int32, nil
	case arrow.INT64, arrow.UINT32:
		return types.Int64, nil
	case arrow.UINT64:
		return types.Decimal(uint64Digits, 0), nil
	case arrow.FLOAT16, arrow.FLOAT32:
		return types.Float32, nil
	case arrow.FLOAT64:
		return types.Float64, nil
	case arrow.STRING, arrow.LARGE_STRING, arrow.STRING_VIEW:
		return types.String, nil
	case arrow.BINARY, arrow.LARGE_BINARY, arrow.BINARY_VIEW, arrow.FIXED_SIZE_BINARY:
		return types.Binary, nil
	case arrow.DATE32, arrow.DATE64:
		return types.Date, nil
	case arrow.TIME32, arrow.TIME64:
		return types.Time(types.MaxTimePrecision), nil
	case arrow.INTERVAL_MONTHS:
		return types.Interval(types.Year, types.Month), nil
	case arrow.DURATION:
		return types.Interval(types.Day, types.Second), nil
	case arrow.INTERVAL_DAY_TIME, arrow.INTERVAL_MONTH_DAY_NANO:
		return types.Calendar, nil
	}
	return types.Null, fmt.Errorf("the Arrow type %s is not supported", t)
}
