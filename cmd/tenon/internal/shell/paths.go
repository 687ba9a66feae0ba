package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

// pathBeingTyped matches a command up to the cursor, with the start of its path in a group.
var pathBeingTyped = lazyregexp.New(`^(?i)\s*(?:(?:source|advise\s+(?:-f|source))\s+['"]?([^;'"]*)|advise\s+['"]?([^\s;'"(*]*[./][^\s;'"*]*))$`)

// Expand puts the user's home folder in place of a leading ~, as no other shell has.
func Expand(path string) string {
	rest, ok := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); ok && err == nil {
		return home + string(filepath.Separator) + rest
	}
	return path
}

// completePath lists what the last name of a path may become, if typed ends in a command's path.
func completePath(typed string) (head string, names []string, isPath bool) {
	match := pathBeingTyped().FindStringSubmatch(typed)
	if match == nil {
		return "", nil, false
	}
	folder, start := filepath.Split(match[1] + match[2])
	entries, _ := os.ReadDir(cmp.Or(Expand(folder), "."))
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		hidden := strings.HasPrefix(name, ".") && start == ""
		if strings.HasPrefix(name, start) && !hidden && !strings.ContainsFunc(name, unicode.IsControl) {
			names = append(names, name)
		}
	}
	return strings.TrimSuffix(typed, start), names, true
}
