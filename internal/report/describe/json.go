package describe

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// jsonValue is JSON text.
type jsonValue = string

// jsonObject keeps its members in order.
type jsonObject []jsonMember

type jsonMember struct {
	key   string
	value jsonValue
}

func (o jsonObject) value() jsonValue {
	return "{" + strings.Join(each(o, func(m jsonMember) string { return jsonText(m.key) + ":" + m.value }), ",") + "}"
}

func jsonText(text string) jsonValue {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string cannot fail
	return strings.TrimSuffix(out.String(), "\n")
}

func jsonNumber(n int64) jsonValue { return strconv.FormatInt(n, 10) }

func jsonTexts(texts []string) jsonValue { return "[" + strings.Join(each(texts, jsonText), ",") + "]" }

func jsonEntries(entries []Entry) jsonValue {
	var o jsonObject
	for _, e := range entries {
		o = append(o, jsonMember{e.Key, jsonText(e.Value)})
	}
	return o.value()
}

// JSON is the text of DESCRIBE ... AS JSON, for one partition unless p is nil.
func (t Table) JSON(p *catalog.Partition) string {
	catalogName, database := "system", "session"
	if len(t.Name) == 2 {
		catalogName, database = catalog.SessionCatalog, t.Name[0]
	}
	o := jsonObject{
		{"table_name", jsonText(t.Name.Last())}, {"catalog_name", jsonText(catalogName)},
		{"namespace", jsonTexts([]string{database})}, {"schema_name", jsonText(database)}, {"columns", jsonFields(t.Columns)},
	}
	d := append(t.buckets(), t.storage(t.Location)...)
	if p != nil {
		d = t.partition(p)
	}
	if d = append(d, t.details()...); len(t.PartitionFields()) > 0 {
		d.names("Partition Columns", types.Names(t.PartitionFields()))
	}
	for _, line := range d {
		key := strings.ToLower(strings.ReplaceAll(line.label, " ", "_"))
		if !slices.ContainsFunc(o, func(m jsonMember) bool { return m.key == key }) {
			o = append(o, jsonMember{key, line.json})
		}
	}
	if t.View != nil && !t.Temporary {
		o = append(o, jsonMember{"view_creation_spark_configuration", jsonEntries(Entries(t.View.Settings.Capture().Values, t.settings))})
	}
	if t.collation() == "" {
		o = append(o, jsonMember{"collation", jsonText(types.UTF8Binary.String())})
	}
	return o.value()
}

func jsonFields(fields []types.Field) jsonValue {
	return "[" + strings.Join(each(fields, jsonField), ",") + "]"
}

func jsonField(f types.Field) jsonValue {
	o := jsonObject{{"name", jsonText(f.Name)}, {"type", jsonType(f.Type)}, {"nullable", strconv.FormatBool(!f.NotNull)}}
	if comment, ok := f.Metadata.Text(types.CommentKey); ok {
		o = append(o, jsonMember{"comment", jsonText(comment)})
	}
	if value, ok := f.Metadata.Text(types.CurrentDefaultKey); ok {
		o = append(o, jsonMember{"default", jsonText(value)})
	}
	return o.value()
}

func jsonType(t types.Type) jsonValue {
	named := func(name string, rest ...jsonMember) jsonValue {
		return append(jsonObject{{"name", jsonText(name)}}, rest...).value()
	}
	switch t.Kind {
	case types.KindString:
		return named("string", jsonMember{"collation", jsonText(t.Collation.String())})
	case types.KindTimestamp:
		return named("timestamp_ltz")
	case types.KindDecimal:
		return named("decimal", jsonMember{"precision", strconv.Itoa(t.Precision)}, jsonMember{"scale", strconv.Itoa(t.Scale)})
	case types.KindYearMonth, types.KindDayTime:
		return named("interval", jsonMember{"start_unit", jsonText(strings.ToLower(t.From.String()))}, jsonMember{"end_unit", jsonText(strings.ToLower(t.To.String()))})
	case types.KindArray:
		return named("array", jsonMember{"element_type", jsonType(t.Fields[0].Type)}, jsonMember{"element_nullable", strconv.FormatBool(!t.Fields[0].NotNull)})
	case types.KindMap:
		return named("map", jsonMember{"key_type", jsonType(t.Fields[0].Type)}, jsonMember{"value_type", jsonType(t.Fields[1].Type)},
			jsonMember{"value_nullable", strconv.FormatBool(!t.Fields[1].NotNull)})
	case types.KindStruct:
		return named("struct", jsonMember{"fields", jsonFields(t.Fields)})
	}
	return named(t.String())
}
