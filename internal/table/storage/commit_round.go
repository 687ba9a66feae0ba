package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
)

// take plans a round against the disk as it is, records it and carries it out.
func (c *commit) take(steps []editStep) error {
	r, err := c.plan(steps)
	if err != nil || len(r.made)+len(r.moves) == 0 {
		return err
	}
	if err := c.record(r, !c.temporary); err != nil {
		return err
	}
	c.taken = append(c.taken, r)
	for _, folder := range r.made {
		if err := c.store.makeFolder(folder, os.ModePerm); err != nil {
			return err
		}
		c.inheritMode(folder)
	}
	changed := r.touched()
	for _, move := range r.moves {
		if err := c.store.rename(move.from, move.to); err != nil {
			return err
		}
		if c.inheritMode(move.to); isStaged(move.from) && c.lasts(move.to) {
			changed = append(changed, foldersIn(move.to)...)
		}
	}
	return c.sync(changed)
}

func (c *commit) inheritMode(path string) {
	if mode, ok := c.modes[path]; ok && isLocalFolder(path) {
		_ = os.Chmod(path, mode) // not every file system has permissions
	}
}

// foldersIn returns path, if it is a folder, and those at any depth of it.
func foldersIn(path string) (folders []string) {
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			folders = append(folders, name)
		}
		return nil
	})
	return folders
}

func (c *commit) plan(steps []editStep) (r round, err error) {
	known := map[string]bool{}
	needFolder := func(path string) error {
		if known[path] {
			return nil
		}
		for _, folder := range missingFolders(path) {
			if !known[folder] {
				if err := checkFree(folder); err != nil {
					return err
				}
				known[folder], r.made = true, append(r.made, folder)
			}
		}
		known[path] = true
		return nil
	}
	for _, step := range steps {
		if step.from == "" {
			if err := needFolder(step.to); err != nil {
				return r, err
			}
			continue
		}
		switch there, err := isThere(step.from); {
		case err != nil:
			return r, err
		case !there && step.to == "":
			continue
		case !there:
			return r, failure("move", step.from, ErrRaced)
		case step.to == "":
			step.to = c.placeInTrash(step.from)
		}
		if err := inTurn(func() error { return checkFree(step.to) }, func() error { return needFolder(filepath.Dir(step.to)) }); err != nil {
			return r, err
		}
		r.moves = append(r.moves, step)
	}
	return r, c.noteTrash(r.made)
}

func checkFree(path string) error {
	there, err := isThere(path)
	if there {
		return failure("make", path, errors.New("something else has that name"))
	}
	return err
}

func (c *commit) placeInTrash(path string) string {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		c.modes[path] = info.Mode() & (fs.ModePerm | fs.ModeSetgid | fs.ModeSticky)
	}
	parent := filepath.Dir(path)
	if c.isByDesk(path, c.on) {
		parent = c.desk
	}
	c.deleted++
	return filepath.Join(parent, c.trashName, strconv.Itoa(c.deleted))
}

func (c *commit) noteTrash(made []string) error {
	var elsewhere []string
	for _, folder := range made {
		if filepath.Base(folder) == c.trashName {
			if c.trash = append(c.trash, folder); filepath.Dir(folder) != c.desk {
				elsewhere = append(elsewhere, folder)
			}
		}
	}
	if elsewhere == nil {
		return nil
	}
	return c.note(c.desk, elsewhere...)
}
