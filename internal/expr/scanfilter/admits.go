package scanfilter

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// judge tries conditions on what is known of one file.
type judge struct {
	file reading.Contents
	// positions has that in the table of each of the columns.
	columns   []*logical.Column
	positions []int
	// lists has the values of each IN that has only literals.
	lists map[*logical.Call]*reading.Sought
}

// listsIn returns the lists of a judge.
func listsIn(condition logical.Expr) map[*logical.Call]*reading.Sought {
	lists := map[*logical.Call]*reading.Sought{}
	for pending := []logical.Expr{condition}; len(pending) > 0; pending = pending[1:] {
		switch call, ok := pending[0].(*logical.Call); {
		case !ok:
		case call.Op == logical.And || call.Op == logical.Or:
			pending = append(pending, call.Args...)
		case call.Op == logical.In && len(call.Args[0].DataType().Fields) == 0:
			lists[call] = soughtOf(call.Args[0].DataType(), call.Args[1:])
		}
	}
	return lists
}

// soughtOf returns nil unless all of a list are literals.
func soughtOf(t types.Type, list []logical.Expr) *reading.Sought {
	values := vector.New(t)
	for _, e := range list {
		value, ok := constant(e)
		if !ok {
			return nil
		}
		values.AppendValue(value)
	}
	return reading.NewSought(values)
}

// admits reports whether a row of the file may make a condition true.
func (j judge) admits(condition logical.Expr) bool {
	call, ok := condition.(*logical.Call)
	if !ok {
		return j.mayBe(condition, true)
	}
	switch args := call.Args; call.Op {
	case logical.And:
		return j.admits(args[0]) && j.admits(args[1])
	case logical.Or:
		return j.admits(args[0]) || j.admits(args[1])
	case logical.IsNull:
		return !j.valuesOf(args[0]).NoNulls
	case logical.IsNotNull:
		return !j.valuesOf(args[0]).OnlyNulls
	case logical.Less, logical.LessEqual:
		return j.valuesOf(args[0]).mayBeBelow(j.valuesOf(args[1]), call.Op == logical.LessEqual)
	case logical.Greater, logical.GreaterEqual:
		return j.valuesOf(args[1]).mayBeBelow(j.valuesOf(args[0]), call.Op == logical.GreaterEqual)
	case logical.Equal, logical.In:
		if list, column := j.lists[call], j.positionOf(args[0]); list != nil && column >= 0 {
			return list.MayBeIn(j.file, column)
		}
		left := j.valuesOf(args[0])
		return slices.ContainsFunc(args[1:], func(e logical.Expr) bool { return j.mayEqual(left, j.valuesOf(e)) })
	case logical.NullSafe:
		left, right := j.valuesOf(args[0]), j.valuesOf(args[1])
		return !left.NoNulls && !right.NoNulls || j.mayEqual(left, right)
	case logical.Not:
		if equal, ok := logical.AsCall(args[0], logical.Equal); ok {
			left, right := j.valuesOf(equal.Args[0]), j.valuesOf(equal.Args[1])
			return left.mayBeBelow(right, false) || right.mayBeBelow(left, false)
		}
		return j.mayBe(args[0], false)
	case logical.Like:
		return j.valuesOf(args[0]).mayStartWith(prefixOf(args[1:]))
	}
	return true
}

func (j judge) mayBe(flag logical.Expr, wanted bool) bool {
	return j.mayEqual(j.valuesOf(flag), values{reading.RangeOf(types.BoolValue(wanted)), types.Bool, -1})
}

// values is what an expression may be in the file's rows.
type values struct {
	reading.Range
	of types.Type
	// column is a position in the table, or -1.
	column int
}

func (j judge) valuesOf(e logical.Expr) values {
	v := values{reading.UnknownRange, e.DataType(), -1}
	if len(v.of.Fields) > 0 || v.of.HasCollation() {
		return v
	}
	if literal, ok := e.(*logical.Literal); ok {
		v.Range = reading.RangeOf(literal.Value)
	} else if v.column = j.positionOf(e); v.column >= 0 {
		v.Range = j.file.Range(v.column)
	}
	return v
}

// positionOf returns that in the table of the column whose stored values are e's, or -1.
func (j judge) positionOf(e logical.Expr) int {
	if at := slices.Index(j.columns, derive.StoredAs(e)); at >= 0 {
		return j.positions[at]
	}
	return -1
}

func (v values) mayBeBelow(other values, orEqual bool) bool {
	if v.OnlyNulls || other.OnlyNulls {
		return false
	} else if v.Min.Null || other.Max.Null {
		return true
	}
	order := v.of.Compare(v.Min, other.Max)
	return order < 0 || order == 0 && orEqual
}

func (j judge) mayEqual(a, b values) bool {
	return a.mayBeBelow(b, true) && b.mayBeBelow(a, true) && !j.lacks(a, b) && !j.lacks(b, a)
}

func (j judge) lacks(column, wanted values) bool {
	return column.column >= 0 && j.file.Excludes(reading.Bound{Column: column.column, Min: wanted.Min, Max: wanted.Max})
}

func (v values) mayStartWith(prefix string) bool {
	return !v.OnlyNulls && (v.Max.Null || v.Max.Str >= prefix) && (v.Min.Null || v.Min.Str <= prefix || strings.HasPrefix(v.Min.Str, prefix))
}

// prefixOf returns how all text starts that fits a pattern of LIKE, which may be followed by its escape.
func prefixOf(args []logical.Expr) string {
	special := `%_\`
	for _, e := range args[1:] {
		escape, _ := constant(e)
		if escape.Null {
			return ""
		}
		special += escape.Str
	}
	pattern, _ := constant(args[0])
	if end := strings.IndexAny(pattern.Str, special); end >= 0 {
		return pattern.Str[:end]
	}
	return pattern.Str
}
