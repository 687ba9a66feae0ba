package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// Outcome is what became of a PutIfAbsent.
type Outcome uint8

// The outcomes.
const (
	// Failed says that the file is not there, and never will be.
	Failed Outcome = iota
	// Placed says that readers see the file. An error with it says that it may not outlast a loss of power.
	Placed
	// Taken says that another file has the name. It comes without an error.
	Taken
	// Unsettled says that the file may be there, or may yet appear.
	Unsettled
)

// PutIfAbsent makes a whole file appear at a path, unless there is one. Of the writers that race for a path, exactly one
// places its file. The data must differ from that of every other writer, since it is how a lost answer is made up for.
func (s *Store) PutIfAbsent(ctx context.Context, path string, data []byte) (outcome Outcome, err error) {
	switch {
	case ctx.Err() != nil:
		return Failed, ctx.Err()
	case s.overlay != nil:
		return s.putInOverlay(ctx, path, data)
	case IsRemote(path):
		outcome, err = s.putRemote(ctx, path, data)
	default:
		outcome, err = s.putLocal(path, data)
	}
	return outcome, failure("write", path, err)
}

func (s *Store) putInOverlay(ctx context.Context, path string, data []byte) (Outcome, error) {
	s.overlay.putting.Lock()
	defer s.overlay.putting.Unlock()
	if found, err := s.overlay.presenceAt(ctx, path); err != nil {
		return Failed, failure("write", path, err)
	} else if found == aFile {
		return Taken, nil
	}
	w, err := s.CreateFile(ctx, path, catalog.Overwrite)
	if err != nil {
		return Failed, err
	}
	defer w.Abort()
	if _, err = w.Write(data); err == nil {
		err = w.Commit()
	}
	if err != nil {
		return Failed, err
	}
	return Placed, nil
}

// putLocal links a finished draft to the path. Unlike a rename, that fails if the name is taken.
func (s *Store) putLocal(path string, data []byte) (Outcome, error) {
	path, err := localPath(path)
	if path = Absolute(path); err != nil {
		return Failed, err
	}
	if err := s.fault(OpCreate, path); err != nil {
		return Failed, err
	}
	file, made, err := s.createWithFolders(draftBeside(path))
	if err != nil {
		return Failed, err
	}
	defer scratchFile{file}.abort()
	_ = tryLock(file)
	if err := s.fill(file, path, data); err != nil {
		return Failed, err
	}
	if outcome, err := linkDraft(file, path); outcome != Placed {
		return outcome, err
	}
	return Placed, s.syncFolders(append(parentsOf(made), filepath.Dir(path))...)
}

// fill readies the draft of the file at a path.
func (s *Store) fill(draft *os.File, path string, data []byte) error {
	if err := s.fault(OpWrite, path); err != nil {
		return err
	}
	if _, err := draft.Write(data); err != nil {
		return err
	}
	if err := s.fault(OpSync, path); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	return s.fault(OpCommit, path)
}

func linkDraft(draft *os.File, path string) (Outcome, error) {
	ours, err := draft.Stat()
	if err != nil {
		return Failed, err
	}
	if err = os.Link(draft.Name(), path); err == nil {
		return Placed, nil
	}
	// NFS may make a link and still report a failure.
	switch there, lookErr := os.Lstat(path); {
	case lookErr == nil && os.SameFile(ours, there):
		return Placed, nil
	case lookErr == nil:
		return Taken, nil
	case !isAbsent(lookErr) || errors.Is(err, fs.ErrExist):
		return Unsettled, err
	case errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission):
		return Failed, fmt.Errorf("the file system made no hard link, without which two writers could take the same name: %w", plainCause(err))
	}
	return Failed, err
}
