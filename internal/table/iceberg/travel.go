package iceberg

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// AsOf implements catalog.Logged. As in Spark, a branch has the table's current schema, and any other version the one that it was written with.
func (s *Snapshot) AsOf(ctx context.Context, when catalog.AsOf) (catalog.Logged, error) {
	t := s.table
	id, isBranch, err := t.resolve(when)
	if err != nil {
		return nil, t.blame(err)
	}
	snapshot, schemaID := t.snapshot(id), t.CurrentSchemaID
	if snapshot == nil {
		return nil, t.blame(fmt.Errorf("it has no snapshot with the ID %d; DESCRIBE HISTORY lists those that have not expired", id))
	} else if !isBranch && snapshot.SchemaID != nil {
		schemaID = *snapshot.SchemaID
	}
	past, err := t.open(ctx, id, schemaID)
	if err != nil {
		return nil, err
	}
	past.Logged = past.AsPast()
	return past, nil
}

func (t *table) resolve(when catalog.AsOf) (id int64, isBranch bool, err error) {
	if when.Version == "" {
		id, err = t.currentAt(when.Time)
		return id, false, err
	}
	// A tag may be named as a number, such as a year.
	ref, isRef := t.Refs[when.Version]
	if id, err := strconv.ParseInt(when.Version, 10, 64); err == nil && (!isRef || t.snapshot(id) != nil) {
		return id, false, nil
	} else if isRef {
		return ref.ID, strings.EqualFold(ref.Type, "branch"), nil
	} else if when.Version == mainBranch && t.currentID() != noSnapshot {
		return t.currentID(), true, nil
	}
	return 0, false, fmt.Errorf("it has no snapshot ID, branch or tag %q", when.Version)
}

// currentAt goes by the snapshot log, which also shows when the table was rolled back.
func (t *table) currentAt(when time.Time) (int64, error) {
	for _, entry := range slices.Backward(t.SnapshotLog) {
		if entry.Millis <= when.UnixMilli() {
			return entry.ID, nil
		}
	}
	spell := func(at time.Time) string { return at.In(t.settings.Zone).Format("2006-01-02 15:04:05.999") }
	if len(t.SnapshotLog) == 0 {
		return 0, fmt.Errorf("it has no snapshot as of %s: its snapshot log is empty", spell(when))
	}
	return 0, fmt.Errorf("it has no snapshot as of %s: the earliest is of %s", spell(when), spell(time.UnixMilli(t.SnapshotLog[0].Millis)))
}

// History implements catalog.Logged, with a row for each snapshot that has not expired.
func (s *Snapshot) History(_ context.Context, limit int) (catalog.Snapshot, error) {
	fields := []types.Field{
		{Name: "snapshot_id", Type: types.Int64}, {Name: "committed_at", Type: types.Timestamp}, {Name: "operation", Type: types.String},
		{Name: "parent_id", Type: types.Int64}, {Name: "is_current_ancestor", Type: types.Bool},
		{Name: "summary", Type: types.Map(types.String, types.String)},
	}
	snapshots, ancestors := slices.Clone(s.table.Snapshots), s.table.currentAncestors()
	slices.Reverse(snapshots)
	slices.SortStableFunc(snapshots, func(a, b snapshotEntry) int { return cmp.Compare(b.Millis, a.Millis) })
	if limit >= 0 {
		snapshots = snapshots[:min(limit, len(snapshots))]
	}
	history := &catalog.MemoryTable{Fields: fields}
	for some := range slices.Chunk(snapshots, vector.BatchRows) {
		batch := vector.NewBatch(types.Of(fields))
		for _, snapshot := range some {
			for i, value := range snapshot.historyRow(ancestors[snapshot.ID]) {
				batch.Cols[i].AppendValue(value)
			}
		}
		batch.Len, history.Batches = len(some), append(history.Batches, batch)
	}
	return history, nil
}

func (s *snapshotEntry) historyRow(isAncestor bool) []types.Value {
	operation, parent, summary := types.NullValue, types.NullValue, types.Value{}
	if s.ParentID != nil {
		parent = types.IntValue(*s.ParentID)
	}
	members := gjson.ParseBytes(s.Summary).Map()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if value := (types.Value{Str: members[key].String()}); key == "operation" {
			operation = value
		} else {
			summary.Items = append(summary.Items, types.Value{Str: key}, value)
		}
	}
	return []types.Value{types.IntValue(s.ID), types.IntValue(s.Millis * 1000), operation, parent, types.BoolValue(isAncestor), summary}
}

// currentAncestors includes the current snapshot.
func (m *metadata) currentAncestors() map[int64]bool {
	parents, ancestors := map[int64]*int64{}, map[int64]bool{}
	for _, s := range m.Snapshots {
		parents[s.ID] = s.ParentID
	}
	for id := m.CurrentSnapshotID; id != nil && !ancestors[*id]; id = parents[*id] {
		ancestors[*id] = true
	}
	return ancestors
}
