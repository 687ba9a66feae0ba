package storage

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// successMarker is the empty file by which Spark says that a folder is whole. It is absent while the folder changes.
const successMarker = "_SUCCESS"

// Folder is a set of files that enters a folder on Commit, and until then leaves it alone.
// Its methods are for one goroutine at a time.
type Folder struct {
	// Admit, if set, is shown the folder's data files on Commit if another writer has added some, and may refuse.
	Admit func(files []File) error

	store   *Store
	path    string
	mode    catalog.WriteMode
	staging staging
	// before is what the folder held at the start, by File.Below.
	before map[string]File
	// added holds the names of the new files, and partitions the partitionKey of each.
	added, partitions map[string]bool
}

// staging is where a folder's files wait.
type staging interface {
	// contents yields all that the folder holds, hidden or not, but for drafts. The name of a folder ends in a slash.
	contents() iter.Seq2[File, error]
	start() error
	create(name string) (draft, error)
	publish(f *Folder) error
	discard()
}

// CreateFolder starts a write to the folder at path. The caller must Commit or Abort it.
func (s *Store) CreateFolder(ctx context.Context, path string, mode catalog.WriteMode) (*Folder, error) {
	f, err := s.examineFolder(ctx, path, mode)
	if err == nil {
		err = f.staging.start()
	}
	if err != nil {
		return nil, failure("write", path, err)
	}
	return f, nil
}

// CheckFolder returns the error with which CreateFolder would refuse a path, and changes nothing.
func (s *Store) CheckFolder(ctx context.Context, path string, mode catalog.WriteMode) error {
	_, err := s.examineFolder(ctx, path, mode)
	return failure("write", path, err)
}

func (s *Store) examineFolder(ctx context.Context, path string, mode catalog.WriteMode) (_ *Folder, err error) {
	f := &Folder{store: s, path: path, mode: cmp.Or(mode, catalog.ErrorIfExists), added: map[string]bool{}, partitions: map[string]bool{}}
	if err := s.checkOutsideTables(ctx, path+"/"); err != nil {
		return nil, err
	}
	switch {
	case s.overlay != nil:
		f.staging, err = s.overlay.newStaging(ctx, path, f.mode)
	case IsRemote(path):
		f.staging, err = s.newRemoteStaging(ctx, path, f.mode)
	default:
		f.staging, err = newLocalStaging(ctx, path, f.mode)
	}
	if err != nil {
		return nil, err
	}
	if f.before, err = f.survey(); err == nil && f.mode == catalog.ErrorIfExists && len(f.before) > 0 {
		err = NotEmpty(path)
	}
	return f, err
}

// survey returns what the folder holds beside this write's files, unless that includes a table's log.
func (f *Folder) survey() (map[string]File, error) {
	// A folder that will be refused anyway is searched only so far for a better reason.
	const enough = 10_000
	held := map[string]File{}
	for file, err := range f.staging.contents() {
		if err != nil {
			return nil, err
		}
		if log := TableLogNamed(strings.TrimSuffix(f.path, "/") + "/" + file.Below); log != nil {
			return nil, log.Refusal()
		}
		if file.store = f.store; !f.added[file.Below] {
			held[file.Below] = file
		}
		if f.mode == catalog.ErrorIfExists && len(held) == enough {
			break
		}
	}
	return held, nil
}

// Files returns the files that a reader would have found in the folder when the write began, ordered by path.
func (f *Folder) Files() []File { return visible(f.before) }

func visible(held map[string]File) (files []File) {
	for name, file := range held {
		if !isMarker(name) && !hasHiddenPart(name) {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// Create starts a file in the folder. Its name may hold slashes, and must be one that no other write uses.
func (f *Folder) Create(name string) (*Writer, error) {
	return f.store.newWriter(strings.TrimSuffix(f.path, "/")+"/"+name, func() (draft, error) {
		if !fs.ValidPath(name) {
			return nil, fs.ErrInvalid
		}
		if f.added[name] = true; f.mode == catalog.OverwritePartitions {
			f.partitions[partitionKey(path.Dir(name))] = true
		}
		return f.staging.create(name)
	})
}

// partitionKey is the same for the ways in which writers spell one partition's folder.
func partitionKey(folder string) string {
	parts := strings.Split(folder, "/")
	for i, part := range parts {
		if plain, err := url.PathUnescape(part); err == nil {
			part = plain
		}
		column, value, _ := strings.Cut(part, "=")
		parts[i] = strings.ToLower(column) + "=" + url.PathEscape(value)
	}
	return strings.Join(parts, "/")
}

// replacedPartition returns the folder above a name that this write replaces as a partition, or nothing.
func (f *Folder) replacedPartition(name string) string {
	for folder := path.Dir(name); f.mode == catalog.OverwritePartitions && folder != "." && folder != "/"; folder = path.Dir(folder) {
		if f.partitions[partitionKey(folder)] {
			return folder
		}
	}
	return ""
}

// claims reports whether the write means to leave none but its own files where a name is.
func (f *Folder) claims(name string) bool {
	return f.mode == catalog.ErrorIfExists || f.mode == catalog.Overwrite || f.replacedPartition(name) != ""
}

// resurvey returns what the folder holds now. If another writer has put files where this one claims to be alone,
// it returns the least of their names as rival.
func (f *Folder) resurvey() (held map[string]File, rival string, err error) {
	if held, err = f.survey(); err != nil {
		return nil, "", err
	}
	grew := false
	for name, file := range held {
		if name == successMarker || isMarker(name) || file.Same(f.before[name]) {
			continue
		}
		if grew = true; f.claims(name) && (rival == "" || name < rival) {
			rival = name
		}
	}
	if grew && rival == "" && f.Admit != nil {
		err = f.Admit(visible(held))
	}
	return held, rival, err
}

// Commit puts the files that have been committed in the folder, removes what they replace, and writes _SUCCESS.
func (f *Folder) Commit() error {
	defer f.Abort()
	err := f.store.fault(OpCommit, f.path)
	if err == nil {
		err = f.staging.publish(f)
	}
	return failure("write", f.path, err)
}

// Abort drops the new files. It does nothing after Commit, so it can be deferred.
func (f *Folder) Abort() { f.staging.discard() }
