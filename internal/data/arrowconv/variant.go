package arrowconv

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// variantMark is the key by which Spark tells the struct of a variant from others.
const variantMark = "variant"

func variantType() arrow.DataType {
	return arrow.StructOf(
		arrow.Field{Name: variant.ValueField, Type: arrow.BinaryTypes.Binary},
		arrow.Field{Name: variant.MetadataField, Type: arrow.BinaryTypes.Binary, Metadata: arrow.NewMetadata([]string{variantMark}, []string{"true"})})
}

// isVariant reports whether a field has Spark's mark, or the name of Arrow's extension.
func isVariant(f arrow.Field) bool {
	name, _ := f.Metadata.GetValue("ARROW:extension:name")
	if extension, ok := f.Type.(arrow.ExtensionType); ok {
		name, f.Type = extension.ExtensionName(), extension.StorageType()
	}
	parts, ok := f.Type.(*arrow.StructType)
	if !ok {
		return false
	}
	metadata, _ := parts.FieldByName(variant.MetadataField)
	mark, _ := metadata.Metadata.GetValue(variantMark)
	return mark == "true" || name == "arrow.parquet.variant" || name == "parquet.variant"
}

func exportVariants(t *arrow.StructType, v *vector.Vector) ([]arrow.ArrayData, error) {
	parts := []*vector.Vector{vector.New(types.Binary), vector.New(types.Binary)}
	for row := range v.Len {
		var metadata, value string
		if !v.IsNull(row) {
			metadata, value = variant.Split(v.StringAt(row))
		}
		parts[0].AppendValue(types.Value{Str: value})
		parts[1].AppendValue(types.Value{Str: metadata})
	}
	return exportFields(t, parts)
}

func fillVariants(v *vector.Vector, a *array.Struct) error {
	t, err := sqlType(a.DataType())
	if err != nil {
		return err
	}
	joiner, err := variant.NewJoiner(t)
	if err != nil {
		return err
	}
	stored := vector.New(t)
	if err := Fill(stored, a); err != nil {
		return err
	}
	return joiner.Join(v, stored)
}
