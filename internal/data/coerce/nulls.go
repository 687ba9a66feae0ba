package coerce

import "github.com/tenon-sql/tenon/internal/data/types"

// AddsNulls reports whether Spark takes it that a cast of a value without parts may give NULL.
// It is the same in ANSI mode, where the cast would fail instead.
func AddsNulls(from, to types.Type) bool {
	switch {
	case isVariant(from):
		return !isVariant(to)
	case from.Kind == types.KindNull, from.SameShape(to), isString(to):
		return false
	case isString(from):
		return to.Kind != types.KindBinary
	case from.Kind == types.KindTimestamp && to.IsIntegral():
		return to.Kind != types.KindInt64
	case to.Kind == types.KindDate:
		return from.Kind != types.KindTimestamp
	case from.Kind == types.KindDate:
		return to.Kind != types.KindTimestamp
	case to.Kind == types.KindDecimal:
		return !AlwaysFits(from, to)
	case from.IsFloating():
		return to.IsIntegral() || to.Kind == types.KindTimestamp
	}
	return from.Kind == types.KindDecimal && to.IsIntegral()
}

// IsUpcast reports whether Spark counts a cast among those that lose nothing, and it cannot fail.
func IsUpcast(from, to types.Type) bool {
	return eachField(from, to, func(from, to types.Type) bool {
		switch {
		case isVariant(from):
			return false
		case isString(to):
			return len(from.Fields) == 0 || from.Kind == types.KindCalendar
		case isString(from):
			return to.Kind == types.KindBinary
		case from.Kind == types.KindDecimal && to.IsIntegral():
			return from.Scale == 0 && from.Precision < AsDecimal(to).Precision && from.Precision <= types.MaxNarrowPrecision
		case to.Kind == types.KindDecimal:
			return from.IsNumeric() && from.Scale <= to.Scale && AlwaysFits(from, to)
		case from.IsNumeric() && to.IsNumeric():
			return from.Kind < to.Kind
		case from.Kind == types.KindInt64 || to.Kind == types.KindInt64:
			return from.Kind == types.KindTimestamp || to.Kind == types.KindTimestamp
		}
		return IsTimestamp(from) && IsTimestamp(to) || IsInterval(from) && from.Kind == to.Kind
	})
}
