package coerce

import "github.com/tenon-sql/tenon/internal/data/types"

// eachField applies a rule for simple types to every part of two types of the same shape.
func eachField(from, to types.Type, rule func(from, to types.Type) bool) bool {
	if from.Kind == types.KindNull || from.SameShape(to) {
		return true
	}
	if from.Kind != to.Kind || len(from.Fields) == 0 && len(to.Fields) == 0 {
		return rule(from, to)
	}
	if len(from.Fields) != len(to.Fields) {
		return false
	}
	for i, field := range from.Fields {
		if !eachField(field.Type, to.Fields[i].Type, rule) {
			return false
		}
	}
	return true
}

// CanCast reports whether CAST accepts a pair of types.
func (r Rules) CanCast(from, to types.Type) bool {
	return eachField(from, to, func(from, to types.Type) bool {
		if isVariant(from) || isVariant(to) {
			return castsWithVariant(from, to)
		}
		return canStore(from, to) || isString(to) || isString(from) && (IsAtomic(to) || to.Kind == types.KindCalendar) ||
			castsToNumber(from, to) || castsToNumber(to, from) || castsTime(from, to) || !r.ANSI && castsWithoutANSI(from, to)
	})
}

func castsToNumber(t, number types.Type) bool {
	return number.IsNumeric() && (t.Kind == types.KindBool || t.Kind == types.KindTimestamp || IsInterval(t) && !number.IsFloating())
}

func castsTime(from, to types.Type) bool {
	return from.Kind == types.KindTime && to.IsNumeric() && !to.IsFloating()
}

func castsWithoutANSI(from, to types.Type) bool {
	switch from.Kind {
	case types.KindDate:
		return to.Kind == types.KindBool || to.IsNumeric()
	case types.KindTimestamp:
		return to.Kind == types.KindBool
	case types.KindBool:
		return to.Kind == types.KindTimestamp
	}
	return from.IsIntegral() && to.Kind == types.KindBinary
}

// CanStore reports whether INSERT casts a value for a column.
func CanStore(from, to types.Type) bool { return eachField(from, to, canStore) }

func canStore(from, to types.Type) bool {
	return from.IsNumeric() && to.IsNumeric() || IsDatetime(from) && IsDatetime(to) ||
		(IsInterval(from) || from.Kind == types.KindTime) && from.Kind == to.Kind || isString(to) && (IsAtomic(from) || from.Kind == types.KindCalendar)
}

// CanPass reports whether an argument is cast for a function's parameter.
func CanPass(from, to types.Type) bool {
	if len(from.Fields) > 0 && from.HasVariant() && !from.SameShape(to) {
		return false
	}
	return CanStore(from, to) || isString(from) && IsAtomic(to) && !IsInterval(to)
}

// AlwaysFits reports whether a cast neither fails nor gives NULL, whatever the value.
func AlwaysFits(from, to types.Type) bool {
	return eachField(from, to, func(from, to types.Type) bool {
		switch {
		case isVariant(from), isVariant(to):
			return false
		case isString(to), isString(from) && to.Kind == types.KindBinary:
			return true
		case IsTimestamp(from) && IsDatetime(to), (IsInterval(from) || from.Kind == types.KindTime) && from.Kind == to.Kind:
			return true
		case !from.IsNumeric() && from.Kind != types.KindBool:
			return false
		case to.IsIntegral():
			return from.Kind <= to.Kind
		case to.Kind == types.KindDecimal && !from.IsFloating():
			from = AsDecimal(from)
			spare := to.Precision - to.Scale - (from.Precision - from.Scale)
			return spare > 0 || spare == 0 && to.Scale >= from.Scale
		}
		return to.IsFloating() || to.Kind == types.KindBool
	})
}
