package txlog

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// checkpointSchema has only the columns that a load needs.
func checkpointSchema(whole bool) []types.Field {
	of := func(t types.Type, names ...string) (fields []types.Field) {
		for _, name := range names {
			fields = append(fields, types.Field{Name: name, Type: t})
		}
		return fields
	}
	group := func(name string, members ...[]types.Field) []types.Field {
		return of(types.Struct(slices.Concat(members...)...), name)
	}
	texts, names := types.Map(types.String, types.String), types.Array(types.String)
	file := slices.Concat(of(types.String, "path"), of(texts, "partitionValues", "tags"), of(types.Int64, "size", "baseRowId", "defaultRowCommitVersion"),
		group("deletionVector", of(types.String, "storageType", "pathOrInlineDv"), of(types.Int32, "offset", "sizeInBytes"), of(types.Int64, "cardinality")))
	schema := slices.Concat(
		group("add", file, of(types.Int64, "modificationTime"), of(types.String, "stats", "clusteringProvider")),
		group("protocol", of(types.Int64, "minReaderVersion", "minWriterVersion"), of(names, "readerFeatures", "writerFeatures")),
		group("metaData", of(types.String, "id", "name", "description", "schemaString"), of(names, "partitionColumns"), of(texts, "configuration"),
			of(types.Int64, "createdTime"), group("format", of(types.String, "provider"), of(texts, "options"))),
		group("sidecar", of(types.String, "path")))
	if !whole {
		return schema
	}
	return slices.Concat(schema,
		group("remove", file, of(types.Int64, "deletionTimestamp"), of(types.Bool, "extendedFileMetadata")),
		group("txn", of(types.String, "appId"), of(types.Int64, "version", "lastUpdated")),
		group("domainMetadata", of(types.String, "domain", "configuration"), of(types.Bool, "removed")))
}

// cell is one value in a checkpoint. What its methods return outlasts the batch, and is zero for NULL.
type cell struct {
	// of is nil for a field that the schema lacks.
	of  *vector.Vector
	row int
}

func (c cell) isNull() bool { return c.of == nil || c.of.IsNull(c.row) }

func (c cell) field(name string) cell {
	if !c.isNull() {
		for i := range c.of.Type.Fields {
			if c.of.Type.Fields[i].Name == name {
				return cell{c.of.Children[i], c.row}
			}
		}
	}
	return cell{}
}

func (c cell) text() string {
	if c.isNull() {
		return ""
	}
	return strings.Clone(c.of.StringAt(c.row))
}

func (c cell) integer() int64 {
	if c.isNull() {
		return 0
	}
	return c.of.Ints[c.row]
}

func (c cell) optional() *int64 {
	if c.isNull() {
		return nil
	}
	return new(c.integer())
}

func (c cell) names() []string {
	if c.isNull() {
		return nil
	}
	names, span := []string{}, c.of.Span(c.row)
	for i := span.From; i < span.To; i++ {
		names = append(names, cell{c.of.Children[0], int(i)}.text())
	}
	return names
}

// texts is nil for an empty map too.
func (c cell) texts() map[string]string {
	if c.isNull() || c.of.Span(c.row).From == c.of.Span(c.row).To {
		return nil
	}
	texts, span := map[string]string{}, c.of.Span(c.row)
	for i := int(span.From); i < int(span.To); i++ {
		texts[cell{c.of.Children[0], i}.text()] = cell{c.of.Children[1], i}.text()
	}
	return texts
}

// action leaves dataChange false, as it is throughout a checkpoint.
func (c cell) action() (a Action) {
	if f := c.field("add"); !f.isNull() {
		a.Add = &Add{
			Path: f.field("path").text(), PartitionValues: f.field("partitionValues").texts(), Size: f.field("size").integer(),
			ModificationTime: f.field("modificationTime").integer(), Stats: f.field("stats").text(), Tags: f.field("tags").texts(),
			DeletionVector: f.field("deletionVector").deletionVector(), BaseRowID: f.field("baseRowId").optional(),
			DefaultRowCommitVersion: f.field("defaultRowCommitVersion").optional(), ClusteringProvider: f.field("clusteringProvider").text(),
		}
	}
	if f := c.field("remove"); !f.isNull() {
		a.Remove = &Remove{
			Path: f.field("path").text(), DeletionTimestamp: f.field("deletionTimestamp").optional(),
			ExtendedFileMetadata: f.field("extendedFileMetadata").integer() != 0, PartitionValues: f.field("partitionValues").texts(),
			Size: f.field("size").optional(), Tags: f.field("tags").texts(), DeletionVector: f.field("deletionVector").deletionVector(),
			BaseRowID: f.field("baseRowId").optional(), DefaultRowCommitVersion: f.field("defaultRowCommitVersion").optional(),
		}
	}
	if f := c.field("protocol"); !f.isNull() {
		a.Protocol = &Protocol{
			MinReaderVersion: int(f.field("minReaderVersion").integer()), MinWriterVersion: int(f.field("minWriterVersion").integer()),
			ReaderFeatures: f.field("readerFeatures").names(), WriterFeatures: f.field("writerFeatures").names(),
		}
	}
	if f := c.field("metaData"); !f.isNull() {
		a.Metadata = &Metadata{
			ID: f.field("id").text(), Name: f.field("name").text(), Description: f.field("description").text(),
			Format:       Format{f.field("format").field("provider").text(), f.field("format").field("options").texts()},
			SchemaString: f.field("schemaString").text(), PartitionColumns: f.field("partitionColumns").names(),
			Configuration: f.field("configuration").texts(), CreatedTime: f.field("createdTime").optional(),
		}
	}
	if f := c.field("txn"); !f.isNull() {
		a.Txn = &Txn{f.field("appId").text(), f.field("version").integer(), f.field("lastUpdated").optional()}
	}
	if f := c.field("domainMetadata"); !f.isNull() {
		a.DomainMetadata = &DomainMetadata{f.field("domain").text(), f.field("configuration").text(), f.field("removed").integer() != 0}
	}
	if f := c.field("sidecar"); !f.isNull() {
		a.Sidecar = &Sidecar{Path: f.field("path").text()}
	}
	return a
}

// deletionVector allows for writers that store a struct of empty fields where there is none.
func (c cell) deletionVector() *DeletionVector {
	storageType := c.field("storageType").text()
	if storageType == "" && c.field("cardinality").integer() == 0 {
		return nil
	}
	v := &DeletionVector{
		StorageType: storageType, PathOrInlineDV: c.field("pathOrInlineDv").text(),
		SizeInBytes: int32(c.field("sizeInBytes").integer()), Cardinality: c.field("cardinality").integer(),
	}
	if offset := c.field("offset"); !offset.isNull() {
		v.Offset = new(int32(offset.integer()))
	}
	return v
}
