package delta_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func TestReadPartitionValues(t *testing.T) {
	for _, c := range []struct{ deltaType, text, equal string }{
		{"string", "a/b=%20 é", "'a/b=%20 é'"}, {"string", "null", "'null'"}, {"binary", "\x01é", "x'01c3a9'"}, {"boolean", "true", "true"},
		{"byte", "-128", "-128"}, {"short", "32767", "32767"}, {"integer", "7", "7"}, {"long", "-9223372036854775808", "-9223372036854775808"},
		{"float", "0.1", "0.1F"}, {"double", "1.0E-5", "1e-5"}, {"double", "NaN", "double('NaN')"}, {"float", "-inf", "float('-Infinity')"},
		{"decimal(5,2)", "-1.5", "-1.50"}, {"decimal(38,10)", "1E-10", "0.0000000001"}, {"decimal(25,0)", "1234567890123456789012345", "1234567890123456789012345"},
		{"date", "0001-02-03", "DATE '0001-02-03'"},
		{"timestamp", "2024-01-02 03:04:05.000006", "TIMESTAMP '2024-01-02 03:04:05.000006+09:00'"},
		{"timestamp", "2024-01-02T03:04:05.000006Z", "TIMESTAMP '2024-01-02 03:04:05.000006Z'"},
		{"timestamp_ntz", "1969-12-31 23:59:59.5", "TIMESTAMP_NTZ '1969-12-31 23:59:59.5'"},
	} {
		h := newHandmade(t)
		h.commit(0, h.protocol("timestampNtz"), h.metadata("p "+c.deltaType+"; k integer", "p"), h.key(0, `"partitionValues":{"p":`+h.json(c.text)+`}`),
			h.key(1, `"partitionValues":{"p":null}`), h.key(2, `"partitionValues":{"p":""}`), h.key(3, `"partitionValues":{"P":`+h.json(c.text)+`}`))
		h.gives("SET TIME ZONE 'Asia/Tokyo'; SELECT k FROM $t WHERE p = "+c.equal, "0 3")
		h.gives("SELECT * FROM $t WHERE p IS NULL", "NULL,1 NULL,2")
	}
}

func TestReadMappedColumns(t *testing.T) {
	type point struct {
		X int32 `parquet:"y,id(4)"`
		Y int32 `parquet:"x,id(5)"`
	}
	type row struct {
		A      int32   `parquet:"b,id(1)"`
		B      int32   `parquet:"a,id(2)"`
		Points []point `parquet:"points,list,id(3)"`
	}
	mapped := func(field string, id int, physical string) string {
		return fmt.Sprintf(`%s {"delta.columnMapping.id":%d,"delta.columnMapping.physicalName":%q}`, field, id, physical)
	}
	for mode, want := range map[string]string{"id": `1,[{"east":3}],NULL,7`, "name": `2,[{"east":4}],NULL,7`} {
		h := newHandmade(t)
		var file bytes.Buffer
		h.must(parquet.Write(&file, []row{{1, 2, []point{{3, 4}}}}))
		h.put("f", file.Bytes())
		points := `{"type":"array","containsNull":true,"elementType":` + h.structOf(mapped("east integer", 4, "x")) + "}"
		fields := []string{mapped("first integer", 1, "a"), mapped("places "+points, 3, "points"), mapped("b integer", 9, "added"), mapped("p integer", 6, "col.6")}
		h.commit(0, `{"protocol":{"minReaderVersion":2,"minWriterVersion":5}}`, h.metadata(strings.Join(fields, "; "), "delta.columnMapping.mode="+mode, "p"),
			h.add("f", `"partitionValues":{"col.6":"7","p":"8"}`, `"stats":`+h.json(`{"minValues":{"first":50,"a":1},"maxValues":{"first":50,"a":2}}`)))
		h.gives("SELECT * FROM $t WHERE first < 3", want)
		s, err := h.open()
		h.must(err)
		if schema := fmt.Sprint(h.json(s.Schema()), h.json(s.Definition().Columns)); strings.Contains(schema, "delta.") || strings.Contains(schema, `"Valid":true`) {
			t.Errorf("the mapping shows in %s", schema)
		}
		if h.commit(1, h.key(0)); mode == "id" {
			h.refuses("SELECT sum(first) FROM $t", "k0", "by their IDs")
		}
		h.commit(2, h.protocol())
		h.refuses("SELECT first FROM $t", "DELTA_FEATURES_PROTOCOL_METADATA_MISMATCH", "lacks the feature columnMapping")
	}
}

