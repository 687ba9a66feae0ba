package storage

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isInterrupted reports whether an edit is half done. The site must be locked.
func (s *Site) isInterrupted() (bool, error) {
	begun, err := isThere(s.path(journalFile))
	committed, other := isThere(s.path(committedFile))
	if !begun && !committed && cmp.Or(err, other) == nil {
		s.unsettled.Store(false)
	}
	return begun || committed, cmp.Or(err, other)
}

// settle undoes an edit that was not committed, and finishes one that was. It may itself be cut short at any point.
func (s *Site) settle(ctx context.Context) error {
	if interrupted, err := s.isInterrupted(); !interrupted || err != nil {
		return err
	}
	err := inTurn(func() error { return s.undo(ctx) }, func() error { return s.finish(ctx) })
	if err == nil {
		s.unsettled.Store(false)
	}
	return err
}

func (s *Site) undo(ctx context.Context) error {
	rounds, err := s.readJournal(journalFile)
	if err != nil {
		return err
	}
	for _, r := range slices.Backward(rounds) {
		// Once a round is undone its line must go, for the next would make it seem taken again.
		err := inTurn(
			func() error { return s.undoRound(ctx, r.round) },
			func() error { return s.store.shorten(s.path(journalFile), r.offset, true) },
		)
		if err != nil {
			return fmt.Errorf("%w; %s lists what is still to be undone", err, s.path(journalFile))
		}
	}
	return s.store.removeAll(s.path(journalFile))
}

func (s *Site) undoRound(ctx context.Context, r round) error {
	changed := r.touched()
	for _, move := range r.moves {
		made, err := s.moveBack(move)
		if err != nil {
			return err
		}
		changed = append(changed, parentsOf(made)...)
	}
	for _, folder := range slices.Backward(r.made) {
		if err := s.store.removeIfEmpty(folder); err != nil {
			return err
		}
	}
	return inTurn(func() error { return s.sync(changed) }, func() error { return s.store.removeObjects(ctx, r.uploads) })
}

// moveBack undoes a move if it was made, and returns the folders that it had to make again.
func (s *Site) moveBack(move editStep) (made []string, err error) {
	arrived, err := isThere(move.to)
	if err != nil {
		return nil, err
	}
	deleted := strings.HasPrefix(filepath.Base(filepath.Dir(move.to)), trashPrefix)
	if arrived && deleted {
		if err := s.store.removeIfEmpty(move.from); err != nil {
			return nil, err
		}
	}
	switch stayed, err := isThere(move.from); {
	case err != nil:
		return nil, err
	case !arrived && !stayed && !isStaged(move.from):
		return nil, fmt.Errorf("there is nothing at %s or at %s: mount its disk, or if it is gone for good make an empty folder at the first", move.from, move.to)
	case arrived && stayed && deleted && !isSameEntry(move.from, move.to):
		return nil, fmt.Errorf("%s must be moved back to %s, where another program has put something since: move that away", move.to, move.from)
	case !arrived || stayed:
		return nil, nil
	}
	if made, err = s.store.makeFolders(filepath.Dir(move.from)); err != nil {
		return nil, err
	}
	return made, s.store.rename(move.to, move.from)
}

// isSameEntry is true of a rename that a loss of power left with both names.
func isSameEntry(a, b string) bool {
	first, _ := os.Lstat(a)
	second, _ := os.Lstat(b)
	return os.SameFile(first, second)
}

// finish deletes the objects that a committed edit replaces.
func (s *Site) finish(ctx context.Context) error {
	rounds, err := s.readJournal(committedFile)
	if err != nil {
		return err
	}
	for _, r := range rounds {
		if err := s.store.removeObjects(ctx, r.doomed); err != nil {
			return fmt.Errorf("%w; %s lists the old objects that are still to be deleted", err, s.path(committedFile))
		}
	}
	return inTurn(func() error { return s.store.removeAll(s.path(committedFile)) }, func() error { return s.sync([]string{s.metadata}) })
}

// sync syncs those of some folders that must outlast a loss of power.
func (s *Site) sync(folders []string) error {
	return s.store.syncFolders(slices.DeleteFunc(folders, func(folder string) bool { return !s.lasts(folder) })...)
}
