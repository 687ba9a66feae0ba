package txlog

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Folder is the log's in the table's, and LastCheckpointName is a file in it.
const (
	Folder             = "_delta_log"
	LastCheckpointName = "_last_checkpoint"
)

// CommitName returns the name of a version's commit.
func CommitName(version int64) string { return fmt.Sprintf("%020d.json", version) }

// CheckpointName returns the name of a version's classic checkpoint.
func CheckpointName(version int64) string { return fmt.Sprintf("%020d.checkpoint.parquet", version) }

// Path returns where a file of the log is.
func (l *Log) Path(name string) string { return storage.Join(l.Table, Folder+"/"+name) }

// EncodePath spells a path below the table's folder as an action has it.
func EncodePath(below string) string {
	return strings.ReplaceAll((&url.URL{Path: below}).EscapedPath(), ":", "%3A")
}

// Resolve returns where the file is that an action's path names. All spellings of a place give one result.
func (l *Log) Resolve(uri string) (string, error) { return resolve(l.Table, uri) }

func resolve(folder, uri string) (string, error) {
	scheme, rest := cutScheme(uri)
	rest, err := url.PathUnescape(rest)
	switch {
	case err != nil || rest == "":
		return "", fmt.Errorf("the path %q is no URI", uri)
	case scheme == "" && rest[0] != '/':
		return storage.Join(folder, path.Clean(rest)), nil
	case scheme == "" && storage.IsRemote(folder):
		scheme, inside := cutScheme(folder)
		bucket, _, _ := strings.Cut(strings.TrimLeft(inside, "/"), "/")
		return scheme + "://" + bucket + path.Clean(rest), nil
	case scheme == "" || scheme == "file":
		return storage.Absolute(path.Clean(strings.TrimPrefix(rest, "//localhost"))), nil
	case storage.IsRemote(scheme+"://") && storage.IsRemote(folder):
		scheme, _ = cutScheme(folder) // s3 and s3a are one place
	}
	return scheme + ":" + rest, nil
}

// cutScheme returns a URI's scheme in lower case, if it has one, and what follows the colon.
func cutScheme(uri string) (scheme, rest string) {
	scheme, rest, found := strings.Cut(uri, ":/")
	if !found || scheme == "" || strings.ContainsAny(scheme, "/=%") {
		return "", uri
	}
	return strings.ToLower(scheme), uri[len(uri)-len(rest)-1:]
}
