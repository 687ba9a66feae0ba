package warehouse

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Target is the catalog.Target of a table.
type Target struct {
	Warehouse *Warehouse
	Table     *catalog.Table
	// Options say how values are spelled.
	Options sink.Options
	// Create is set if the table is yet to be made. It is called first in the change that adds the rows, and returns
	// the table that it has put, or nil if the rows are no longer wanted.
	Create func(*Change) (*catalog.Table, error)
}

// Begin implements catalog.Target.
func (t Target) Begin(ctx context.Context, write catalog.Write) (_ catalog.Writer, err error) {
	options := t.Options
	if options.Format, err = sink.ParseFormat(t.Table.Format); err != nil {
		return nil, err
	}
	options.Store, options.PartitionBy = t.Warehouse.Store(), types.Names(t.Table.PartitionFields())
	stage, err := t.Warehouse.NewStage(ctx, t.Table.Location)
	if err != nil {
		return nil, err
	}
	rows, err := sink.CreateFolder(ctx, stage.Path("rows"), write.Fields, options)
	if err != nil {
		stage.Discard()
		return nil, err
	}
	return &tableWriter{rows, ctx, t, write, stage}, nil
}

type tableWriter struct {
	catalog.Writer
	ctx    context.Context
	target Target
	write  catalog.Write
	stage  *storage.Stage
}

func (w *tableWriter) Commit() error {
	defer w.Abort()
	if err := w.Writer.Commit(); err != nil {
		return err
	}
	files, err := w.target.Warehouse.Store().List(w.ctx, w.stage.Path("rows"))
	if err != nil {
		return err
	}
	return w.target.Warehouse.Change(w.ctx, func(c *Change) (err error) {
		var now *catalog.Table
		if w.target.Create != nil {
			now, err = w.target.Create(c)
		} else {
			now, err = c.Current(w.target.Table)
		}
		if now == nil || err != nil {
			return err
		}
		t := *now
		t.Partitions, t.OrderVaries = slices.Clone(t.Partitions), t.OrderVaries || w.write.OrderVaries
		if w.write.Mode == catalog.Overwrite {
			c.Files.Delete(t.Location)
			t.Partitions = nil
		}
		for _, file := range files {
			if folder := path.Dir(file.Below); folder != "." {
				p := catalog.Partition{Folder: folder}
				for part := range strings.SplitSeq(folder, "/") {
					_, value, _ := strings.Cut(part, "=")
					value, _ = url.PathUnescape(value)
					p.Values = append(p.Values, value)
				}
				if at, found := t.FindPartition(p.Values); !found {
					t.Partitions = slices.Insert(t.Partitions, at, p)
				} else if w.write.Mode == catalog.OverwritePartitions {
					c.Files.Delete(t.FolderOf(p))
				}
			}
			c.Files.Move(file.Path, t.Location+"/"+file.Below)
		}
		c.PutTable(t)
		return nil
	})
}

func (w *tableWriter) Abort() {
	w.Writer.Abort()
	w.stage.Discard()
}
