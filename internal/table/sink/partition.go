package sink

import (
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// longestName is the most bytes that common file systems take in one name.
const longestName = 255

// partitionValue spells a row of a partition column as Spark's catalog does.
func partitionValue(v *vector.Vector, row int, zone *time.Location) string {
	if v.IsNull(row) {
		return catalog.NullPartition
	}
	if text := spell.AppendCast(nil, v, row, zone); len(text) > 0 {
		return string(text)
	}
	return catalog.NullPartition
}

// PartitionFolder returns the path of a partition below its table's folder, such as day=2025-03-01/shop=a%2Fb.
// Each pair makes exactly one name, so no path leads outside.
func PartitionFolder(columns, values []string) (string, error) {
	var path []byte
	for i, column := range columns {
		if err := checkPartitionName(column); err != nil {
			return "", err
		}
		if i > 0 {
			path = append(path, '/')
		}
		start := len(path)
		path = append(appendPathEscaped(path, column), '=')
		if values[i] == "" {
			path = append(path, catalog.NullPartition...)
		}
		if path = appendPathEscaped(path, values[i]); len(path)-start > longestName {
			return "", fmt.Errorf("the value %.40q... of partition column `%.40s` makes a folder name of %d bytes, and the most is %d",
				values[i], column, len(path)-start, longestName)
		}
	}
	return string(path), nil
}

func checkPartitionName(column string) error {
	if column == "" || column[0] == '.' {
		return fmt.Errorf("cannot partition by %q: readers would pass over its folders; rename it with AS", column)
	}
	return nil
}

// appendPathEscaped escapes what Hive does, and on Windows the few more characters that a name cannot hold there.
// It also escapes the dot of "._COPYING_", since readers skip a name that ends so.
func appendPathEscaped(dst []byte, name string) []byte {
	const hexDigits = "0123456789ABCDEF"
	special := "\"#%'*/:=?\\\x7f{[]^"
	if runtime.GOOS == "windows" {
		special += " <>|"
	}
	for i := range len(name) {
		if c := name[i]; c < ' ' || name[i:] == "._COPYING_" || strings.IndexByte(special, c) >= 0 {
			dst = append(dst, '%', hexDigits[c>>4], hexDigits[c&0xf])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}
