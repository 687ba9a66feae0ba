package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// Revision is all that one Change does.
type Revision struct {
	Files *Edit
	// Records holds the new text of each record that changes, and nil for one that goes.
	Records map[string][]byte
	// Committed, if set, is called once the revision has happened, before anything else can use the site.
	Committed func()
}

// Change makes the revision that plan returns, whole or not at all. Nothing else uses the site meanwhile, in any process.
func (s *Site) Change(ctx context.Context, plan func() (Revision, error)) error {
	defer s.store.history.forgetUnheld()
	return s.exclusively(ctx, func() error {
		revision, err := plan()
		if err != nil {
			return err
		}
		c := &commit{Site: s, ctx: ctx, on: volumes{}, trashName: trashPrefix + rand.Text(), modes: map[string]fs.FileMode{}}
		defer c.discardStages()
		if c.desk, err = s.openDesk(); err != nil {
			return err
		}
		if err := inTurn(func() error { return c.prepare(revision.Files) }, func() error { return c.addRecords(revision.Records) }); err != nil {
			return err
		}
		return c.run(revision.Committed)
	})
}

// commit is one Revision on its way.
type commit struct {
	*Site
	ctx  context.Context
	desk string
	on   volumes
	// steps are local and clean, and objects is what happens in S3.
	steps   []editStep
	objects objectChanges
	stages  []*Stage
	// trash has the folders, all named trashName, that hold what has been deleted, and deleted counts that.
	trash     []string
	trashName string
	deleted   int
	// modes has the permissions of deleted folders, which those that take their place get.
	modes map[string]fs.FileMode
	taken []round
}

func (c *commit) discardStages() {
	for _, stage := range c.stages {
		stage.Discard()
	}
}

func (c *commit) addRecords(records map[string][]byte) error {
	var stage *Stage
	for i, name := range slices.Sorted(maps.Keys(records)) {
		if c.steps = append(c.steps, editStep{from: c.path(name)}); records[name] == nil {
			continue
		}
		var err error
		if stage == nil {
			if stage, err = c.newStage(c.path(name)); err != nil {
				return err
			}
		}
		staged := stage.Path(strconv.Itoa(i))
		if err := c.store.appendTo(staged, records[name], !c.temporary); err != nil {
			return err
		}
		c.steps = append(c.steps, editStep{staged, c.path(name)})
	}
	return nil
}

func (c *commit) newStage(final string) (*Stage, error) {
	stage, err := c.stageFor(final, c.on)
	if err == nil {
		c.stages = append(c.stages, stage)
	}
	return stage, err
}

func (c *commit) run(committed func()) error {
	// Undoing and finishing go on after an interrupt.
	patient := context.WithoutCancel(c.ctx)
	c.unsettled.Store(true)
	err := inTurn(c.ctx.Err, c.upload)
	c.store.history.edit(func() *pastEdit {
		for _, steps := range inRounds(c.steps) {
			if err == nil {
				err = c.take(steps)
			}
		}
		if err == nil {
			err = c.seal()
		}
		if err != nil {
			if failed := c.settle(patient); failed != nil {
				err = fmt.Errorf("%w; the next use of the warehouse will undo the statement, as this one could not: %w", err, failed)
			}
			return nil
		}
		return newPastEdit(c.taken, c.trash, c.store)
	})
	if err != nil {
		return err
	}
	if committed != nil {
		committed()
	}
	if err := c.settle(patient); err != nil {
		return fmt.Errorf("the statement has happened, and the next use of the warehouse will finish it: %w", err)
	}
	return nil
}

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

// seal commits. If that cannot be made to last, the journal is put back.
func (c *commit) seal() error {
	journal, sealed := c.path(journalFile), c.path(committedFile)
	if begun, err := isThere(journal); !begun {
		return err
	}
	if len(c.objects.doomed) == 0 {
		sealed = filepath.Join(c.desk, committedFile) // nothing is left to finish
	}
	if err := c.store.rename(journal, sealed); err != nil {
		return err
	}
	err := c.sync([]string{c.metadata})
	if err != nil && c.store.rename(sealed, journal) != nil {
		// The edit stands. What it deleted is kept for now, in case a loss of power brings the journal back.
		c.trash = nil
		return nil
	}
	return err
}
