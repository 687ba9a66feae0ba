package delta

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// ShownProperties returns all that SHOW TBLPROPERTIES lists, which has the constraints and the protocol too.
func (s *Snapshot) ShownProperties() map[string]string {
	properties := policy.AsProperties(s.state.Protocol)
	maps.Copy(properties, s.state.Metadata.Configuration)
	return properties
}

// Detail returns the columns and the one row of DESCRIBE DETAIL. The name is that in a catalog, or empty.
func (s *Snapshot) Detail(ctx context.Context, name, location string) (fields []types.Field, row []types.Value, err error) {
	events, err := s.log.History(ctx, s.state, 1)
	if err != nil {
		return nil, nil, err
	}
	modified := types.NullValue
	if len(events) > 0 {
		modified = types.IntValue(events[0].Time.UnixMicro())
	}
	clustering, err := s.clusteringColumns(ctx)
	add := func(name string, t types.Type, value types.Value) {
		fields, row = append(fields, types.Field{Name: name, Type: t}), append(row, value)
	}
	metadata, protocol, names := &s.state.Metadata, s.state.Protocol, types.Array(types.String)
	add("format", types.String, textOrNull("delta"))
	add("id", types.String, textOrNull(metadata.ID))
	add("name", types.String, textOrNull(cmp.Or(name, metadata.Name)))
	add("description", types.String, textOrNull(metadata.Description))
	add("location", types.String, textOrNull(location))
	add("createdAt", types.Timestamp, valueOrNull(metadata.CreatedTime, func(millis int64) types.Value { return types.IntValue(millis * 1000) }))
	add("lastModified", types.Timestamp, modified)
	add("partitionColumns", names, textsAsArray(metadata.PartitionColumns))
	add("clusteringColumns", names, textsAsArray(clustering))
	add("numFiles", types.Int64, types.IntValue(int64(len(s.state.Files))))
	add("sizeInBytes", types.Int64, types.IntValue(s.Bytes()))
	add("properties", types.Map(types.String, types.String), textsAsMap(txlog.Texts(maps.Collect(maps.All(metadata.Configuration)))))
	add("minReaderVersion", types.Int32, types.IntValue(int64(protocol.MinReaderVersion)))
	add("minWriterVersion", types.Int32, types.IntValue(int64(protocol.MinWriterVersion)))
	add("tableFeatures", names, textsAsArray(policy.Features(protocol)))
	return fields, row, err
}

// clusteringColumns reads them from their domain, which knows each part of a name as the files do.
func (s *Snapshot) clusteringColumns(ctx context.Context) (columns []string, err error) {
	if !s.state.Protocol.Has("clustering") {
		return nil, nil
	}
	whole, err := s.log.LoadWhole(ctx, s.state.Version, time.Now())
	if err != nil {
		return nil, err
	}
	for _, domain := range whole.Domains {
		if domain.Domain != "delta.clustering" {
			continue
		}
		for _, path := range gjson.Get(domain.Configuration, "clusteringColumns").Array() {
			columns = append(columns, logicalName(path.Array(), s.physical, s.declared))
		}
	}
	return columns, nil
}

func logicalName(path []gjson.Result, physical, declared []types.Field) string {
	for i, field := range physical {
		if len(path) == 1 && field.Name == path[0].Str {
			return declared[i].Name
		} else if len(path) > 1 && field.Name == path[0].Str {
			return declared[i].Name + "." + logicalName(path[1:], field.Type.Fields, declared[i].Type.Fields)
		}
	}
	return ""
}

func textsAsArray(texts []string) (value types.Value) {
	for _, text := range texts {
		value.Items = append(value.Items, types.Value{Str: text})
	}
	return value
}
