package storage

import (
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"maps"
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
	owned   ownedLogs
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
