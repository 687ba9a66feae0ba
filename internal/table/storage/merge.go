package storage

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// merger moves a staged folder's files into one that exists. What they replace ends up in the staged folder.
type merger struct {
	*Folder
	from, to string
	steps    []step
}

// step is a rename, or a swap, and so can be undone.
type step struct {
	from, to string
	swap     bool
}

func (s step) run() error {
	if s.swap {
		return exchange(s.from, s.to)
	}
	return os.Rename(s.from, s.to)
}

// merge takes all its steps or none. Held is what the folder holds.
func (m *merger) merge(held map[string]File) error {
	if err := m.plan(held); err != nil {
		return err
	}
	for i, next := range m.steps {
		err := m.store.fault(OpCommit, next.to)
		if err == nil {
			err = next.run()
		}
		if err != nil {
			return cmp.Or(m.undo(m.steps[:i]), err)
		}
	}
	return nil
}

func (m *merger) undo(taken []step) error {
	for _, s := range slices.Backward(taken) {
		if err := (step{from: s.to, to: s.from, swap: s.swap}).run(); err != nil {
			// Under another name the old files are not removed with the draft.
			kept := filepath.Join(filepath.Dir(m.from), ".tenon-old"+filepath.Base(m.from))
			_ = os.Rename(m.from, kept)
			return fmt.Errorf("the folder is left partly written, and the files that it lost are in %s: %s", kept, plainCause(err).Error())
		}
	}
	return nil
}

func (m *merger) plan(held map[string]File) error {
	if _, ok := held[successMarker]; ok {
		m.remove(successMarker)
	}
	replaced, vital := map[string]bool{}, findVitalFolders()
	for name := range held {
		if partition := m.replacedPartition(name); partition != "" && !replaced[partition] {
			if err := vital.check(filepath.Join(m.to, partition)); err != nil {
				return fmt.Errorf("%s: %w", partition, err)
			}
			replaced[partition] = true
		}
	}
	if err := m.planFolder("", replaced); err != nil {
		return err
	}
	// Those that are left were spelled in another way by their writer.
	for partition := range replaced {
		m.remove(partition)
	}
	m.steps = append(m.steps, step{from: filepath.Join(m.from, successMarker), to: filepath.Join(m.to, successMarker)})
	return nil
}

func (m *merger) remove(name string) {
	m.steps = append(m.steps, step{from: filepath.Join(m.to, name), to: filepath.Join(m.from, ".old-"+strconv.Itoa(len(m.steps)))})
}

// planFolder adds the steps for a staged subfolder, and takes the partitions that they swap out of replaced.
func (m *merger) planFolder(folder string, replaced map[string]bool) error {
	entries, err := os.ReadDir(filepath.Join(m.from, folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		next := step{from: filepath.Join(m.from, name), to: filepath.Join(m.to, name), swap: replaced[name]}
		switch there, err := os.Lstat(next.to); {
		case name == successMarker:
		case errors.Is(err, fs.ErrNotExist), err == nil && there.IsDir() && next.swap:
			m.steps = append(m.steps, next)
			delete(replaced, name)
		case err != nil:
			return inside(name, err)
		case !there.IsDir() || !entry.IsDir():
			return fmt.Errorf("%s is in the way: it is a file or a link", name)
		default:
			if err := m.planFolder(name, replaced); err != nil {
				return err
			}
		}
	}
	return nil
}
