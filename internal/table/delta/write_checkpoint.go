package delta

import (
	"context"
	"time"

	"github.com/tenon-sql/tenon/internal/table/delta/checkpoint"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
)

// Delta's defaults.
const (
	checkpointInterval = 10
	tombstoneRetention = 7 * 24 * time.Hour
)

// checkpointIfDue follows the commit of a version, which has the metadata of next.
func (t *transaction) checkpointIfDue(ctx context.Context, version int64) error {
	config := t.next.config()
	if version == 0 || version%int64(config.Int(policy.CheckpointInterval, 1, checkpointInterval)) != 0 || t.log.Store.IsOverlay() {
		return nil
	}
	retention, ok := config.Duration(policy.TombstoneRetention)
	removedAfter := time.Now().Add(-retention)
	if config[policy.TombstoneRetention] == "" {
		removedAfter = time.Now().Add(-tombstoneRetention)
	} else if !ok {
		removedAfter = time.UnixMilli(0)
	}
	state, err := t.log.LoadWhole(ctx, version, removedAfter)
	if err != nil {
		return err
	}
	state.Txns = liveTxns(state)
	form := checkpoint.Form{V2: config.HasV2Checkpoints() && state.Protocol.Has("v2Checkpoint"), StatsAsJSON: config.Bool(policy.StatsAsJSON, true)}
	// Statistics go in one form or the other, since a file with a deletion vector must have its count of rows.
	if config.Bool(policy.StatsAsStruct, false) || !form.StatsAsJSON {
		s, err := newSnapshot(t.next.spec, t.log, state)
		if err != nil {
			return err
		}
		form.Stats, form.Partitions, form.PartitionOf = s.columnsWithStats().Type().Fields, fieldsAt(s.storedColumns(), s.partitions), s.partitionOf
	}
	return checkpoint.Write(ctx, t.log, state, form)
}
