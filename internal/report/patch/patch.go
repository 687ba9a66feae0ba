// Package patch writes changes to files as a unified diff, which git apply and patch -p1 take.
package patch

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Change is the text of a file, and what is to become of it.
type Change struct{ Path, Before, After string }

// Of returns a diff, and the folder to apply it in: the working one, or the nearest above it that holds all the changed files.
// Neither tool follows a link or a "..", so the diff's paths have none.
func Of(changes []Change) (text, folder string) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Before == c.After })
	working := storage.Resolved(".")
	root := working
	for i := range changes {
		changes[i].Path = storage.Resolved(changes[i].Path)
		for !filepath.IsLocal(from(root, changes[i].Path)) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	var all strings.Builder
	for _, c := range changes {
		path := filepath.ToSlash(from(root, c.Path))
		_, hunks, _ := strings.Cut(string(diff.Diff("a", []byte(c.Before), "b", []byte(c.After))), "+++ b\n")
		fmt.Fprintf(&all, "--- %s\n+++ %s\n%s", header("a/"+path), header("b/"+path), hunks)
	}
	return all.String(), from(working, root)
}

func from(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		return relative
	}
	return path
}

// header spells a name as git does: a tab ends one with spaces, and C's quotes hold one that could break the line.
func header(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			escaped.Write([]byte{'\\', c})
		case c < ' ' || c == 0x7f:
			fmt.Fprintf(&escaped, `\%03o`, c)
		default:
			escaped.WriteByte(c)
		}
	}
	switch {
	case escaped.Len() > len(name):
		return `"` + escaped.String() + `"`
	case strings.Contains(name, " "):
		return name + "\t"
	}
	return name
}
