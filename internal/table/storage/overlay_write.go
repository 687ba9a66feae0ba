package storage

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// overlayStaging is the staging of a folder that only an overlay will have.
type overlayStaging struct {
	ctx           context.Context
	overlay       *overlay
	final, hidden string
}

// newStaging refuses what a real write would.
func (o *overlay) newStaging(ctx context.Context, path string, mode catalog.WriteMode) (staging, error) {
	if !IsRemote(path) {
		if _, err := newLocalStaging(ctx, path, mode); err != nil {
			return nil, err
		}
	}
	log, err := o.base.TableLogBelow(ctx, path)
	if log != nil {
		err = log.Refusal()
	}
	return &overlayStaging{ctx: ctx, overlay: o, final: path}, err
}

func (s *overlayStaging) contents() iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		files, err := s.overlay.list(s.ctx, s.final)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			yield(File{}, err)
			return
		}
		for _, file := range files {
			if !yield(file, nil) {
				return
			}
		}
	}
}

func (s *overlayStaging) start() (err error) {
	s.hidden, err = s.overlay.newFolder()
	return err
}

func (s *overlayStaging) create(name string) (draft, error) {
	return createScratch(filepath.Join(s.hidden, name))
}

func (s *overlayStaging) publish(f *Folder) error {
	var edit Edit
	if f.mode == catalog.Overwrite {
		edit.Delete(s.final)
	}
	for name := range f.before {
		if partition := f.replacedPartition(name); partition != "" {
			edit.Delete(joinPath(s.final, partition))
		}
	}
	edit.MakeFolder(s.final)
	for name := range f.added {
		edit.Move(filepath.Join(s.hidden, name), joinPath(s.final, name))
	}
	s.overlay.apply(&edit)
	return nil
}

func (*overlayStaging) discard() {}

// createFile starts a file that only the overlay will have.
func (o *overlay) createFile(ctx context.Context, path string, mode catalog.WriteMode) (draft, error) {
	switch found, err := o.presenceAt(ctx, path); {
	case err != nil:
		return nil, err
	case found == aFolder:
		return nil, ErrIsFolder
	case found == aFile && mode == catalog.ErrorIfExists:
		return nil, errFileExists(path)
	}
	folder, err := o.newFolder()
	if err != nil {
		return nil, err
	}
	file, err := createScratch(filepath.Join(folder, "file"))
	return overlayDraft{file, o, path}, err
}

type overlayDraft struct {
	scratchFile
	overlay *overlay
	final   string
}

func (d overlayDraft) commit() error {
	err := d.Close()
	if err == nil {
		var edit Edit
		edit.Move(d.Name(), d.final)
		d.overlay.apply(&edit)
	}
	return err
}

// scratchFile need not outlive a crash, so it is never synced.
type scratchFile struct{ *os.File }

func createScratch(path string) (scratchFile, error) {
	if err := os.MkdirAll(filepath.Dir(path), os.ModePerm); err != nil {
		return scratchFile{}, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return scratchFile{file}, err
}

func (f scratchFile) commit() error { return f.Close() }

func (f scratchFile) abort() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}
