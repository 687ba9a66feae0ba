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
			return fails || !settled && !contents{t, int(file)}.admit(filter)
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

// contents is the reading.Contents of one file.
type contents struct {
	table *Logged
	file  int
}

func (c contents) admit(filter reading.Filter) bool {
	if filter.Admits != nil {
		return filter.Admits(c)
	}
	return !slices.ContainsFunc(filter.Bounds, func(bound reading.Bound) bool {
		r := c.Range(bound.Column)
		return r.OnlyNulls || bound.Excludes(c.table.Schema()[bound.Column].Type, r.Min, r.Max) || c.Excludes(bound)
	})
}

func (c contents) Range(column int) reading.Range {
	v := &c.table.version
	if v.Constant != nil {
		if value, ok := v.Constant(c.file, column); ok {
			return reading.RangeOf(value)
		}
	}
	if v.Range == nil || column >= c.table.ownColumns {
		return reading.UnknownRange
	}
	return v.Range(c.file, column)
}

func (c contents) Excludes(bound reading.Bound) bool {
	excludes := c.table.version.Excludes
	return excludes != nil && bound.Column < c.table.ownColumns && excludes(c.file, bound)
}
