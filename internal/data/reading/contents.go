package reading

import "github.com/tenon-sql/tenon/internal/data/types"

// Contents is what a table's log knows of one file's rows.
type Contents interface {
	Range(column int) Range
	// Excludes reports whether no value is within a bound, for a reason that is no Range, such as the file's bucket.
	Excludes(bound Bound) bool
}

// Range holds for each value of a column in a file. Files are skipped by it, so it must allow for all that a log may
// have cut off: the end of a string, the microseconds of a timestamp, or a NaN, which is above all other values.
type Range struct {
	// Min and Max are NULL if they are unknown.
	Min, Max types.Value
	// OnlyNulls and NoNulls are false if that is unknown.
	OnlyNulls, NoNulls bool
}

// UnknownRange rules out nothing.
var UnknownRange = Range{Min: types.NullValue, Max: types.NullValue}

// RangeOf returns the range of a constant.
func RangeOf(value types.Value) Range {
	return Range{Min: value, Max: value, OnlyNulls: value.Null, NoNulls: !value.Null}
}
