package source

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// placed is a file and what its folders say.
type placed struct {
	storage.File
	// keys and values, which are still escaped, are those of the last run of key=value folders above the file.
	keys, values []string
	// root is the folder above that run, or the file's own if there is none.
	root string
}

// placeFiles returns the files that Spark would read, each with its partition.
func placeFiles(files []storage.File, spec Spec) ([]placed, error) {
	options := format.Options(spec.Options)
	recursive, err := options.Bool(optionRecursive, false)
	if err != nil {
		return nil, err
	}
	anyRoots, err := options.Bool(optionAnyPartitions, false)
	if err != nil {
		return nil, err
	}
	base, hasBase := options.Get(optionBasePath)
	prefix := strings.TrimSuffix(filepath.ToSlash(storage.Absolute(base)), "/") + "/"
	all := make([]placed, len(files))
	for i, file := range files {
		below, inside := file.Below, true
		if recursive {
			below = ""
		} else if hasBase {
			below, inside = strings.CutPrefix(filepath.ToSlash(storage.Absolute(file.Path)), prefix)
		}
		if !inside {
			return nil, fmt.Errorf("%s is not inside %s, which option %s names", file.Path, base, optionBasePath)
		}
		all[i] = place(file, below)
	}
	first := slices.IndexFunc(all, func(p placed) bool { return p.keys != nil })
	switch {
	case recursive:
		return all, nil
	case first < 0:
		return dropStrays(all, spec, func(p placed) bool { return strings.Contains(p.Below, "/") })
	}
	for _, p := range all {
		if root := all[first].root; !anyRoots && !strings.EqualFold(p.root, root) {
			return nil, diag.ConflictingDirectoryStructures.With([]string{root, p.root}).Errorf("%s is in a partition of %s, but %s is not; read one folder at a time, "+
				"set option %s to the table's folder, or set option %s to read every file without partitions",
				all[first].Path, root, p.Path, optionBasePath, optionRecursive)
		}
	}
	return dropStrays(all, spec, func(p placed) bool { return p.keys == nil })
}

// place reads the folders in below, which is how the file's path ends.
func place(file storage.File, below string) placed {
	p := placed{File: file, root: folderOf(filepath.ToSlash(file.Path))}
	folders, above := strings.Split(below, "/"), p.root
	for _, folder := range slices.Backward(folders[:len(folders)-1]) {
		above = folderOf(above)
		if key, value, ok := strings.Cut(folder, "="); ok && key != "" {
			p.keys, p.values, p.root = slices.Insert(p.keys, 0, unescape(key)), slices.Insert(p.values, 0, value), above
		} else if p.keys != nil {
			break
		}
	}
	return p
}

// dropStrays leaves out files that Spark takes for no part of the table: those beside its partitions,
// or in its subfolders if it has none. Unlike Spark, it says so.
func dropStrays(files []placed, spec Spec, isStray func(placed) bool) ([]placed, error) {
	first := slices.IndexFunc(files, isStray)
	if first < 0 {
		return files, nil
	}
	example, all := files[first].Path, len(files)
	if files = slices.DeleteFunc(files, isStray); len(files) == 0 {
		return nil, fmt.Errorf("%s has data files only in subfolders, such as %s; set option %s to true to read them",
			spec.Path, example, optionRecursive)
	}
	spec.Warn(fmt.Sprintf("%s: skipped %d of %d files, such as %s, for the folders that they are in; option %s reads them all",
		spec.Path, all-len(files), all, example, optionRecursive))
	return files, nil
}

// unescape undoes the %XX escapes in a name. Each is a character, as in Spark, unless together they are UTF-8,
// which is how pyarrow and DuckDB write what Spark leaves unescaped.
func unescape(text string) string {
	if plain := unescapeWith(text, appendByte); utf8.ValidString(plain) {
		return plain
	}
	return unescapeWith(text, utf8.AppendRune)
}

func appendByte(plain []byte, code rune) []byte { return append(plain, byte(code)) }

// unescapeWith leaves a percent sign that starts no escape.
func unescapeWith(text string, add func(plain []byte, code rune) []byte) string {
	var plain []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+3 <= len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				plain = add(plain, rune(code))
				i += 2
				continue
			}
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}
