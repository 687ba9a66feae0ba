package iceberg_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/encode"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
)

// object is a JSON object or an Avro record, and row the values of a Parquet row or a struct.
type (
	object = map[string]any
	row    = []any
)

// builder writes a table. Snapshot n has the ID 100+n, the sequence number n, and the time n seconds.
type builder struct {
	t testing.TB
	// folder is where the files go, and location where the metadata says that they are.
	folder, location string
	metadata         object
	codec            []ocf.WriterOpt
	// editSchema, if it is set, changes the text of each Avro schema, and editRecord each record.
	editSchema func(string) string
	editRecord func(object)

	fields          []types.Field
	partitionFields []object
	manifests       []object
	sequence, files int
}

func newBuilder(t testing.TB, columns string, ids ...int32) *builder {
	b := &builder{t: t, folder: t.TempDir()}
	b.location = "file:" + b.folder
	b.metadata = object{"format-version": 2, "table-uuid": "one", "properties": object{}}
	b.setSchema(columns, ids...)
	b.setSpec()
	return b
}

// add appends to a list in the metadata, and returns the position.
func (b *builder) add(list string, item object) int {
	items, _ := b.metadata[list].([]object)
	b.metadata[list] = append(items, item)
	return len(items)
}

func (b *builder) last(list string) object {
	items := b.metadata[list].([]object)
	return items[len(items)-1]
}

// withIDs gives fields their IDs, each struct before its parts.
func withIDs(fields []types.Field, ids *[]int32) []types.Field {
	for i := range fields {
		if len(*ids) > 0 {
			fields[i].ID, *ids = types.FieldID{Number: (*ids)[0], Valid: true}, (*ids)[1:]
		}
		withIDs(fields[i].Type.Fields, ids)
	}
	return fields
}

func jsonFields(fields []types.Field) (list []object) {
	for _, f := range fields {
		names := map[string]string{"bigint": "long", "timestamp": "timestamptz", "timestamp_ntz": "timestamp"}
		member := object{"id": f.ID.Number, "name": f.Name, "required": false, "type": cmp.Or(names[f.Type.String()], f.Type.String())}
		if f.Type.Kind == types.KindStruct {
			member["type"] = object{"type": "struct", "fields": jsonFields(f.Type.Fields)}
		}
		list = append(list, member)
	}
	return list
}

func (b *builder) setSchema(columns string, ids ...int32) {
	b.fields = withIDs(sourcetest.Schema(b.t, columns), &ids)
	id := b.add("schemas", object{"type": "struct", "fields": jsonFields(b.fields)})
	b.last("schemas")["schema-id"], b.metadata["current-schema-id"] = id, id
}

// column returns one of the current schema's, to be changed.
func (b *builder) column(position int) object {
	return b.last("schemas")["fields"].([]object)[position]
}

type specField struct {
	transform string
	source    int
	avroType  any
}

func (b *builder) setSpec(fields ...specField) {
	list := []object{}
	b.partitionFields = []object{}
	for i, f := range fields {
		name := fmt.Sprint("p", i)
		list = append(list, object{"name": name, "transform": f.transform, "source-id": f.source, "field-id": 1000 + i})
		b.partitionFields = append(b.partitionFields, object{"name": name, "field-id": 1000 + i, "type": []any{"null", f.avroType}})
	}
	id := b.add("partition-specs", object{"fields": list})
	b.last("partition-specs")["spec-id"], b.metadata["default-spec-id"] = id, id
}

