package parquet

import (
	"encoding/json"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// sparkSchemaKey is the property in which Spark keeps its own schema. Only there is an interval told from an integer,
// and only there do fields have metadata.
const sparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata"

// sparkType is a type in Spark's JSON: a name, or an object for a nested type.
type sparkType struct {
	name     string
	children []sparkType
	metadata types.Metadata // of the field that has the type
}

func (t *sparkType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.name)
	}
	var nested struct {
		Fields []struct {
			Type     sparkType
			Metadata json.RawMessage
		}
		ElementType, KeyType, ValueType *sparkType
	}
	if err := json.Unmarshal(data, &nested); err != nil {
		return err
	}
	for _, field := range nested.Fields {
		field.Type.metadata = types.JSONMetadata(field.Metadata)
		t.children = append(t.children, field.Type)
	}
	for _, child := range []*sparkType{nested.ElementType, nested.KeyType, nested.ValueType} {
		if child != nil {
			t.children = append(t.children, *child)
		}
	}
	return nil
}

// applySparkSchema gives fields the interval types, the precisions of times, the collations and the metadata in Spark's schema.
// As in Spark, one that cannot be parsed is ignored. Most have none, and are not worth parsing.
func applySparkSchema(fields []*node, text string) error {
	var root sparkType
	adds := strings.Contains(text, `"interval `) || strings.Contains(text, `"time(`) || strings.Contains(text, `"variant"`) || strings.Contains(text, `"metadata":{"`)
	if adds && json.Unmarshal([]byte(text), &root) == nil && len(root.children) == len(fields) {
		for i, field := range fields {
			root.children[i].applyTo(field)
		}
		if strings.Contains(text, collation.MetadataKey) {
			return applyCollations(fields)
		}
	}
	return nil
}

// applyCollations moves collations from the metadata of fields to their types.
func applyCollations(fields []*node) error {
	for _, n := range fields {
		if err := applyCollations(n.children); err != nil {
			return err
		}
		for i, child := range n.children[:min(len(n.children), len(n.Type.Fields))] {
			n.Type.Fields[i].Type, n.Type.Fields[i].Metadata = child.Type, child.Metadata
		}
		var err error
		if n.Field, err = collation.FromMetadata(n.Field); err != nil {
			return err
		}
	}
	return nil
}

func (t *sparkType) applyTo(n *node) {
	n.Metadata = t.metadata
	if t.name == "variant" && n.Type.Kind == types.KindStruct {
		n.Type = types.Variant
	}
	if n.Type.Kind == types.KindVariant {
		return
	}
	if len(t.children) != len(n.children) {
		return
	}
	for i, child := range n.children {
		t.children[i].applyTo(child)
		n.Type.Fields[i].Type, n.Type.Fields[i].Metadata = child.Type, child.Metadata
	}
	for digits := 0; n.Type.Kind == types.KindTime && digits < types.MaxTimePrecision; digits++ {
		if written := types.Time(digits); written.String() == t.name {
			n.Type = written
		}
	}
	if !strings.HasPrefix(t.name, "interval ") {
		return
	}
	for from := types.Year; from <= types.Second; from++ {
		for to := from; to <= types.Second; to++ {
			if interval := types.Interval(from, to); interval.String() == t.name && storesInterval(n.Type, interval) {
				n.Type = interval
			}
		}
	}
}

func storesInterval(stored, interval types.Type) bool {
	return stored.Kind == types.KindInt32 && interval.Kind == types.KindYearMonth ||
		stored.Kind == types.KindInt64 && interval.Kind == types.KindDayTime
}
