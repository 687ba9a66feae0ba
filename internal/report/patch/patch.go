// Package patch writes changes to files as a unified diff, which git apply and patch -p1 take.
package patch

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// File returns the part of a diff that turns one text into another, or "" if they are the same.
// The path has slashes, and starts in the folder where the diff will be applied.
func File(path, before, after string) string {
	if before == after {
		return ""
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("a", []byte(before), "b", []byte(after))), "+++ b\n")
	return "--- " + header("a/"+path) + "\n+++ " + header("b/"+path) + "\n" + hunks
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
