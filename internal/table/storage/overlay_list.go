package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

// find returns a path's place, and whether the overlay has any bearing on it.
func (o *overlay) find(path string) (at place, changed bool) {
	if len(o.root.children) == 0 || path == Stdin {
		return at, false
	}
	key := overlayKey(path)
	at = o.locate(key)
	return at, at.mount != nil || at.shows != key
}

func (o *overlay) list(ctx context.Context, name string) ([]File, error) {
	o.mutex.RLock()
	defer o.mutex.RUnlock()
	folder, pattern := name, ""
	if first := strings.IndexAny(name, globCharacters); first >= 0 {
		start := strings.LastIndex(filepath.ToSlash(name[:first]), "/") + 1
		folder, pattern = name[:start], strings.TrimSuffix(name[start:], "/")
	}
	if _, changed := o.find(folder); !changed {
		return o.base.list(ctx, name)
	}
	files, err := o.listPlain(ctx, name)
	if pattern == "" || !errors.Is(err, fs.ErrNotExist) {
		return files, err
	}
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	all, err := o.listPlain(ctx, folder)
	for _, file := range all {
		if below, ok := matchBelow(pattern, file.Below); ok {
			file.Below = below
			files = append(files, file)
		}
	}
	if err == nil && len(files) == 0 {
		return nil, errNoMatch
	}
	return files, err
}

// listPlain lists a file or a folder, under the paths that the overlay gives its files.
func (o *overlay) listPlain(ctx context.Context, name string) (files []File, err error) {
	at := o.locate(overlayKey(name))
	if found, err := o.probe(ctx, at); err != nil {
		return nil, err
	} else if found == absent {
		return nil, fs.ErrNotExist
	}
	err = o.eachFile(ctx, at, "", func(real File, below string) {
		file := real
		file.Path, file.Below, file.origin = joinPath(name, below), below, movedFrom{real}
		files = append(files, file)
	})
	return files, err
}

func (o *overlay) eachFile(ctx context.Context, at place, below string, visit func(real File, below string)) error {
	if at.shows != "" {
		files, err := o.base.list(ctx, at.shows)
		if err != nil && !isAbsent(err) {
			return err
		}
		for _, file := range files {
			if first, _, _ := strings.Cut(file.Below, "/"); at.mount == nil || at.children[first] == nil {
				visit(file, path.Join(below, file.Below))
			}
		}
	}
	if at.mount == nil {
		return nil
	}
	for name := range at.children {
		if !isHidden(name) {
			if err := o.eachFile(ctx, at.child(name), path.Join(below, name), visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// movedFrom is the origin of a file that an overlay may show at another path.
type movedFrom struct{ real File }

func (m movedFrom) open(ctx context.Context, _ *File) (content, error) {
	return m.real.origin.open(ctx, &m.real)
}

func (o *overlay) children(ctx context.Context, folder string) (entries []Entry, err error) {
	o.mutex.RLock()
	defer o.mutex.RUnlock()
	at, changed := o.find(folder)
	if !changed {
		return o.base.children(ctx, folder)
	}
	if err = fs.ErrNotExist; at.shows != "" {
		entries, err = o.base.children(ctx, at.shows)
	}
	if err != nil && (!isAbsent(err) || at.mount == nil || !at.folder) {
		return nil, err
	}
	if at.mount != nil {
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return at.children[e.Name] != nil })
		for name := range at.children {
			if found, err := o.probe(ctx, at.child(name)); err != nil {
				return nil, err
			} else if found != absent {
				entries = append(entries, Entry{Name: name, IsFolder: found == aFolder})
			}
		}
	}
	for i := range entries {
		entries[i].Path = joinPath(folder, entries[i].Name)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries, nil
}

// presence is what is at a path.
type presence uint8

const (
	absent presence = iota
	aFile
	aFolder
)

func (o *overlay) presenceAt(ctx context.Context, path string) (presence, error) {
	o.mutex.RLock()
	defer o.mutex.RUnlock()
	return o.probe(ctx, o.locate(overlayKey(path)))
}

func (o *overlay) probe(ctx context.Context, at place) (presence, error) {
	switch {
	case at.mount != nil && at.folder:
		return aFolder, nil
	case at.shows == "":
		return absent, nil
	}
	if isFolder, err := o.base.IsFolder(ctx, at.shows); isFolder || err != nil {
		return aFolder, err
	}
	if IsRemote(at.shows) {
		named, err := o.base.objectAt(ctx, at.shows)
		if err != nil {
			return absent, err
		}
		switch files, err := named.named(ctx); {
		case len(files) > 0:
			return aFile, nil
		case errors.Is(err, fs.ErrPermission): // how a missing key looks to one who may list only part of the bucket
			return absent, nil
		default:
			return absent, err
		}
	}
	_, err := os.Stat(at.shows)
	if isAbsent(err) {
		return absent, nil
	}
	return aFile, err
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// joinPath spells a path below another as a listing of that would.
func joinPath(folder, below string) string {
	local, err := localPath(folder)
	switch {
	case err == nil:
		return filepath.Join(local, below)
	case below == "":
		return folder
	}
	return strings.TrimSuffix(folder, "/") + "/" + below
}
