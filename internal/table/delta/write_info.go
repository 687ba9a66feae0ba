package delta

import (
	"maps"
	"strconv"

	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// counts are of rows, but for the bytes.
type counts struct {
	// written has all those of the added files, with the copied and the updated ones.
	written, copied, updated, deleted int64
	addedBytes, removedBytes          int64
	deletedUnknown                    bool
}

// commitInfo takes an ID that no other commit has.
func (t *transaction) commitInfo(now int64, id string) *txlog.CommitInfo {
	info := &txlog.CommitInfo{
		Timestamp: now, Operation: t.op.Name, OperationParameters: txlog.Texts{}, IsolationLevel: "Serializable",
		IsBlindAppend: new(t.isBlindAppend()), OperationMetrics: txlog.Texts{}, UserMetadata: t.userMetadata, EngineInfo: "Tenon", TxnID: id,
	}
	if maps.Copy(info.OperationParameters, t.op.Parameters); t.base != nil {
		info.ReadVersion = new(t.base.state.Version)
	}
	for name, count := range t.metrics() {
		info.OperationMetrics[name] = strconv.FormatInt(count, 10)
	}
	return info
}

// metrics are under the names that Delta has for the operation.
func (t *transaction) metrics() map[string]int64 {
	c, added, removed, changeFiles := t.counts, int64(len(t.adds)), int64(len(t.removed)), int64(len(t.changes))
	if t.op.Name == "MERGE" {
		return map[string]int64{
			"numTargetRowsInserted": c.written - c.copied - c.updated, "numTargetRowsUpdated": c.updated, "numTargetRowsDeleted": c.deleted,
			"numTargetRowsCopied": c.copied, "numOutputRows": c.written, "numTargetFilesAdded": added, "numTargetFilesRemoved": removed,
			"numTargetBytesAdded": c.addedBytes, "numTargetBytesRemoved": c.removedBytes, "numTargetChangeFilesAdded": changeFiles,
		}
	}
	m := map[string]int64{}
	switch {
	case t.op.Name == "DELETE" || t.op.Name == "UPDATE":
		m["numAddedFiles"], m["numAddedBytes"] = added, c.addedBytes
	case added > 0:
		m["numFiles"], m["numOutputRows"], m["numOutputBytes"] = added, c.written, c.addedBytes
	}
	if removed > 0 {
		m["numRemovedFiles"], m["numRemovedBytes"] = removed, c.removedBytes
	}
	if t.op.Edits {
		m["numCopiedRows"], m["numAddedChangeFiles"] = c.copied, changeFiles
	}
	if t.op.Name == "UPDATE" {
		m["numUpdatedRows"] = c.updated
	} else if (t.op.Edits || t.op.Name == "DELETE") && !c.deletedUnknown {
		m["numDeletedRows"] = c.deleted
	}
	return m
}
