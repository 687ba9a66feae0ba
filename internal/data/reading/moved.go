package reading

import "slices"

// Moved returns the request for a table that has the same columns in other places.
func (r Request) Moved(position func(column int) int) Request {
	moved := func(columns []int) []int {
		places := make([]int, len(columns))
		for i, column := range columns {
			places[i] = position(column)
		}
		return places
	}
	r.Columns, r.Filters = moved(r.Columns), slices.Clone(r.Filters)
	for i := range r.Filters {
		f := &r.Filters[i]
		f.Columns, f.Bounds, f.Admits = moved(f.Columns), slices.Clone(f.Bounds), nil
		for k := range f.Bounds {
			f.Bounds[k].Column = position(f.Bounds[k].Column)
		}
	}
	return r
}
