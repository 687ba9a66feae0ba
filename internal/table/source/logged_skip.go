package source

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// skip returns the files in which a row may pass the filters, and the filters that their rows have yet to pass.
func (t *Logged) skip(ctx context.Context, filters []reading.Filter) (kept []int32, pending []reading.Filter, err error) {
	kept = slices.Clone(t.kept)
	for _, filter := range filters {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		failing, settled := t.failingByConstants(kept, filter)
		kept = slices.DeleteFunc(kept, func(file int32) bool {
			_, fails := slices.BinarySearch(failing, file)
			return fails || !settled && t.rulesOut(int(file), filter)
		})
		if !settled {
			pending = append(pending, filter)
		}
	}
	return kept, pending, nil
}

// failingByConstants tries a filter on the files in which its columns are constant, and reports whether those were all.
// If the filter raises an error, that is left for a row to meet.
func (t *Logged) failingByConstants(files []int32, filter reading.Filter) (failing []int32, settled bool) {
	if len(filter.Columns) == 0 {
		return nil, false
	}
	values, tried := t.constants(files, filter.Columns)
	passing, err := reading.Passing([]reading.Filter{filter}, values, func(column int) int { return slices.Index(filter.Columns, column) })
	if err != nil {
		return nil, false
	}
	for row, file := range tried {
		if _, passes := slices.BinarySearch(passing, int32(row)); !passes {
			failing = append(failing, file)
		}
	}
	return failing, len(tried) == len(files)
}

// constants returns the files in which all of some columns are constant, with a row of values for each.
func (t *Logged) constants(files []int32, columns []int) (values *vector.Batch, of []int32) {
	values = &vector.Batch{}
	for _, column := range columns {
		values.Cols = append(values.Cols, vector.New(t.version.Schema[column].Type))
	}
	if t.version.Constant == nil {
		return values, nil
	}
	for _, file := range files {
		if slices.ContainsFunc(columns, func(column int) bool { _, ok := t.version.Constant(int(file), column); return !ok }) {
			continue
		}
		for i, column := range columns {
			value, _ := t.version.Constant(int(file), column)
			values.Cols[i].AppendValue(value)
		}
		of = append(of, file)
	}
	values.Len = len(of)
	return values, of
}

func (t *Logged) rulesOut(file int, filter reading.Filter) bool {
	v := &t.version
	return slices.ContainsFunc(filter.Bounds, func(bound reading.Bound) bool {
		r := t.rangeOf(file, bound.Column)
		return r.OnlyNulls || bound.Excludes(v.Schema[bound.Column].Type, r.Min, r.Max) ||
			v.Excludes != nil && bound.Column < t.ownColumns && v.Excludes(file, bound)
	})
}

func (t *Logged) rangeOf(file, column int) Range {
	if t.version.Constant != nil {
		if value, ok := t.version.Constant(file, column); ok {
			return Range{Min: value, Max: value, OnlyNulls: value.Null, NoNulls: !value.Null}
		}
	}
	if t.version.Range == nil || column >= t.ownColumns {
		return UnknownRange
	}
	return t.version.Range(file, column)
}
