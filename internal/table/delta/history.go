package delta

import (
	"context"
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

const historyBatchRows = 1024

// historyColumn is one of those that DESCRIBE HISTORY has in Spark.
type historyColumn struct {
	name  string
	t     types.Type
	value func(e *txlog.Event) types.Value
}

func historyColumns() []historyColumn {
	texts := types.Map(types.String, types.String)
	job, notebook := structOfTexts("jobId", "jobName", "jobRunId", "runId", "jobOwnerId", "triggerType"), structOfTexts("notebookId")
	return []historyColumn{
		{"version", types.Int64, func(e *txlog.Event) types.Value { return types.IntValue(e.Version) }},
		{"timestamp", types.Timestamp, func(e *txlog.Event) types.Value { return types.IntValue(e.Time.UnixMicro()) }},
		{"userId", types.String, func(e *txlog.Event) types.Value { return textOrNull(e.Info.UserID) }},
		{"userName", types.String, func(e *txlog.Event) types.Value { return textOrNull(e.Info.UserName) }},
		{"operation", types.String, func(e *txlog.Event) types.Value { return textOrNull(e.Info.Operation) }},
		{"operationParameters", texts, func(e *txlog.Event) types.Value { return textsAsMap(e.Info.OperationParameters) }},
		{"job", job, func(e *txlog.Event) types.Value { return textsAsStruct(e.Info.Job, job) }},
		{"notebook", notebook, func(e *txlog.Event) types.Value { return textsAsStruct(e.Info.Notebook, notebook) }},
		{"clusterId", types.String, func(e *txlog.Event) types.Value { return textOrNull(e.Info.ClusterID) }},
		{"readVersion", types.Int64, func(e *txlog.Event) types.Value { return valueOrNull(e.Info.ReadVersion, types.IntValue) }},
		{"isolationLevel", types.String, func(e *txlog.Event) types.Value { return textOrNull(e.Info.IsolationLevel) }},
		{"isBlindAppend", types.Bool, func(e *txlog.Event) types.Value { return valueOrNull(e.Info.IsBlindAppend, types.BoolValue) }},
		{"operationMetrics", texts, func(e *txlog.Event) types.Value { return textsAsMap(e.Info.OperationMetrics) }},
		{"userMetadata", types.String, func(e *txlog.Event) types.Value { return textOrNull(e.Info.UserMetadata) }},
		{"engineInfo", types.String, func(e *txlog.Event) types.Value { return textOrNull(e.Info.EngineInfo) }},
	}
}

// History implements catalog.Logged.
func (s *Snapshot) History(ctx context.Context, limit int) (catalog.Snapshot, error) {
	events, err := s.log.History(ctx, s.state, limit)
	if err != nil {
		return nil, err
	}
	columns, table := historyColumns(), &catalog.MemoryTable{}
	for _, column := range columns {
		table.Fields = append(table.Fields, types.Field{Name: column.name, Type: column.t})
	}
	for some := range slices.Chunk(events, historyBatchRows) {
		batch := &vector.Batch{Len: len(some)}
		for _, column := range columns {
			values := vector.New(column.t)
			for i := range some {
				values.AppendValue(column.value(&some[i]))
			}
			batch.Cols = append(batch.Cols, values)
		}
		table.Batches = append(table.Batches, batch)
	}
	return table, nil
}

func structOfTexts(names ...string) types.Type {
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: types.String}
	}
	return types.Struct(fields...)
}

func textOrNull(text string) types.Value { return types.Value{Str: text, Null: text == ""} }

func valueOrNull[T any](optional *T, value func(T) types.Value) types.Value {
	if optional == nil {
		return types.NullValue
	}
	return value(*optional)
}

func textsAsMap(texts txlog.Texts) types.Value {
	value := types.Value{Null: texts == nil}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		value.Items = append(value.Items, types.Value{Str: key}, types.Value{Str: texts[key]})
	}
	return value
}

func textsAsStruct(texts txlog.Texts, t types.Type) types.Value {
	value := types.Value{Null: texts == nil}
	for _, f := range t.Fields {
		value.Items = append(value.Items, textOrNull(texts[f.Name]))
	}
	return value
}
