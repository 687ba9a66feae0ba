package tenon_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/apache/arrow-go/v18/parquet/variant"
	"github.com/parquet-go/parquet-go"

	"github.com/tenon-sql/tenon"
)

func TestVariantsOfArrowGoAreRead(t *testing.T) {
	documents := []string{`"s"`, `[1,{"a":2}]`, `null`, `{"a":"x","l":3}`, `{"a":1,"b":{"y":null,"z":true},"l":["p",4,null]}`, `{}`}
	want := "(null) " + strings.Join(documents, " ")
	for name, variants := range map[string]*extensions.VariantType{
		"whole":  extensions.NewDefaultVariantType(),
		"string": extensions.NewShreddedVariantType(arrow.BinaryTypes.String),
		"object": extensions.NewShreddedVariantType(arrow.StructOf(
			arrow.Field{Name: "a", Type: arrow.PrimitiveTypes.Int64}, arrow.Field{Name: "l", Type: arrow.ListOf(arrow.BinaryTypes.String)})),
	} {
		t.Run(name, func(t *testing.T) {
			column := extensions.NewVariantBuilder(memory.DefaultAllocator, variants)
			for _, document := range documents {
				value, err := variant.ParseJSON(document, false)
				must(t, err)
				column.Append(value)
			}
			column.AppendNull()
			schema := arrow.NewSchema([]arrow.Field{{Name: "v", Type: variants, Nullable: true}}, nil)
			batches := []arrow.RecordBatch{array.NewRecordBatch(schema, []arrow.Array{column.NewArray()}, int64(len(documents)+1))}
			var file bytes.Buffer
			must(t, pqarrow.WriteTable(array.NewTableFromRecords(schema, batches), &file, 4, nil, pqarrow.DefaultWriterProps()))
			path := filepath.Join(t.TempDir(), "v.parquet")
			must(t, os.WriteFile(path, file.Bytes(), 0o600))
			records, err := array.NewRecordReader(schema, batches)
			must(t, err)

			engine := open(t, tenon.Options{})
			must(t, engine.AddRecords(t.Context(), "records", records))
			expect(t, engine, want, "SELECT to_json(v) FROM records ORDER BY 1")
			expect(t, engine, want, "SELECT to_json(v) FROM parquet.`"+path+"` ORDER BY 1")
		})
	}
}

func TestVariantsOfParquetGoAreRead(t *testing.T) {
	type row struct {
		V any `parquet:"v,variant"`
	}
	shredded, err := parquet.ShreddedVariant(parquet.Group{"a": parquet.Int(64), "l": parquet.List(parquet.String())})
	must(t, err)
	for _, node := range []parquet.Node{parquet.Variant(), shredded} {
		path := filepath.Join(t.TempDir(), "v.parquet")
		rows := []row{{"s"}, {map[string]any{"a": "x"}}, {map[string]any{"a": int64(1), "b": 1.5, "l": []any{"p", true}}}}
		must(t, parquet.WriteFile(path, rows, parquet.NewSchema("row", parquet.Group{"v": node})))
		expect(t, open(t, tenon.Options{}), `"s" {"a":"x"} {"a":1,"b":1.5,"l":["p",true]}`, "SELECT to_json(v) FROM parquet.`"+path+"` ORDER BY 1")
	}
}
