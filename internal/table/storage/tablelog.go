package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// TableLog is the record by which a table knows its files. The files in such a table's folder are not its rows:
// some have been deleted or never committed, and a new one does not count.
type TableLog struct {
	// Kind completes "the folder is", as in "a Delta table".
	Kind string
	// Format is empty if such a table cannot be read.
	Format string
	// Folder is the table's, and Name that of the log's folder in it.
	Folder, Name string
}

// The folders of logs. IcebergLog is one only if it holds a file that IsIcebergMetadata, since other folders have this name too.
const (
	DeltaLog   = "_delta_log"
	IcebergLog = "metadata"
)

var tableLogs = [...]TableLog{
	{Kind: "a Delta table", Format: catalog.Delta, Name: DeltaLog},
	{Kind: "an Iceberg table", Format: catalog.Iceberg, Name: IcebergLog},
	{Kind: "a Hudi table", Name: ".hoodie"},
	{Kind: "the output of a Spark stream", Name: "_spark_metadata"},
}

// TableLogPattern is a glob that matches a log from its table's folder.
const TableLogPattern = "{_delta_log,.hoodie,_spark_metadata,metadata/*.metadata.json,metadata/*.metadata.json.gz}"

// IsIcebergMetadata reports whether a file is named as those are that describe an Iceberg table.
func IsIcebergMetadata(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".gz"), ".metadata.json")
}

// TableLogNamed returns the log that a name in a listing is part of, or nil. The name has slashes, and a folder's ends in one.
func TableLogNamed(name string) *TableLog {
	for start := 0; ; {
		part, rest, isFolder := strings.Cut(name[start:], "/")
		if !isFolder {
			return nil
		}
		for _, log := range tableLogs {
			if part == log.Name && (part != IcebergLog || !strings.Contains(rest, "/") && IsIcebergMetadata(rest)) {
				return log.in(strings.TrimSuffix(name[:start], "/"))
			}
		}
		start += len(part) + 1
	}
}

func (l TableLog) in(folder string) *TableLog {
	l.Folder = folder
	return &l
}

// TableLogAround returns a log that is directly in one of the paths or in a folder above one, or nil.
// A path need not exist, and is no glob. Each folder is examined once, and one that the user may not list is passed over.
func (s *Store) TableLogAround(ctx context.Context, paths ...string) (*TableLog, error) {
	return s.tableLogAround(ctx, paths, nil)
}

func (s *Store) tableLogAround(ctx context.Context, paths []string, except ownedLogs) (*TableLog, error) {
	var folders []string
	seen := map[string]bool{}
	for _, path := range paths {
		for _, folder := range foldersAround(path) {
			if !seen[folder] {
				seen[folder], folders = true, append(folders, folder)
			}
		}
	}
	found := make([]*TableLog, len(folders)*len(tableLogs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * requestsAtOnce)
	for i := range found {
		log := tableLogs[i%len(tableLogs)].in(folders[i/len(tableLogs)])
		if IsRemote(log.Folder) {
			group.Go(func() error {
				exists, err := s.remoteLogExists(ctx, log)
				if exists {
					found[i] = log
				}
				return failure("list", log.Folder, err)
			})
		} else if localLogExists(log) {
			found[i] = log
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(found, func(log *TableLog) bool { return log != nil && !except.has(log.Folder) }); i >= 0 {
		return found[i], nil
	}
	return nil, nil
}

// foldersAround returns a path and the folders above it. On disk those are the ones above each link on the way too.
func foldersAround(path string) (folders []string) {
	if IsRemote(path) {
		for path = strings.TrimRight(path, "/"); strings.Count(path, "/") >= 2; path = path[:strings.LastIndex(path, "/")] {
			folders = append(folders, path)
		}
		return folders
	}
	local, err := localPath(path)
	if err != nil || path == Stdin {
		return nil
	}
	for _, folder := range []string{Absolute(local), Resolved(local)} {
		for ; !slices.Contains(folders, folder); folder = filepath.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func localLogExists(log *TableLog) bool {
	path := filepath.Join(log.Folder, log.Name)
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return false
	}
	if log.Name != IcebergLog {
		return true
	}
	entries, _ := os.ReadDir(path)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return IsIcebergMetadata(entry.Name()) })
}

func (s *Store) remoteLogExists(ctx context.Context, log *TableLog) (bool, error) {
	o, err := s.objectAt(ctx, log.Folder+"/"+log.Name)
	if err != nil {
		return false, err
	}
	for found, err := range o.keys(ctx, o.folder(), "/") {
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			break
		}
		if err != nil || log.Name != IcebergLog || IsIcebergMetadata(found.key) {
			return err == nil, err
		}
	}
	return false, nil
}

// TableLogBelow returns a log at any depth of a folder, or nil. It follows no link inside the folder.
func (s *Store) TableLogBelow(ctx context.Context, folder string) (*TableLog, error) {
	return s.tableLogBelow(ctx, folder, nil)
}

func (s *Store) tableLogBelow(ctx context.Context, folder string, except ownedLogs) (*TableLog, error) {
	find := localLogBelow
	if IsRemote(folder) {
		find = s.remoteLogBelow
	}
	log, err := find(ctx, folder, except)
	return log, failure("list", folder, err)
}

func localLogBelow(ctx context.Context, folder string, except ownedLogs) (found *TableLog, err error) {
	if folder, err = localPath(folder); err != nil {
		return nil, err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, nil
	}
	err = filepath.WalkDir(Resolved(folder), func(path string, entry fs.DirEntry, err error) error {
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		for _, log := range tableLogs {
			if err == nil && entry.Name() == log.Name && localLogExists(log.in(filepath.Dir(path))) && !except.has(filepath.Dir(path)) {
				found = log.in(filepath.Dir(path))
				return fs.SkipAll
			}
		}
		return ctx.Err()
	})
	return found, err
}

func (s *Store) remoteLogBelow(ctx context.Context, folder string, except ownedLogs) (*TableLog, error) {
	o, err := s.objectAt(ctx, folder)
	if err != nil {
		return nil, err
	}
	for found, err := range o.keys(ctx, o.folder(), "") {
		if err != nil {
			return nil, err
		}
		if log := TableLogNamed(o.root + found.key); log != nil && !except.has(log.Folder) {
			return log, nil
		}
	}
	return nil, nil
}
