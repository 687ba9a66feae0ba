package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// Preview returns a table as the writes so far will leave it. As in Spark, that is what the next branch of a multi-insert reads.
func (ws *Writes) Preview(t *catalog.Table) catalog.Source {
	return preview{tableSource{ws.warehouse, sighting{table: t}}, slices.DeleteFunc(slices.Clone(ws.staged), func(s *staged) bool { return s.Table.ID != t.ID })}
}

type preview struct {
	tableSource
	writes []*staged
}

func (p preview) Open(ctx context.Context, settings *conf.Settings) (catalog.Snapshot, error) {
	t := p.table
	rows := &listed{size: catalog.Size{Basis: catalog.SizeOfFiles}, orderVaries: t.OrderVaries}
	folders := []source.Folder{{Path: t.Location}}
	if t.PartitionColumns > 0 {
		folders = make([]source.Folder, len(t.Partitions))
		for i, partition := range t.Partitions {
			folders[i] = source.Folder{Path: t.FolderOf(partition), Values: partition.Values}
		}
	}
	for _, s := range p.writes {
		var err error
		if folders, err = s.foldersAfter(folders); err != nil {
			return nil, err
		}
		rows.orderVaries = rows.orderVaries || s.write.OrderVaries
	}
	spec, err := p.spec(settings)
	if err != nil {
		return nil, err
	}
	known, err := source.NewFolders(spec, t.PartitionColumns, folders, settings)
	if err != nil {
		return nil, err
	}
	return rows, p.warehouse.Read(ctx, func(c Contents) error {
		if now, err := c.Current(t); err != nil {
			return err
		} else if now.Revision != t.Revision {
			return fmt.Errorf("the table %s changed while this statement ran: run it again", t.Name)
		}
		all, err := known.Passing(nil)
		if err == nil {
			rows.Table, err = known.Open(ctx, all)
		}
		return err
	})
}

// foldersAfter returns the folders that have a table's rows after the write, with its new files still in their stages.
func (s *staged) foldersAfter(folders []source.Folder) ([]source.Folder, error) {
	if s.FromItself && s.write.Mode == catalog.Overwrite {
		// Spark refuses such an overwrite, so nothing says whether the old rows or the new are meant.
		return nil, fmt.Errorf("an earlier branch overwrites %s from its own rows, so this one cannot read it: put that branch last", s.Table.Name)
	}
	written, err := s.partitions()
	if err != nil {
		return nil, err
	}
	if s.IfNotExists && slices.ContainsFunc(folders, func(f source.Folder) bool { return slices.Equal(f.Values, s.Static) }) {
		return folders, nil
	}
	folders = slices.DeleteFunc(folders, func(f source.Folder) bool {
		_, isWritten := slices.BinarySearchFunc(written, f.Values, func(p sink.Partition, values []string) int { return slices.Compare(p.Values, values) })
		return s.replaces(catalog.Partition{Values: f.Values}, isWritten)
	})
	for _, p := range s.orWholeTable(written) {
		stage := cmp.Or(s.stages[s.locationOf(p.Folder)], s.stages[s.Table.Location]) // a partition without rows may have none
		folders = append(folders, source.Folder{Path: stage.Path(p.Folder), Values: p.Values})
	}
	return folders, nil
}
