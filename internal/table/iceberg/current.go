package iceberg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// A catalog knows which metadata file is current, and a folder only suggests it. So the file with the highest number
// is taken only if everything else in the folder agrees.

const (
	hintName     = "version-hint.text"
	maxHintBytes = 1 << 10
	// unnumbered is the number of a file whose name has none.
	unnumbered = -1
	// shownCandidates is the most files that an error lists.
	shownCandidates = 8
)

// candidate is a metadata file in a table's folder.
type candidate struct {
	storage.File
	number int64
	// isRenamed says that the name is vN. Such a file appears by the commit itself, so none is left by a commit that failed.
	isRenamed bool
}

// stemOf returns a metadata file's name without its extensions.
func stemOf(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".metadata.json"), ".gz")
}

func numberOf(name string) (number int64, isRenamed bool) {
	digits, isRenamed := strings.CutPrefix(stemOf(name), "v")
	// A name that is only a UUID may start with digits too.
	if before, id, ok := strings.Cut(digits, "-"); ok && !isRenamed && (len(before) != 8 || strings.Count(id, "-") != 3) {
		digits = before
	}
	n, err := strconv.ParseUint(digits, 10, 62)
	if err != nil {
		return unnumbered, false
	}
	return int64(n), isRenamed
}

// findMetadata reads the metadata file at a path, or the current one of the table whose folder it is.
func findMetadata(ctx context.Context, store *storage.Store, location string) (*metadata, error) {
	if storage.IsIcebergMetadata(location) {
		file, err := store.Stat(ctx, location)
		if err != nil {
			return nil, err
		}
		return readMetadata(ctx, file)
	}
	// The hint is written after its file, so it is read before the listing.
	folder := storage.Join(location, storage.IcebergLog)
	hint, err := readHint(ctx, store, storage.Join(folder, hintName))
	if err != nil {
		return nil, err
	}
	candidates, err := listCandidates(ctx, store, folder)
	if err != nil {
		return nil, err
	}
	top := candidates[len(candidates)-1]
	tied := candidates[slices.IndexFunc(candidates, func(c candidate) bool { return c.number == top.number }):]
	if named := slices.DeleteFunc(slices.Clone(tied), func(c candidate) bool { return stemOf(c.Below) != stemOf(hint) }); len(named) == 1 {
		return readMetadata(ctx, named[0].File)
	} else if len(tied) > 1 {
		return nil, inDoubt("no one file has the highest number", tied...)
	}
	if err := checkHint(hint, candidates); err != nil {
		return nil, err
	}
	m, err := readMetadata(ctx, top.File)
	if err != nil {
		return nil, err
	}
	return m, checkDescent(ctx, m, candidates)
}

// readHint returns "" if there is none.
func readHint(ctx context.Context, store *storage.Store, location string) (string, error) {
	var text []byte
	file, err := store.Stat(ctx, location)
	if err == nil && file.Size <= maxHintBytes {
		text, err = file.ReadAll(ctx)
	}
	if isReplaced(err) {
		return "", nil
	}
	return strings.TrimSpace(strings.TrimPrefix(string(text), byteOrderMark)), err
}

// listCandidates returns at least one file, ordered by number.
func listCandidates(ctx context.Context, store *storage.Store, folder string) (candidates []candidate, err error) {
	files, err := store.FilesIn(ctx, folder, "")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if storage.IsIcebergMetadata(file.Below) && !strings.HasPrefix(file.Below, ".") {
			number, isRenamed := numberOf(file.Below)
			candidates = append(candidates, candidate{file, number, isRenamed})
		}
	}
	// A table that commits by renaming writes each file under a random name first.
	if slices.ContainsFunc(candidates, func(c candidate) bool { return c.isRenamed }) {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.number == unnumbered && uuid.Validate(stemOf(c.Below)) == nil })
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("there is no metadata file in %s", folder)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.number, b.number) })
	return candidates, nil
}

// isReplaced reports whether a file is gone or has changed, as the hint is at each commit.
func isReplaced(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, storage.ErrChanged)
}

// checkHint allows a hint to lag behind files that were committed by renaming. One that is no version says nothing.
func checkHint(hint string, candidates []candidate) error {
	version, _ := numberOf(hint)
	if version == unnumbered {
		return nil
	}
	top := candidates[len(candidates)-1]
	for _, c := range candidates {
		if c.isRenamed && c.number == version+1 {
			version++
		}
	}
	if namesFile := strings.Contains(hint, "-"); version != top.number || namesFile {
		return inDoubt(fmt.Sprintf("%s says %s, which does not lead to %s", hintName, hint, top.Below), candidates...)
	}
	return nil
}

// checkDescent makes sure that the last candidate, whose metadata is m, comes from all the others.
func checkDescent(ctx context.Context, m *metadata, candidates []candidate) error {
	top, others := candidates[len(candidates)-1], candidates[:len(candidates)-1]
	logged, reach := map[string]bool{}, top.number
	for _, entry := range m.MetadataLog {
		name := path.Base(filepath.ToSlash(entry.File))
		number, _ := numberOf(name)
		if logged[stemOf(name)] = true; number != unnumbered {
			reach = min(reach, number)
		}
	}
	others = slices.DeleteFunc(slices.Clone(others), func(c candidate) bool { return logged[stemOf(c.Below)] })
	for i, c := range others {
		isLast := i == len(others)-1
		switch {
		case c.number >= reach || c.number == unnumbered:
			return inDoubt(fmt.Sprintf("the metadata-log of %s lacks %s", top.Below, c.Below), c, top)
		case !isLast && others[i+1].number == c.number:
			return inDoubt(fmt.Sprintf("two files have the number %d", c.number), c, others[i+1], top)
		case i > 0 && !isLast && others[i+1].number == c.number+1:
			continue // of the files that the log has forgotten, the ends of each run stand for the rest
		}
		old, err := readMetadata(ctx, c.File)
		switch {
		case isReplaced(err):
		case err != nil:
			return err
		case old.UUID != "" && old.UUID != m.UUID:
			return inDoubt(fmt.Sprintf("it holds tables with the UUIDs %s and %s", m.UUID, old.UUID), c, top)
		case old.UpdatedMillis > m.UpdatedMillis:
			return inDoubt(fmt.Sprintf("%s was written after %s", c.Below, top.Below), c, top)
		}
	}
	return nil
}

// inDoubt takes candidates in ascending order.
func inDoubt(reason string, candidates ...candidate) error {
	var list strings.Builder
	for _, c := range slices.Backward(candidates[max(0, len(candidates)-shownCandidates):]) {
		list.WriteString("\n  " + c.Path)
	}
	if more := len(candidates) - shownCandidates; more > 0 {
		fmt.Fprintf(&list, "\n  and %d more", more)
	}
	return fmt.Errorf("its folder leaves the current metadata in doubt: %s; in place of the folder, name the metadata file that its catalog has. Candidates:%s",
		reason, &list)
}
