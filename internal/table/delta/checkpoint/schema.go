package checkpoint

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func field(name string, t types.Type) types.Field { return types.Field{Name: name, Type: t} }

func group(name string, fields ...types.Field) types.Field {
	return field(name, types.Struct(fields...))
}

// addColumn is the position of the column of adds.
const addColumn = 0

// schema has a column for each kind of action, under its name in JSON.
func (f Form) schema() []types.Field {
	text, number, flag := types.String, types.Int64, types.Bool
	texts, pairs := types.Array(text), types.Map(text, text)
	vector := group("deletionVector",
		field("storageType", text), field("pathOrInlineDv", text), field("offset", types.Int32), field("sizeInBytes", types.Int32), field("cardinality", number))
	rowTracking := []types.Field{field("baseRowId", number), field("defaultRowCommitVersion", number)}
	add := slices.Concat([]types.Field{
		field("path", text), field("partitionValues", pairs), field("size", number), field("modificationTime", number), field("dataChange", flag),
		field("tags", pairs), vector,
	}, rowTracking)
	if f.StatsAsJSON {
		add = append(add, field("stats", text))
	}
	if len(f.Stats) > 0 {
		add = append(add, group("stats_parsed", f.Stats...))
	}
	if len(f.Partitions) > 0 {
		add = append(add, group("partitionValues_parsed", f.Partitions...))
	}
	columns := []types.Field{
		addColumn: group("add", add...),
		group("remove", slices.Concat([]types.Field{
			field("path", text), field("deletionTimestamp", number), field("dataChange", flag), field("extendedFileMetadata", flag),
			field("partitionValues", pairs), field("size", number), vector,
		}, rowTracking)...),
		group("metaData", field("id", text), field("name", text), field("description", text), group("format", field("provider", text), field("options", pairs)),
			field("schemaString", text), field("partitionColumns", texts), field("configuration", pairs), field("createdTime", number)),
		group("protocol", field("minReaderVersion", types.Int32), field("minWriterVersion", types.Int32), field("readerFeatures", texts), field("writerFeatures", texts)),
		group("txn", field("appId", text), field("version", number), field("lastUpdated", number)),
		group("domainMetadata", field("domain", text), field("configuration", text), field("removed", flag)),
	}
	if f.V2 {
		columns = append(columns, group("checkpointMetadata", field("version", number), field("tags", pairs)),
			group("sidecar", field("path", text), field("sizeInBytes", number), field("modificationTime", number), field("tags", pairs)))
	}
	return columns
}
