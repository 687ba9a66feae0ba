package vector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// Compare orders row i of a and row j of b as Spark does, with NULL first and equal to itself.
func Compare(a *Vector, i int, b *Vector, j int) int {
	if a.IsNull(i) || b.IsNull(j) {
		return types.CompareNulls(a.IsNull(i), b.IsNull(j))
	}
	aEnd, bEnd := i+1, j+1
	switch a.Type.Layout() {
	case types.LayoutInt:
		return a.Decimal(i).Cmp(b.Decimal(j))
	case types.LayoutFloat:
		return cmp.Compare(types.FloatKey(a.Floats()[i]), types.FloatKey(b.Floats()[j]))
	case types.LayoutBytes:
		return strings.Compare(a.StringAt(i), b.StringAt(j))
	case types.LayoutList:
		x, y := a.Span(i), b.Span(j)
		i, aEnd, j, bEnd = int(x.From), int(x.To), int(y.From), int(y.To)
	}
	for ; i < aEnd && j < bEnd; i, j = i+1, j+1 {
		for c, child := range a.Children {
			if order := Compare(child, i, b.Children[c], j); order != 0 {
				return order
			}
		}
	}
	return cmp.Compare(aEnd-i, bEnd-j)
}

// KeepEqual moves the pairs (aRows[k], bRows[k]) that Compare finds equal to the front, and returns their number.
func KeepEqual(a *Vector, aRows []int32, b *Vector, bRows []int32) int {
	bRows = bRows[:len(aRows)]
	plain := a.High == nil && b.High == nil && !a.hasNullAmong(aRows) && !b.hasNullAmong(bRows)
	switch layout := a.Type.Layout(); {
	case plain && layout == types.LayoutInt:
		return keepSame(a.Ints, aRows, b.Ints, bRows)
	case plain && layout == types.LayoutBytes:
		b.prefetch(bRows)
		return keepSame(a.Strings(), aRows, b.Strings(), bRows)
	case plain && layout == types.LayoutFloat && sameBits(a.Ints, aRows, b.Ints, bRows):
		return len(aRows)
	}
	kept := 0
	for k, i := range aRows {
		if j := bRows[k]; Compare(a, int(i), b, int(j)) == 0 {
			aRows[kept], bRows[kept] = i, j
			kept++
		}
	}
	return kept
}

func (v *Vector) hasNullAmong(rows []int32) bool {
	return v.Nulls != nil && slices.ContainsFunc(rows, func(row int32) bool { return v.Nulls[row] })
}

func sameBits(a []int64, aRows []int32, b []int64, bRows []int32) bool {
	var difference int64
	for k, i := range aRows {
		difference |= a[i] ^ b[bRows[k]]
	}
	return difference == 0
}

func keepSame[T comparable](a []T, aRows []int32, b []T, bRows []int32) int {
	kept := 0
	for k, i := range aRows {
		j := bRows[k]
		aRows[kept], bRows[kept] = i, j
		if a[i] == b[j] {
			kept++
		}
	}
	return kept
}
