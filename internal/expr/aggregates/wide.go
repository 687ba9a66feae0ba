package aggregates

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

type wideExtreme struct {
	value types.Int128
	seen  int64
}

// wideExtremes is min or max of decimals that may need two words.
type wideExtremes struct {
	cells[wideExtreme]
	direction int // lesser or greater
}

func reduceWideExtreme(call Call, direction int) *Reducer {
	return &Reducer{
		family: fmt.Sprint("wide", direction), idempotent: true, Args: call.Args,
		New: func() State { return &wideExtremes{direction: direction} }, Finish: finishWideExtreme,
	}
}

func (s *wideExtremes) offer(group int32, value types.Int128) {
	if cell := &s.cells.cells[group]; cell.seen == 0 || value.Cmp(cell.value) == s.direction {
		*cell = wideExtreme{value, 1}
	}
}

func (s *wideExtremes) Update(groups []int32, args []*vector.Vector) {
	for i, group := range groups {
		if !args[0].IsNull(i) {
			s.offer(group, args[0].Decimal(i))
		}
	}
}

func (s *wideExtremes) Combine(groups []int32, src State, from []int32) {
	others := src.(*wideExtremes).cells.cells
	for i, group := range groups {
		if other := others[from[i]]; other.seen != 0 {
			s.offer(group, other.value)
		}
	}
}

func finishWideExtreme(s State, groups []int32, out *vector.Vector) error {
	out.Reset(len(groups))
	cells := s.(*wideExtremes).cells.cells
	for i, group := range groups {
		if out.SetDecimal(i, cells[group].value); cells[group].seen == 0 {
			out.SetNull(i)
		}
	}
	return nil
}
