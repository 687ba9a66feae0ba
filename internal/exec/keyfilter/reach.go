package keyfilter

import (
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// mostKeysTried is as many keys as can be compared with a file's range in about the time that opening the file takes.
const mostKeysTried = 64 << 10

// reaches reports whether one of the keys may be in a column of a file.
func reaches(keys *vector.Vector, column int, file reading.Contents) bool {
	r := file.Range(column)
	if r.OnlyNulls {
		return false
	}
	hasSpan := keys.Type.Layout() == types.LayoutInt && !keys.Type.IsWide() && !r.Min.Null && !r.Max.Null
	for row := range keys.Len {
		if hasSpan && (keys.Ints[row] < r.Min.Int || keys.Ints[row] > r.Max.Int) || keys.IsNull(row) {
			continue
		}
		key := keys.Value(row)
		bound := reading.Bound{Column: column, Min: key, Max: key}
		if !bound.Excludes(keys.Type, r.Min, r.Max) && !file.Excludes(bound) {
			return true
		}
	}
	return false
}

func canReach(keys *vector.Vector) bool {
	return keys.Len <= mostKeysTried && keys.Type.Layout() <= types.LayoutBytes
}
