package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Edit is changes to files and folders, in order, that Apply makes all or none of. The zero value is empty.
type Edit struct{ steps []editStep }

// editStep moves from to to. With no to it deletes, and with no from it makes a folder.
type editStep struct{ from, to string }

// Move renames a file or folder, and makes the folders above its new name. Nothing may have that name by then.
func (e *Edit) Move(from, to string) { e.steps = append(e.steps, editStep{from, to}) }

// Delete removes a file, or a folder with all that it holds, if it is there.
func (e *Edit) Delete(path string) { e.steps = append(e.steps, editStep{from: path}) }

// MakeFolder makes a folder and those above it, unless it is there.
func (e *Edit) MakeFolder(path string) { e.steps = append(e.steps, editStep{to: path}) }

// Apply makes an edit.
func (s *Store) Apply(_ context.Context, edit *Edit) (err error) {
	if s.overlay != nil {
		s.overlay.apply(edit)
		return nil
	}
	var taken []editStep
	var trash []string
	for _, step := range edit.steps {
		if step.to == "" {
			if _, err := os.Lstat(step.from); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			step.to, err = draftBeside(step.from), findVitalFolders().check(step.from)
			trash = append(trash, step.to)
		}
		if err == nil {
			err = step.take()
		}
		if err != nil {
			for _, back := range slices.Backward(taken) {
				err = errors.Join(err, editStep{back.to, back.from}.take())
			}
			return failure("change", step.to, err)
		}
		if step.from != "" {
			taken = append(taken, step)
		}
	}
	for _, path := range trash {
		_ = os.RemoveAll(path)
	}
	return nil
}

func (s editStep) take() error {
	if s.from == "" {
		return os.MkdirAll(s.to, os.ModePerm)
	}
	if err := os.MkdirAll(filepath.Dir(s.to), os.ModePerm); err != nil {
		return err
	}
	return os.Rename(s.from, s.to)
}
