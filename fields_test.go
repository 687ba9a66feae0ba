package tenon_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/parquet-go/parquet-go"

	"github.com/tenon-sql/tenon"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// described lists the ID and metadata of each field, with those of its parts in <>.
func described(fields []types.Field) string {
	var list []string
	for _, f := range fields {
		text := f.Name
		if f.ID.Valid {
			text += fmt.Sprint("#", f.ID.Number)
		}
		if text += string(f.Metadata); f.Type.Fields != nil {
			text += "<" + described(f.Type.Fields) + ">"
		}
		list = append(list, text)
	}
	return strings.Join(list, " ")
}

func expectFields(t *testing.T, format string, file []byte, items, want string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t."+format)
	must(t, os.WriteFile(path, file, 0o600))
	for st := range (mode{}).open(t).Statements("SELECT " + items + " FROM " + format + ".`" + path + "`") {
		result, err := st.Run(t.Context())
		must(t, err)
		if got := described(result.Fields); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestParquetFieldsKeepTheirIDsAndMetadata(t *testing.T) {
	number := parquet.Int(32)
	schema := parquet.NewSchema("t", parquet.Group{
		"k": parquet.FieldID(number, 1),
		"l": parquet.FieldID(parquet.List(parquet.FieldID(number, 3)), 2),
		"s": parquet.Group{"a": parquet.FieldID(number, 4)},
	})
	const spark = `{"type":"struct","fields":[{"name":"k","type":"integer","metadata":{"comment":"key","n":[1]}},
		{"name":"l","type":{"type":"array","elementType":"integer"},"metadata":{}},
		{"name":"s","type":{"type":"struct","fields":[{"name":"a","type":"integer","metadata":{"unit":"m"}}]},"metadata":{}}]}`
	var file bytes.Buffer
	must(t, parquet.NewWriter(&file, schema, parquet.KeyValueMetadata("org.apache.spark.sql.parquet.row.metadata", spark)).Close())
	expectFields(t, "parquet", file.Bytes(), "*, k AS j, k + 1 AS next, s.a",
		`k#1{"comment":"key","n":[1]} l#2<element#3> s<a#4{"unit":"m"}> j#1{"comment":"key","n":[1]} next a#4{"unit":"m"}`)
}

func TestArrowFieldsKeepTheirIDsAndMetadata(t *testing.T) {
	field := func(name string, entries map[string]string) arrow.Field {
		return arrow.Field{Name: name, Type: arrow.PrimitiveTypes.Int32, Metadata: arrow.MetadataFrom(entries)}
	}
	schema := arrow.NewSchema([]arrow.Field{
		field("k", map[string]string{"PARQUET:field_id": "0", "unit": "m"}),
		field("j", map[string]string{"SPARK::metadata::json": `{"n": 1}`}),
		{Name: "l", Type: arrow.ListOfField(field("item", map[string]string{"PARQUET:field_id": "7"}))},
	}, nil)
	var file bytes.Buffer
	must(t, ipc.NewWriter(&file, ipc.WithSchema(schema)).Close())
	expectFields(t, "arrow", file.Bytes(), "*", `k#0{"unit":"m"} j{"n":1} l<element#7>`)
}

func TestArrowSchemasStayNullable(t *testing.T) {
	records, err := open(t, tenon.Options{}).Query(t.Context(), "SELECT array(1), 1 / 1")
	must(t, err)
	defer records.Release()
	if tenon.Nullable(records, 0) || !tenon.Nullable(records, 1) {
		t.Error("want the first column NOT NULL, and the second nullable")
	}
	if first := records.Schema().Field(0); !first.Nullable || !first.Type.(*arrow.ListType).ElemField().Nullable {
		t.Errorf("the Arrow field is %s", first)
	}
}
