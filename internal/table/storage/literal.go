package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"
)

// A table's log names files exactly. So here no path is a glob, and no file is hidden.

// Join returns the path of something below a folder. The rest has slashes.
func Join(folder, below string) string { return joinPath(folder, below) }

// Stat returns the file at a path. If there is none, the error is fs.ErrNotExist.
func (s *Store) Stat(ctx context.Context, path string) (File, error) {
	file, err := s.stat(ctx, path)
	return file, failure("read", path, err)
}

func (s *Store) stat(ctx context.Context, path string) (file File, err error) {
	if s.overlay != nil {
		return s.overlay.stat(ctx, path)
	}
	if err := s.fault(OpList, path); err != nil {
		return file, err
	}
	edition := s.Edition()
	if IsRemote(path) {
		file, err = s.statRemote(ctx, path)
	} else {
		file, err = statLocal(path)
	}
	file.store, file.edition = s, edition
	return file, err
}

func statLocal(path string) (File, error) {
	path, err := localPath(path)
	if err != nil {
		return File{}, err
	}
	info, err := os.Stat(path)
	if isAbsent(err) || err == nil && !info.Mode().IsRegular() {
		return File{}, fs.ErrNotExist
	} else if err != nil {
		return File{}, err
	}
	return localFile(path, "", info), nil
}

func (s *Store) statRemote(ctx context.Context, path string) (File, error) {
	o, err := s.objectAt(ctx, path)
	if err != nil {
		return File{}, err
	}
	files, err := o.named(ctx)
	if len(files) == 0 && err == nil {
		err = fs.ErrNotExist
	}
	if err != nil {
		return File{}, err
	}
	return files[0], nil
}

func (o *overlay) stat(ctx context.Context, path string) (File, error) {
	o.mutex.RLock()
	at, changed := o.find(path)
	o.mutex.RUnlock()
	if !changed {
		return o.base.stat(ctx, path)
	} else if at.shows == "" {
		return File{}, fs.ErrNotExist
	}
	real, err := o.base.stat(ctx, at.shows)
	file := real
	file.Path, file.origin = joinPath(path, ""), movedFrom{real}
	return file, err
}

// FilesIn returns the files that are directly in a folder and whose names sort after a text, ordered by name, which is their Below.
// There are none if the folder is missing.
func (s *Store) FilesIn(ctx context.Context, folder, after string) ([]File, error) {
	files, err := s.filesIn(ctx, folder, after)
	if isAbsent(err) {
		return nil, nil
	}
	return files, failure("list", folder, err)
}

func (s *Store) filesIn(ctx context.Context, folder, after string) (files []File, err error) {
	if s.overlay != nil && !s.overlay.hasChanged(folder) {
		return s.overlay.base.filesIn(ctx, folder, after)
	}
	if err := s.fault(OpList, folder); err != nil {
		return nil, err
	}
	if s.overlay == nil && IsRemote(folder) {
		return s.remoteFilesIn(ctx, folder, after)
	}
	entries, err := s.children(ctx, folder)
	for _, entry := range entries {
		if entry.IsFolder || entry.Name <= after {
			continue
		}
		file, err := s.stat(ctx, entry.Path)
		if file.Below = entry.Name; err == nil {
			files = append(files, file)
		} else if !errors.Is(err, fs.ErrNotExist) { // another writer's draft may be gone by now
			return nil, fmt.Errorf("%s: %w", entry.Name, plainCause(err))
		}
	}
	return files, err
}

func (o *overlay) hasChanged(path string) bool {
	o.mutex.RLock()
	defer o.mutex.RUnlock()
	_, changed := o.find(path)
	return changed
}

func (s *Store) remoteFilesIn(ctx context.Context, folder, after string) (files []File, err error) {
	o, err := s.objectAt(ctx, folder)
	if err != nil {
		return nil, err
	}
	for found, err := range o.keysAfter(ctx, o.folder(), "/", after) {
		if err != nil {
			return nil, err
		}
		if name := strings.TrimPrefix(found.key, o.folder()); !isMarker(found.key) && name > after {
			file := o.listed(found, name)
			file.store = s
			files = append(files, file)
		}
	}
	return files, nil
}

// Recorded returns a file as a log describes it, without looking for it. Such a file never changes,
// so only its size is checked: a copy of the table has other times.
func (s *Store) Recorded(path string, size int64, modified time.Time) File {
	return File{Path: path, Size: size, Modified: modified, store: s, edition: s.Edition(), origin: recorded{}}
}

type recorded struct{}

var errMissing = fmt.Errorf("the table's log names it, but it is missing, as after VACUUM or an incomplete copy: %w", fs.ErrNotExist)

func (recorded) open(ctx context.Context, file *File) (content, error) {
	s := file.store
	if s.overlay == nil && IsRemote(file.Path) {
		o, err := s.objectAt(ctx, file.Path)
		return &objectContent{object: o, ctx: ctx, gone: errMissing}, err
	}
	opened, size, err := s.openAsItIs(ctx, file)
	if isAbsent(err) {
		return nil, errMissing
	} else if err == nil && size != file.Size {
		_ = opened.Close()
		return nil, fmt.Errorf("it has %d bytes, but the table's log says %d", size, file.Size)
	}
	return opened, err
}

func (s *Store) openAsItIs(ctx context.Context, file *File) (_ content, size int64, err error) {
	if s.overlay != nil {
		real, err := s.stat(ctx, file.Path)
		if err != nil {
			return nil, 0, err
		}
		opened, err := real.origin.open(ctx, &real)
		return opened, real.Size, err
	}
	found := *file
	if found.Path, err = localPath(file.Path); err != nil {
		return nil, 0, err
	}
	opened, err := s.history.open(&found)
	if err != nil {
		return nil, 0, err
	}
	info, err := opened.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, opened.Close())
	}
	found.Size, found.Modified = info.Size(), info.ModTime()
	return &diskContent{File: opened, listed: &found}, found.Size, nil
}

// Check returns the error that opening the file would.
func (f File) Check(ctx context.Context) error {
	h, err := f.Open(ctx)
	if err != nil {
		return err
	}
	return h.Close()
}

// ReadAll returns the file's bytes.
func (f File) ReadAll(ctx context.Context) ([]byte, error) {
	stream, err := f.Stream(ctx)
	if err != nil {
		return nil, err
	}
	data := make([]byte, f.Size)
	_, err = io.ReadFull(stream, data)
	return data, errors.Join(err, stream.Close())
}
