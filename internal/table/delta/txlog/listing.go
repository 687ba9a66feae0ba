package txlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	versionDigits = 20
	partDigits    = 10
	// largestHint leaves room for the schema and the sidecars that a hint may list.
	largestHint = 16 << 20
)

// listing is a log's commits and complete checkpoints from some version on, each in ascending order.
type listing struct {
	commits     []commitFile
	checkpoints []checkpoint
	// latest is the highest version that any of them has, or a part of a checkpoint. It is -1 if there are none.
	latest int64
}

type commitFile struct {
	storage.File
	version int64
	// time is set in a timeline.
	time time.Time
}

type checkpoint struct {
	version int64
	parts   []storage.File
}

// emptyTable is the checkpoint before the first commit.
var emptyTable = checkpoint{version: -1}

func (l *Log) list(ctx context.Context, from int64) (*listing, error) {
	files, err := l.Store.FilesIn(ctx, storage.Join(l.Table, Folder), fmt.Sprintf("%020d", from))
	if err != nil {
		return nil, err
	}
	type partSet struct{ version, count int64 }
	listed, parts := &listing{latest: -1}, map[partSet][]storage.File{}
	for _, file := range files {
		digits, rest, _ := strings.Cut(file.Below, ".")
		version, ok := parseDigits(digits, versionDigits)
		if !ok {
			continue
		}
		if rest == "json" {
			listed.commits, listed.latest = append(listed.commits, commitFile{File: file, version: version}), version
		} else if count := checkpointParts(rest); count > 0 {
			// Even a checkpoint that is of no use shows that its version was committed.
			if listed.latest = version; file.Size == 0 {
				continue
			}
			set := partSet{version, count}
			if parts[set] = append(parts[set], file); int64(len(parts[set])) == count {
				listed.checkpoints = append(listed.checkpoints, checkpoint{version, parts[set]})
				delete(parts, set)
			}
		}
	}
	return listed, nil
}

// checkpointParts returns how many files make up the checkpoint whose name ends so, or 0 if it is no checkpoint's.
func checkpointParts(ending string) int64 {
	words := strings.Split(ending, ".")
	isParquet := words[len(words)-1] == "parquet"
	switch {
	case words[0] != "checkpoint":
	case len(words) == 2 && isParquet, len(words) == 3 && (isParquet || words[2] == "json") && uuid.Validate(words[1]) == nil:
		return 1
	case len(words) == 4 && isParquet:
		part, _ := parseDigits(words[1], partDigits)
		if count, ok := parseDigits(words[2], partDigits); ok && part >= 1 && part <= count {
			return count
		}
	}
	return 0
}

func parseDigits(text string, length int) (int64, bool) {
	n, err := strconv.ParseUint(text, 10, 62)
	return int64(n), err == nil && len(text) == length
}

// hint returns the version that _last_checkpoint names, or 0 if it is of no use.
func (l *Log) hint(ctx context.Context) int64 {
	file, err := l.Store.Stat(ctx, l.Path(LastCheckpointName))
	if err != nil || file.Size > largestHint {
		return 0
	}
	text, err := file.ReadAll(ctx)
	if err != nil {
		return 0
	}
	return max(0, gjson.GetBytes(text, "version").Int())
}

// start is a checkpoint from which a version might be built.
type start struct {
	listing    *listing
	checkpoint checkpoint
	version    int64
}

// starts yields the newest first, and the empty table last. It lists the whole log only when those from the hint on are used up.
func (l *Log) starts(ctx context.Context, wanted int64) iter.Seq2[start, error] {
	return func(yield func(start, error) bool) {
		for _, from := range slices.Compact([]int64{l.hint(ctx), 0}) {
			if wanted != Latest && wanted < from {
				continue
			}
			listed, err := l.list(ctx, from)
			if err == nil && from == 0 && listed.latest < 0 {
				err = fmt.Errorf("%w at %s: it has no commit in a folder named %s", ErrNoTable, l.Table, Folder)
			}
			if err != nil {
				yield(start{}, err)
				return
			} else if from == 0 {
				listed.checkpoints = slices.Insert(listed.checkpoints, 0, emptyTable)
			}
			version := wanted
			if wanted == Latest {
				version = listed.latest
			}
			for _, c := range slices.Backward(listed.checkpoints) {
				if c.version <= version && !yield(start{listed, c, version}, nil) {
					return
				}
			}
		}
	}
}

// earliest returns the first version that needs no commit from before the listing.
func (s *listing) earliest() int64 {
	if len(s.checkpoints) == 0 || len(s.commits) > 0 && s.commits[0].version == 0 {
		return 0
	}
	return s.checkpoints[0].version
}

// between returns the listed commits from one version to another, both included.
func (s *listing) between(first, last int64) []commitFile {
	position := func(version int64) int {
		at, _ := slices.BinarySearchFunc(s.commits, version, func(c commitFile, version int64) int { return cmp.Compare(c.version, version) })
		return at
	}
	return s.commits[position(first):position(max(first, last+1))]
}

// commitFiles is between without gaps. It looks for a commit that is not listed, as a listing can miss one that is made meanwhile.
func (l *Log) commitFiles(ctx context.Context, listed *listing, first, last int64) (files []commitFile, err error) {
	known := listed.between(first, last)
	for version := first; version <= last; version++ {
		if len(known) > 0 && known[0].version == version {
			files, known = append(files, known[0]), known[1:]
			continue
		}
		file, err := l.Store.Stat(ctx, l.Path(CommitName(version)))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, l.gapAt(version, last)
		} else if err != nil {
			return nil, err
		}
		files = append(files, commitFile{File: file, version: version})
	}
	return files, nil
}

func (l *Log) gapAt(version, wanted int64) error {
	return diag.DeltaVersionsNotContiguous.With("", version-1, "", wanted).Errorf(
		"the log of the Delta table %s has a gap: version %d (%s) is missing", l.Table, version, CommitName(version))
}
