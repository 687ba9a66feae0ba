package iceberg

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"sync"

	"github.com/twmb/avro"
)

// keptSchemas is the most Avro schemas that the process keeps parsed. A table has one for each partition spec, and one more.
const keptSchemas = 64

// avroSchema decodes the records of a manifest list or a manifest. Its fields have the names that the records' tags use,
// whatever the writer called them, and its partition values come as they are stored.
type avroSchema struct {
	*avro.Schema
	// has lists the IDs of the fields that are read, of those that the schema has.
	has       []int32
	partition []avroPartitionField
}

type avroPartitionField struct {
	// id is negative if the writer gave none.
	id          int32
	logicalType string
}

// avroField is one that is read.
type avroField struct {
	id   int32
	name string
}

const partitionFieldID = 102

var avroFields = [...]avroField{
	{500, "manifest_path"}, {501, "manifest_length"}, {502, "partition_spec_id"}, {515, "sequence_number"}, {519, "key_metadata"},
	{0, "status"}, {3, "sequence_number"}, {2, "data_file"},
	{134, "content"}, {100, "file_path"}, {101, "file_format"}, {partitionFieldID, "partition"}, {103, "record_count"},
	{104, "file_size_in_bytes"}, {110, "null_value_counts"}, {137, "nan_value_counts"}, {125, "lower_bounds"}, {128, "upper_bounds"},
	{131, "key_metadata"}, {135, "equality_ids"}, {143, "referenced_data_file"},
}

var avroSchemas struct {
	sync.Mutex
	byText map[string]*avroSchema
}

func avroSchemaOf(text string) (*avroSchema, error) {
	avroSchemas.Lock()
	defer avroSchemas.Unlock()
	if schema := avroSchemas.byText[text]; schema != nil {
		return schema, nil
	}
	schema, err := parseAvroSchema(text)
	if err != nil {
		return nil, err
	}
	if avroSchemas.byText == nil || len(avroSchemas.byText) == keptSchemas {
		avroSchemas.byText = map[string]*avroSchema{}
	}
	avroSchemas.byText[text] = schema
	return schema, nil
}

func parseAvroSchema(text string) (_ *avroSchema, err error) {
	s := &avroSchema{}
	// Some writers put a column's name in a partition field's as it is.
	if s.Schema, err = avro.Parse(text, avro.WithLaxNames(nil)); err != nil {
		return nil, err
	}
	if root := s.Root(); s.adapt(root) {
		s.Schema, err = root.Schema(avro.WithLaxNames(nil))
	}
	return s, err
}

// adapt reports whether it changed a record.
func (s *avroSchema) adapt(record *avro.SchemaNode) (changed bool) {
	for i := range record.Fields {
		f := &record.Fields[i]
		id := avroFieldID(f)
		at := slices.IndexFunc(avroFields[:], func(known avroField) bool { return known.id == id || id < 0 && known.name == f.Name })
		if at < 0 {
			continue
		}
		known := avroFields[at]
		changed, f.Name, s.has = changed || f.Name != known.name, known.name, append(s.has, known.id)
		if known.id == partitionFieldID {
			changed = s.adaptPartition(&f.Type) || changed
		} else {
			changed = s.adapt(&f.Type) || changed
		}
	}
	return changed
}

func (s *avroSchema) adaptPartition(record *avro.SchemaNode) (changed bool) {
	logicalTypes := map[string]string{} // of named types, which a later field may refer to
	for i := range record.Fields {
		value := &record.Fields[i].Type
		if at := slices.IndexFunc(value.Branches, func(b avro.SchemaNode) bool { return b.Type != "null" }); at >= 0 {
			value = &value.Branches[at]
		}
		logicalType := cmp.Or(value.LogicalType, logicalTypes[path.Ext("."+value.Type)])
		if value.Name != "" {
			logicalTypes[path.Ext("."+value.Name)] = logicalType
		}
		s.partition = append(s.partition, avroPartitionField{avroFieldID(&record.Fields[i]), logicalType})
		changed = changed || value.LogicalType != ""
		value.LogicalType, value.Precision, value.Scale, value.Props = "", 0, 0, nil
	}
	return changed
}

func avroFieldID(f *avro.SchemaField) int32 {
	id, err := strconv.ParseInt(fmt.Sprint(f.Props["field-id"]), 10, 32)
	if err != nil {
		return -1
	}
	return int32(id)
}

// require returns an error unless the records have some fields, which would otherwise read as zero.
func (s *avroSchema) require(ids ...int32) error {
	for _, known := range avroFields {
		if slices.Contains(ids, known.id) && !slices.Contains(s.has, known.id) {
			return fmt.Errorf("its records lack the field %s", known.name)
		}
	}
	return nil
}