func (b *builder) write(name string, data []byte) (recorded string) {
	path := filepath.Join(b.folder, name)
	must(b.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(b.t, os.WriteFile(path, data, 0o600))
	return b.location + "/" + name
}

// pathOf returns where a file with a recorded name is.
func (b *builder) pathOf(recorded any) string {
	return b.folder + strings.TrimPrefix(recorded.(string), b.location)
}

func valueOf(v any) types.Value {
	switch v := v.(type) {
	case types.Value:
		return v
	case int:
		return types.IntValue(int64(v))
	case float64:
		return types.Value{Float: v}
	case string:
		return types.Value{Str: v}
	case row:
		var items []types.Value
		for _, item := range v {
			items = append(items, valueOf(item))
		}
		return types.Value{Items: items}
	}
	return types.NullValue
}

// entry is the data_file of a manifest's entry. The entry's own fields may be given here too.
type entry object

func (e entry) with(key string, value any) entry {
	e[key] = value
	return e
}

func (e entry) in(partition ...any) entry {
	values := object{}
	for i, value := range partition {
		values[fmt.Sprint("p", i)] = value
	}
	return e.with("partition", values)
}

func (b *builder) file(fields []types.Field, rows ...row) entry {
	batch := vector.NewBatch(types.Of(fields))
	for _, r := range rows {
		for i, v := range r {
			batch.Cols[i].AppendValue(valueOf(v))
		}
	}
	batch.Len = len(rows)
	schema, err := encode.NewSchema(fields, encode.Options{FieldIDs: true})
	must(b.t, err)
	var data bytes.Buffer
	file := schema.NewFile(&data, 16<<10, func(tasks int, work func(int) error) (err error) {
		for task := range tasks {
			err = errors.Join(err, work(task))
		}
		return err
	})
	must(b.t, batch.Each(vector.BatchRows, file.Write))
	_, err = file.Close()
	must(b.t, err)
	b.files++
	path := b.write(fmt.Sprintf("data/a=%%20 b/%d.parquet", b.files), data.Bytes())
	return entry{"file_path": path, "file_format": "PARQUET", "partition": object{}, "record_count": len(rows), "file_size_in_bytes": data.Len()}
}

func (b *builder) data(rows ...row) entry { return b.file(b.fields, rows...) }

// positions takes rows of a data file's entry and a position.
func (b *builder) positions(rows ...row) entry {
	for _, r := range rows {
		if file, ok := r[0].(entry); ok {
			r[0] = file["file_path"]
		}
	}
	fields := withIDs(sourcetest.Schema(b.t, "file_path string, pos bigint"), &[]int32{2147483546, 2147483545})
	return b.file(fields, rows...).with("content", 1)
}

// equal writes the whole of some columns, of which the leaves are compared.
func (b *builder) equal(columns string, ids []int32, rows ...row) entry {
	var leaves []int32
	var gather func([]types.Field)
	gather = func(fields []types.Field) {
		for _, f := range fields {
			if gather(f.Type.Fields); f.Type.Fields == nil {
				leaves = append(leaves, f.ID.Number)
			}
		}
	}
	fields := withIDs(sourcetest.Schema(b.t, columns), &ids)
	gather(fields)
	return b.file(fields, rows...).with("content", 2).with("equality_ids", leaves)
}

func (b *builder) avro(name, schema string, records []object) (recorded string, size int) {
	if b.editSchema != nil {
		schema = b.editSchema(schema)
	}
	var data bytes.Buffer
	properties := map[string][]byte{"partition-spec-id": fmt.Append(nil, b.metadata["default-spec-id"])}
	options := append(slices.Clip(b.codec), ocf.WithSchema(schema), ocf.WithMetadata(properties))
	w, err := ocf.NewWriter(&data, avro.MustParse(schema), options...)
	must(b.t, err)
	for _, record := range records {
		if b.editRecord != nil {
			b.editRecord(record)
		}
		must(b.t, w.Encode(record))
	}
	must(b.t, w.Close())
	b.files++
	return b.write(fmt.Sprintf("metadata/%s-%d.avro", name, b.files), data.Bytes()), data.Len()
}

func optional(id int, name, of string) string {
	return fmt.Sprintf(`{"field-id": %d, "name": %q, "type": ["null", %s], "default": null}`, id, name, of)
}

func metric(id int, name, of string) string {
	return optional(id, name, fmt.Sprintf(`{"type": "array", "logicalType": "map", "items":
		{"type": "record", "name": "k%d", "fields": [{"name": "key", "type": "int"}, {"name": "value", "type": %q}]}}`, id, of))
}

func (b *builder) manifestSchema() string {
	partition, err := json.Marshal(b.partitionFields)
	must(b.t, err)
	return `{"type": "record", "name": "manifest_entry", "fields": [{"field-id": 0, "name": "status", "type": "int"}, ` +
		optional(3, "sequence_number", `"long"`) + `, {"field-id": 2, "name": "data_file", "type": {"type": "record", "name": "r2", "fields": [
		{"field-id": 134, "name": "content", "type": "int", "default": 0}, {"field-id": 100, "name": "file_path", "type": "string"},
		{"field-id": 101, "name": "file_format", "type": "string"},
		{"field-id": 102, "name": "partition", "type": {"type": "record", "name": "r102", "fields": ` + string(partition) + `}},
		{"field-id": 103, "name": "record_count", "type": "long"}, {"field-id": 104, "name": "file_size_in_bytes", "type": "long"}, ` +
		strings.Join([]string{
			metric(109, "value_counts", "long"), metric(110, "null_value_counts", "long"), metric(137, "nan_value_counts", "long"),
			metric(125, "lower_bounds", "bytes"), metric(128, "upper_bounds", "bytes"), optional(131, "key_metadata", `"bytes"`),
			optional(135, "equality_ids", `{"type": "array", "items": "int"}`), optional(143, "referenced_data_file", `"string"`),
		}, ", ") + `]}}]}`
}

const listSchema = `{"type": "record", "name": "manifest_file", "fields": [{"field-id": 500, "name": "manifest_path", "type": "string"},
	{"field-id": 501, "name": "manifest_length", "type": "long"}, {"field-id": 502, "name": "partition_spec_id", "type": "int"},
	{"field-id": 517, "name": "content", "type": "int"}, {"field-id": 515, "name": "sequence_number", "type": "long"}]}`

// commit makes a snapshot that adds files under the current spec.
func (b *builder) commit(entries ...entry) {
	b.sequence++
	var records [2][]object
	for _, e := range entries {
		record, content := object{"status": cmp.Or(e["status"], 1), "sequence_number": e["sequence_number"], "data_file": object(e)}, 0
		if e["content"] != nil {
			content = 1
		}
		records[content] = append(records[content], record)
	}
	for content, some := range records {
		if len(some) > 0 {
			path, size := b.avro("manifest", b.manifestSchema(), some)
			b.manifests = append(b.manifests, object{
				"manifest_path": path, "manifest_length": size, "partition_spec_id": b.metadata["default-spec-id"], "content": content, "sequence_number": b.sequence,
			})
		}
	}
	list, _ := b.avro("snap", listSchema, b.manifests)
	b.add("snapshots", object{
		"snapshot-id": 100 + b.sequence, "parent-snapshot-id": b.metadata["current-snapshot-id"], "timestamp-ms": 1000 * b.sequence,
		"manifest-list": list, "schema-id": b.metadata["current-schema-id"], "summary": object{"operation": "append", "added-data-files": fmt.Sprint(len(records[0]))},
	})
	b.add("snapshot-log", object{"snapshot-id": 100 + b.sequence, "timestamp-ms": 1000 * b.sequence})
	b.metadata["current-snapshot-id"] = 100 + b.sequence
}

func (b *builder) text() []byte {
	b.metadata["location"] = b.location
	text, err := json.Marshal(b.metadata)
	must(b.t, err)
	return text
}

// save writes the table's only metadata file, and returns its folder.
func (b *builder) save() string {
	b.write("metadata/v1.metadata.json", b.text())
	return b.folder
}
