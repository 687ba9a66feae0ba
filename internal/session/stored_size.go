package session

import (
	"context"
	"fmt"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// restoreSize follows a statement that has changed a table's files, and so discarded its statistics.
// Under the setting for that, it stores the size of the table and of each partition.
// The statement is committed by then, so a failure here is only a warning.
func (st *Statement) restoreSize(ctx context.Context, name catalog.Identifier) {
	if !st.settings.UpdateSizes {
		return
	}
	t, err := st.warehouse().Lookup(ctx, name, st.Viewpoint())
	if err == nil && t != nil && t.Analysis == nil && !t.KeepsLog() {
		sized := *t
		if err = st.measureFiles(ctx, &sized); err == nil {
			err = st.putAnalyzed(ctx, sized)
		}
	}
	if err != nil {
		st.warnAt(st.Tree().Pos(), fmt.Sprintf("the size of %s is not stored: %v", name, err))
	}
}

func (st *Statement) measureFiles(ctx context.Context, t *catalog.Table) (err error) {
	t.Analysis = &catalog.Analysis{}
	if t.PartitionColumns == 0 {
		t.Analysis.Bytes, err = st.tableBytes(ctx, t)
		return err
	}
	if err := st.analyzePartitions(ctx, t, nil, true); err != nil {
		return err
	}
	for _, p := range t.Partitions {
		t.Analysis.Bytes += p.Analysis.Bytes
	}
	return nil
}

// sizeWithPartitions returns a table's statistics after ADD PARTITION. To a stored size Spark adds only
// the partitions that are given a LOCATION, even those that the table had.
func (st *Statement) sizeWithPartitions(ctx context.Context, t *catalog.Table, located []catalog.Partition) (*catalog.Analysis, error) {
	if t.Analysis == nil || !st.settings.UpdateSizes {
		return nil, nil
	}
	sum := t.Analysis.Bytes
	for _, p := range located {
		bytes, err := st.folderBytes(ctx, t.FolderOf(p))
		if err != nil {
			return nil, err
		}
		sum += bytes
	}
	return t.Analysis.Updated(sum, nil), nil
}
