package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// These edit a copy of a table's description, which the caller then puts.

// NewPartition returns the partition of some values, in the folder that Spark names for them.
func NewPartition(t *catalog.Table, values []string) (p catalog.Partition, err error) {
	p.Values = values
	p.Folder, err = sink.PartitionFolder(types.Names(t.PartitionFields()), values)
	return p, err
}

// AddPartitions adds those that the table lacks, and makes their folders.
func (c *Change) AddPartitions(ctx context.Context, t *catalog.Table, partitions []catalog.Partition) error {
	for _, p := range partitions {
		if _, found := t.FindPartition(p.Values); found {
			continue
		}
		if found, err := c.warehouse.Store().OccupancyOf(ctx, t.FolderOf(p)); err != nil {
			return err
		} else if found == storage.Absent {
			c.makeFolder(t.FolderOf(p))
		}
	}
	t.AddPartitions(partitions)
	return nil
}

// DropPartitions removes those that a test picks, with the folders that the table owns.
func (c *Change) DropPartitions(ctx context.Context, t *catalog.Table, picks func(catalog.Partition) bool) error {
	owned, all := ownedFolders(t, picks), t.Partitions
	t.Partitions = slices.DeleteFunc(slices.Clone(all), picks)
	for _, p := range all {
		if t.Kind == catalog.KindManaged && picks(p) && owned(p) {
			if err := c.discard(ctx, t, t.FolderOf(p), nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// Truncate empties a managed table, or the partitions that a spec picks. They stay, as in Spark.
// One whose files the table does not own leaves them, and gets an empty folder.
func (c *Change) Truncate(ctx context.Context, t *catalog.Table, spec catalog.PartitionSpec) error {
	if t.PartitionColumns == 0 {
		return c.empty(ctx, t, t.Location)
	}
	owned := ownedFolders(t, spec.Matches)
	t.Partitions = slices.Clone(t.Partitions)
	for i, p := range t.Partitions {
		var err error
		switch {
		case !spec.Matches(p):
		case owned(p):
			err = c.empty(ctx, t, t.FolderOf(p))
		default:
			c.warn("%s does not own %s, so the partition leaves its files there", t.Name, t.FolderOf(p))
			if t.Partitions[i], err = c.vacantPartition(ctx, t, p.Values); err == nil {
				c.makeFolder(t.FolderOf(t.Partitions[i]))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) empty(ctx context.Context, t *catalog.Table, folder string) error {
	err := c.Clear(ctx, t, folder)
	c.makeFolder(folder)
	return err
}

// vacantPartition is NewPartition for one whose folder must be empty, and the table's own.
func (c *Change) vacantPartition(ctx context.Context, t *catalog.Table, values []string) (catalog.Partition, error) {
	p, err := NewPartition(t, values)
	if err != nil {
		return p, err
	} else if place(t.FolderOf(p)) != storage.Canonical(t.Location)+"/"+p.Folder {
		return p, fmt.Errorf("%s is behind a link, so the table %s does not own it: drop the partition instead", t.FolderOf(p), t.Name)
	}
	return p, c.warehouse.CheckVacant(ctx, t.Name, t.FolderOf(p))
}

// RenamePartition gives the partition at a position values that no other has. Its folder moves if the table owns it.
func (c *Change) RenamePartition(ctx context.Context, t *catalog.Table, at int, values []string) error {
	old := t.Partitions[at]
	renamed := old
	renamed.Values = values
	isOld := func(p catalog.Partition) bool { return slices.Equal(p.Values, old.Values) }
	if t.Kind == catalog.KindManaged && ownedFolders(t, isOld)(old) {
		moved, err := c.vacantPartition(ctx, t, values)
		if moved.Folder != old.Folder {
			if err := cmp.Or(err, c.move(ctx, t, t.FolderOf(old), t.FolderOf(moved))); err != nil {
				return err
			}
		}
		renamed.Folder = moved.Folder
	}
	t.Partitions = slices.Delete(slices.Clone(t.Partitions), at, at+1)
	t.AddPartitions([]catalog.Partition{renamed})
	return nil
}

// ownedFolders returns a test of whether a picked partition's folder is in the table's, behind no link,
// and holds none of a partition that is not picked.
func ownedFolders(t *catalog.Table, picks func(catalog.Partition) bool) func(catalog.Partition) bool {
	root := storage.Canonical(t.Location)
	var others claims
	for _, p := range t.Partitions {
		if !picks(p) && p.Location == "" {
			others = append(others, claim{path: root + "/" + p.Folder, by: p.Folder})
		}
	}
	others = others.sorted()
	return func(p catalog.Partition) bool {
		path := root + "/" + p.Folder
		behindLink := strings.Contains(p.Folder, "/") && place(path) != path
		return p.Location == "" && !behindLink && cmp.Or(others.on(path, "")) == ""
	}
}