func TestReadWidenedColumns(t *testing.T) {
	for _, c := range []struct{ from, to, stored, stat, wide string }{
		{"byte", "short", "-7Y", "-7", "-7S"}, {"short", "integer", "-7S", "-7", "-7"}, {"integer", "long", "-7", "-7", "-7L"},
		{"byte", "double", "-7Y", "-7", "-7D"}, {"integer", "double", "2147483647", "2147483647", "2147483647D"},
		{"float", "double", "0.1F", "0.1", "double(0.1F)"}, {"float", "double", "0.7F", "0.7", "double(0.7F)"},
		{"date", "timestamp_ntz", "DATE '2024-02-29'", `"2024-02-29"`, "TIMESTAMP_NTZ '2024-02-29 00:00:00'"},
		{"decimal(3,2)", "decimal(38,30)", "-1.25", "-1.25", "CAST(-1.25 AS decimal(38,30))"},
		{"short", "decimal(12,2)", "-7S", "-7", "CAST(-7 AS decimal(12,2))"},
		{"long", "decimal(21,1)", "9223372036854775806L", "9223372036854775806", "CAST(9223372036854775806L AS decimal(21,1))"},
	} {
		h := newHandmade(t)
		h.parquet("f", fmt.Sprintf("SELECT v, named_struct('f', v) AS s, array(v) AS a, map(v, v) AS m FROM (SELECT %s AS v)", c.stored))
		change := fmt.Sprintf(`{"delta.typeChanges":[{"fromType":%q,"toType":%q}]}`, c.from, c.to)
		fields := fmt.Sprintf(`v %[1]s %[2]s; s %[3]s; a {"type":"array","elementType":%[1]q}; m {"type":"map","keyType":%[1]q,"valueType":%[1]q}`,
			c.to, change, h.structOf("f "+c.to+" "+change))
		h.commit(0, h.protocol("typeWidening", "timestampNtz"), h.metadata(fields),
			h.add("f", `"stats":`+h.json(fmt.Sprintf(`{"minValues":{"v":%[1]s},"maxValues":{"v":%[1]s}}`, c.stat))))
		h.gives(fmt.Sprintf("SELECT typeof(v) = typeof(%[1]s), s.f = v, a[0] = v, m[v] = v FROM $t WHERE v = %[1]s", c.wide), "true,true,true,true")
	}
}

func TestReadDefinition(t *testing.T) {
	h := newHandmade(t)
	invariant := h.json(`{"expression":{"expression":"s.n>0"}}`)
	fields := `code string {"__CHAR_VARCHAR_TYPE_STRING":"char(3)","comment":"short"}; s ` + h.structOf(`n long {"delta.invariants":`+invariant+`}`) + "; day date"
	metadata := h.metadata(fields, "DAY", "delta.constraints.known=code IS NOT NULL", "owner=sales")
	h.commit(0, h.protocol(), strings.NewReplacer(`"id"`+":", `"description":"orders","id":`, `\"date\",\"nullable\":true`, `\"date\",\"nullable\":false`).Replace(metadata))
	s, err := h.open()
	h.must(err)
	d := s.Definition()
	got := fmt.Sprint(types.Struct(d.Columns...), d.Columns[0].Metadata, d.Columns[2].NotNull, d.PartitionBy, d.Checks, d.Comment, d.Properties)
	want := `struct<code:char(3),s:struct<n:bigint>,day:date>{"comment":"short"}true [day] [{known code IS NOT NULL} {EXPRESSION(s.n>0) s.n>0}]ordersmap[owner:sales]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
