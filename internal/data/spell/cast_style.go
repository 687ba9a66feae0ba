package spell

import (
	"time"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// CastStyle chooses older spellings for a cast to a string. Its zero value spells as AppendCast does.
type CastStyle struct {
	// Bracketed puts maps and structs in [], and leaves their NULLs and those of arrays out.
	Bracketed   bool
	LegacyDates bool
}

// Append is AppendCast in the style.
func (s CastStyle) Append(dst []byte, v *vector.Vector, row int, zone *time.Location) []byte {
	brackets, between, from, to := "{}", ",", row, row+1
	switch kind := v.Type.Kind; {
	case v.IsNull(row) && s.Bracketed:
		return dst
	case v.IsNull(row):
		return AppendCast(dst, v, row, zone)
	case kind == types.KindDate && s.LegacyDates:
		return AppendLegacyDate(dst, v.Ints[row])
	case kind == types.KindArray || kind == types.KindMap:
		between, from, to = " ->", int(v.Offsets[row]), int(v.Offsets[row+1])
	case kind != types.KindStruct:
		return AppendCast(dst, v, row, zone)
	}
	if s.Bracketed || v.Type.Kind == types.KindArray {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	for at := from; at < to; at++ {
		for i, child := range v.Children {
			if i > 0 {
				dst = append(dst, between...)
			} else if at > from {
				dst = append(dst, ',')
			}
			if (i > 0 || at > from) && (!s.Bracketed || !child.IsNull(at)) {
				dst = append(dst, ' ')
			}
			dst = s.Append(dst, child, at, zone)
		}
	}
	return append(dst, brackets[1])
}
