// Package coerce holds Spark's rules for which types meet, and which can be cast to which.
package coerce

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// Rules is one of Spark's two sets of rules.
type Rules struct {
	ANSI bool
	// ByPosition pairs struct fields of one type whatever their names, as comparisons and UNION do.
	ByPosition bool
}

// IsDatetime reports whether t is a date or either timestamp.
func IsDatetime(t types.Type) bool { return t.Kind == types.KindDate || IsTimestamp(t) }

// IsTimestamp reports whether t is a timestamp with or without a zone.
func IsTimestamp(t types.Type) bool {
	return t.Kind == types.KindTimestamp || t.Kind == types.KindTimestampNTZ
}

// IsInterval reports whether t is a year-month or a day-time interval.
func IsInterval(t types.Type) bool {
	return t.Kind == types.KindYearMonth || t.Kind == types.KindDayTime
}

// IsAtomic reports whether t is not void and has no parts.
func IsAtomic(t types.Type) bool { return t.Kind != types.KindNull && t.Kind < types.KindCalendar }

// AsDecimal returns the decimal type that Spark gives a number.
func AsDecimal(t types.Type) types.Type {
	switch t.Kind {
	case types.KindBool:
		return types.Decimal(1, 0)
	case types.KindInt8:
		return types.Decimal(3, 0)
	case types.KindInt16:
		return types.Decimal(5, 0)
	case types.KindInt32:
		return types.Decimal(10, 0)
	case types.KindInt64:
		return types.Decimal(20, 0)
	case types.KindFloat32:
		return types.Decimal(14, 7)
	case types.KindFloat64:
		return types.Decimal(30, 15)
	}
	return t
}

// Common returns the type that all of list are cast to in a UNION, a CASE or an IN.
func (r Rules) Common(list ...types.Type) (types.Type, bool) {
	common, ok := types.Null, true
	if i := slices.IndexFunc(list, isString); i >= 0 && !r.ANSI {
		// Types that have nothing else in common may both become strings.
		common = list[i]
	}
	for i := 0; ok && i < len(list); i++ {
		common, ok = r.wider(common, list[i], true)
	}
	return common, ok
}

// Wider returns the common type of two types without casting a string to anything, or anything to a string.
func (r Rules) Wider(a, b types.Type) (types.Type, bool) { return r.wider(a, b, false) }

// Tightest is Wider where a decimal must stay as it is, and meets only the integers that it can hold.
func (r Rules) Tightest(a, b types.Type) (types.Type, bool) {
	common, ok := r.Wider(a, b)
	return common, ok && keepsDecimals(a, common) && keepsDecimals(b, common)
}

func keepsDecimals(from, to types.Type) bool {
	return eachField(from, to, func(from, _ types.Type) bool { return from.Kind != types.KindDecimal })
}

func isString(t types.Type) bool { return t.Kind == types.KindString }

func (r Rules) wider(a, b types.Type, castStrings bool) (types.Type, bool) {
	if a.Kind == b.Kind && len(a.Fields) > 0 {
		return r.widerFields(a, b, castStrings)
	}
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == types.KindNull || a.SameShape(b):
		return b, true
	case a.IsNumeric() && b.IsNumeric():
		return r.widerNumber(a, b), true
	case a.Kind == types.KindDate && IsTimestamp(b):
		return b, true
	case IsTimestamp(a) && IsTimestamp(b):
		return types.Timestamp, true
	case IsInterval(a) && a.Kind == b.Kind:
		return types.Interval(min(a.From, b.From), max(a.To, b.To)), true
	case isString(a) && isString(b):
		// Their collations differ, and types alone do not say which prevails.
	case castStrings && isString(a):
		return r.withString(a, b)
	case castStrings && isString(b):
		return r.withString(b, a)
	}
	return types.Null, false
}

// widerNumber takes types in the order of their kinds.
func (r Rules) widerNumber(a, b types.Type) types.Type {
	switch {
	case b.Kind == types.KindDecimal && !a.IsFloating():
		a = AsDecimal(a)
		whole := max(a.Precision-a.Scale, b.Precision-b.Scale)
		scale := min(max(a.Scale, b.Scale), types.MaxPrecision-whole)
		return types.Decimal(whole+scale, scale)
	case b.Kind == types.KindDecimal, b.Kind == types.KindFloat32 && r.ANSI:
		return types.Float64
	}
	return b
}

func (r Rules) widerFields(a, b types.Type, castStrings bool) (types.Type, bool) {
	if len(a.Fields) != len(b.Fields) {
		return types.Null, false
	}
	a.Fields = slices.Clone(a.Fields)
	for i, field := range a.Fields {
		t, ok := r.wider(field.Type, b.Fields[i].Type, castStrings)
		sameField := r.ByPosition && field.Type.SameShape(b.Fields[i].Type) || strings.EqualFold(field.Name, b.Fields[i].Name)
		isKey := a.Kind == types.KindMap && i == 0 && len(t.Fields) == 0
		if !ok || !sameField || isKey && (AddsNulls(field.Type, t) || AddsNulls(b.Fields[i].Type, t)) {
			return types.Null, false
		}
		a.Fields[i].Type = t
	}
	return a, true
}

func (r Rules) withString(text, other types.Type) (types.Type, bool) {
	switch {
	case !r.ANSI:
		return types.Collated(text.Collation), IsAtomic(other) && other.Kind != types.KindBool && other.Kind != types.KindBinary
	case other.IsIntegral():
		return types.Int64, true
	case other.IsNumeric():
		return types.Float64, true
	}
	return other, IsAtomic(other) && !IsInterval(other)
}

// Compared returns the type in which two values are compared.
func (r Rules) Compared(a, b types.Type) (types.Type, bool) {
	r.ByPosition = true
	if isString(b) {
		a, b = b, a
	}
	switch {
	case !isString(a) || isString(b) || b.Kind == types.KindNull:
		return r.Wider(a, b)
	case r.ANSI:
		return r.withString(a, b)
	case b.Kind == types.KindDecimal:
		return types.Float64, true
	}
	return b, IsAtomic(b) && !IsInterval(b)
}
