package storage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// objectChanges is an edit's part in S3, which has no rename. New objects are uploaded before the commit, and undone
// by deleting them. Old ones are deleted after it.
type objectChanges struct {
	// Both go by the object's path. An upload's File is its source.
	uploads, doomed map[string]File
	// filled has the paths at or below which there are uploads.
	filled map[string]bool
}

func (o *objectChanges) add(files []File, to string) {
	if o.uploads == nil {
		o.uploads, o.filled = map[string]File{}, map[string]bool{}
	}
	for _, file := range files {
		path := strings.TrimSuffix(to+"/"+file.Below, "/")
		o.uploads[path] = file
		for _, folder := range foldersAround(path) {
			o.filled[folder] = true
		}
	}
}

// worthProbing keeps the local folders, and the first few in S3, where each costs requests. Those cover the folders above the rest.
func worthProbing(folders []string) []string {
	remote := 0
	return slices.DeleteFunc(folders, func(folder string) bool {
		if IsRemote(folder) {
			remote++
		}
		return IsRemote(folder) && remote > requestsAtOnce
	})
}

// everyFile returns the file at a path, or those at any depth of a folder, hidden ones too.
func (s *Store) everyFile(ctx context.Context, path string) (files []File, err error) {
	edition := s.Edition()
	err = s.do(OpList, "list", path, func() error {
		if !IsRemote(path) {
			files, err = everyLocalFile(path)
			return err
		}
		o, err := s.objectAt(ctx, path)
		if err == nil && o.key == "" {
			err = errors.New("that would empty the whole bucket")
		}
		if err == nil {
			files, err = o.named(ctx)
		}
		if err != nil {
			return err
		}
		return o.each(ctx, o.folder(), "", func(found listedKey) {
			files = append(files, o.listed(found, strings.TrimPrefix(found.key, o.folder())))
		})
	})
	for i := range files {
		files[i].store, files[i].edition = s, edition
	}
	return files, err
}

func (c *commit) deleteObjects(path string) error {
	files, err := c.store.everyFile(c.ctx, path)
	if c.objects.doomed == nil {
		c.objects.doomed = map[string]File{}
	}
	if c.objects.filled[path] { // by an earlier step of the edit
		maps.DeleteFunc(c.objects.uploads, func(to string, _ File) bool { return to == path || strings.HasPrefix(to, path+"/") })
	}
	for _, file := range files {
		if log := TableLogNamed(file.Path); log != nil && !c.owned.has(log.Folder) {
			return log.Refusal()
		}
		c.objects.doomed[file.Path] = file
	}
	return err
}

// upload records the changes to objects, and makes the new ones.
func (c *commit) upload() error {
	o := &c.objects
	for path, source := range o.uploads {
		// A marker that would be deleted and put back just stays.
		if _, ok := o.doomed[path]; ok && strings.HasSuffix(path, "/"+successMarker) {
			delete(o.doomed, path)
			delete(o.uploads, path)
		} else if isMarker(source.Path) {
			delete(o.uploads, path)
		}
	}
	if len(o.uploads)+len(o.doomed) == 0 {
		return nil
	}
	r := round{uploads: slices.Sorted(maps.Keys(o.uploads)), doomed: slices.Sorted(maps.Keys(o.doomed))}
	// Undoing deletes every upload's key, so none may be in use.
	err := c.store.eachObject(c.ctx, OpList, "write", r.uploads, requestsAtOnce, func(target object, _ string) error {
		there, err := target.named(c.ctx)
		if len(there) > 0 {
			return errors.New("something else has that name")
		}
		return err
	})
	if err == nil {
		err = c.record(r, !c.temporary)
	}
	isLarge := func(path string) bool { return o.uploads[path].Size > smallFileBytes }
	send := func(paths []string, atOnce int) error {
		return c.store.eachObject(c.ctx, OpWrite, "write", paths, atOnce, func(target object, path string) error {
			return target.copyFrom(c.ctx, o.uploads[path])
		})
	}
	return inTurn(
		func() error { return err },
		func() error {
			return send(slices.DeleteFunc(slices.Clone(r.uploads), func(path string) bool { return !isLarge(path) }), 1)
		},
		func() error { return send(slices.DeleteFunc(r.uploads, isLarge), requestsAtOnce) },
	)
}

func (o object) copyFrom(ctx context.Context, file File) error {
	source, err := file.Stream(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if file.Size > smallFileBytes {
		return o.send(ctx, source, catalog.Overwrite)
	}
	data, err := io.ReadAll(source)
	if err != nil {
		return err
	}
	return o.put(ctx, bytes.NewReader(data))
}

func (s *Store) removeObjects(ctx context.Context, paths []string) error {
	return s.eachObject(ctx, OpRemove, "remove", paths, requestsAtOnce, func(o object, _ string) error {
		// Asking first finds the bucket's region, and spares a user who may not write a refusal to delete what was never written.
		if there, err := o.named(ctx); err == nil && len(there) == 0 && !isMarker(o.key) {
			return nil
		}
		return o.remove(ctx)
	})
}

// eachObject starts no request after a failure, but lets those under way end: an upload could land after it had been undone.
func (s *Store) eachObject(ctx context.Context, op Op, verb string, paths []string, atOnce int, act func(o object, path string) error) error {
	if len(paths) == 0 {
		return nil
	}
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, path := range paths {
		if failed.Err() != nil {
			break
		}
		group.Go(func() error {
			return s.do(op, verb, path, func() error {
				o, err := s.objectAt(ctx, path)
				if err != nil {
					return err
				}
				return act(o, path)
			})
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
