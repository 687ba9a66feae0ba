package warehouse

import (
	"context"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// successMarker is the empty file that Spark leaves in a folder that it has written to.
const successMarker = "_SUCCESS"

// Commit shows the rows of all the writes, in their order, or after an error those of none.
func (ws *Writes) Commit(ctx context.Context) error {
	if ws.IsEmpty() {
		return nil
	}
	err := ws.warehouse.Change(ctx, func(c *Change) error {
		for _, s := range ws.staged {
			if err := s.checkStillValid(c.Contents); err != nil {
				return err
			}
		}
		for _, s := range ws.staged {
			if err := s.publish(c); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		for _, done := range ws.after {
			done()
		}
	}
	return err
}

// checkStillValid fails if what other statements have done since the write began would make its rows wrong.
func (s *staged) checkStillValid(c Contents) error {
	seen := s.Table
	if seen.Name == nil || s.Create != nil {
		return nil
	}
	now, err := c.Current(seen)
	switch {
	case err != nil || now.Revision == seen.Revision:
		return err
	case !reflect.DeepEqual(now.Columns, seen.Columns) || !reflect.DeepEqual(now.Storage, seen.Storage):
		return fmt.Errorf("the table %s was altered while this statement ran, so nothing was written: run it again", seen.Name)
	case s.FromItself && s.write.Mode != catalog.Append:
		return CheckUnchanged(seen, now)
	}
	return nil
}

// CheckUnchanged refuses to replace a table's rows with some that were computed from an earlier state of it.
func CheckUnchanged(read, now *catalog.Table) error {
	if read.ID == now.ID && read.Revision == now.Revision {
		return nil
	}
	return fmt.Errorf("another statement changed the table %s after this one read it, and an overwrite would lose that change, so nothing was written: run it again", now.Name)
}

func (s *staged) publish(c *Change) (err error) {
	now := s.Table
	if s.Create != nil {
		now, err = s.Create(c)
	} else if now.Name != nil {
		now, err = c.Current(now)
	}
	if now == nil || err != nil {
		return err
	}
	if _, exists := now.FindPartition(s.Static); exists && s.IfNotExists {
		return nil
	}
	written, err := s.partitions()
	if err != nil {
		return err
	}
	t := *now
	after, replaced := s.merged(now, written)
	t.Partitions, t.PartitionColumns = after, s.Table.PartitionColumns
	if err := s.clearReplaced(c, &t, replaced); err != nil {
		return err
	}
	if err := s.moveFiles(c, &t, written); err != nil {
		return err
	}
	if t.Name != nil {
		t.Analysis, t.OrderVaries = nil, s.write.OrderVaries || t.OrderVaries && !s.replacesAll()
		if now.PartitionColumns == 0 { // its folders are found at each use
			t.Partitions, t.PartitionColumns = nil, 0
		}
		c.PutTable(t)
	}
	return s.mark(c, t.Location)
}

func (s *staged) replacesAll() bool { return s.ReplacesAll(s.write.Mode) }

// ReplacesAll reports whether a write in a mode leaves none of the table's old rows.
func (in Insertion) ReplacesAll(mode catalog.WriteMode) bool {
	return mode == catalog.Overwrite && (len(in.Static) == 0 || in.Static[0] == "")
}

// replaces reports whether a partition's old rows go.
func (s *staged) replaces(p catalog.Partition, isWritten bool) bool {
	return s.write.Mode == catalog.Overwrite && s.Static.Matches(p) || s.write.Mode == catalog.OverwritePartitions && isWritten
}

// merged returns the partitions that a table has after the write, and those whose old files go.
// One that is written again keeps its folder.
func (s *staged) merged(t *catalog.Table, written []catalog.Partition) (after, replaced []catalog.Partition) {
	after = make([]catalog.Partition, 0, len(t.Partitions)+len(written))
	for old := t.Partitions; len(old)+len(written) > 0; {
		order := len(written) - len(old)
		if len(old) > 0 && len(written) > 0 {
			order = slices.Compare(old[0].Values, written[0].Values)
		}
		var p catalog.Partition
		if order <= 0 {
			p, old = old[0], old[1:]
		} else {
			p = catalog.Partition{Values: written[0].Values, Folder: written[0].Folder}
		}
		isWritten := order >= 0
		if isWritten {
			written = written[1:]
		}
		goes := s.replaces(p, isWritten)
		if goes {
			replaced = append(replaced, p)
		}
		if isWritten || !goes {
			after = append(after, p)
		}
	}
	return after, replaced
}

// clearReplaced deletes the folders that an overwrite replaces. As in Spark, that takes along any files and folders
// in them that the table has not been told of.
func (s *staged) clearReplaced(c *Change, t *catalog.Table, replaced []catalog.Partition) error {
	var folders []string
	if s.write.Mode == catalog.Overwrite {
		static := slices.DeleteFunc(slices.Clone(s.Static), func(value string) bool { return value == "" })
		below, err := sink.PartitionFolder(types.Names(t.PartitionFields())[:len(static)], static)
		if err != nil {
			return err
		}
		folders = append(folders, t.Location)
		if below != "" {
			folders[0] += "/" + below
		}
	}
	for _, p := range replaced {
		folders = append(folders, t.FolderOf(p))
	}
	if len(folders) == 0 {
		return nil
	}
	// doomed has each outermost folder, with the others that are in it.
	doomed := map[string][]string{}
	folders = slices.DeleteFunc(folders, func(folder string) bool {
		outer, covered := enclosing(folder, doomed)
		if covered {
			doomed[outer] = append(doomed[outer], folder)
		} else {
			doomed[folder] = nil
		}
		return covered
	})
	for _, p := range t.Partitions {
		_, goes := slices.BinarySearchFunc(replaced, p, func(a, b catalog.Partition) int { return slices.Compare(a.Values, b.Values) })
		if _, covered := enclosing(t.FolderOf(p), doomed); covered && !goes {
			return fmt.Errorf("the overwrite would also delete %s, which holds another partition of %s", t.FolderOf(p), t.Name)
		}
	}
	for _, folder := range folders {
		if t.Name == nil {
			c.Files.Delete(folder)
		} else if err := c.Clear(s.ctx, t, folder, doomed[folder]...); err != nil {
			return err
		}
	}
	return nil
}

// enclosing returns the one of some folders that a path is, or is below.
func enclosing(name string, folders map[string][]string) (folder string, found bool) {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], `/\`) {
		if _, found := folders[name[:end]]; found {
			return name[:end], true
		}
	}
	return "", false
}

func (s *staged) moveFiles(c *Change, t *catalog.Table, written []catalog.Partition) error {
	for _, p := range s.orWholeTable(written) {
		to, names := t.Location, s.files[p.Folder]
		if at, found := t.FindPartition(p.Values); found {
			to = t.FolderOf(t.Partitions[at])
		}
		if len(names) == 0 {
			c.makeFolder(to)
			continue
		}
		stage := s.stages[s.locationOf(p.Folder)]
		// A new partition's folder moves whole, unless another of the statement's writes may make it first.
		if t.PartitionColumns > 0 && len(s.writes.staged) == 1 {
			if exists, err := s.writes.warehouse.Store().IsFolder(s.ctx, to); err != nil {
				return err
			} else if !exists {
				c.Files.Move(stage.Path(p.Folder), to)
				continue
			}
		}
		for _, name := range names {
			c.Files.Move(stage.Path(path.Join(p.Folder, name)), to+"/"+name)
		}
	}
	return nil
}

// mark leaves the successMarker in a folder.
func (s *staged) mark(c *Change, folder string) error {
	marker := folder + "/" + successMarker
	if !s.replacesAll() && s.Create == nil && s.writes.warehouse.Store().Has(s.ctx, marker) {
		return nil
	}
	c.Files.Delete(marker)
	stage := s.stages[s.Table.Location]
	file, err := stage.Create(successMarker)
	if err != nil {
		return err
	}
	c.Files.Move(stage.Path(successMarker), marker)
	return file.Commit()
}
