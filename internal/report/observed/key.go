package observed

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Key is one equality between the sides: its left operand, and its right.
type Key [2]Operand

// Operand is one side of an equality.
type Operand struct {
	// Text and Type are those of the value before any cast.
	Text string
	Type types.Type
	// Cast is nil if the value is compared as it is.
	Cast *Cast
}

// Cast is the conversion of a key.
type Cast struct {
	To  types.Type
	Pos diag.Pos
	// Written says that the user asked for it.
	Written bool
	// MayBeWritten says that there is no telling, as in an event log.
	MayBeWritten bool
	// Merged counts the keys that different values become. First and Second are two values of one.
	Merged        int64
	First, Second string
}

// Recast is a way to compare a key's operands in one type, by casts that the user writes.
type Recast struct {
	// Condition is the equality in SQL.
	Condition string
	To        types.Type
	// Exact says that, by the types alone, just the equal values match.
	Exact bool
	// Pairs counts those with equal keys in the rows that are here, and Before those of the key as it is written.
	// Both are unknown if there are no rows to try, and Before also if the written key fails on them.
	Pairs, Before Amount
	// Keeps says that, on one side at least, as many rows have a match as before. Merges says that different values become one key.
	Keeps, Merges bool
}

// Risk is what a cast on a join's key can do to its matches.
type Risk uint8

// The risks.
const (
	Harmless Risk = iota
	LosesPrecision
	ParsesText
	MissesMatches
)

// RiskOf judges a cast by its types.
func RiskOf(from, to types.Type) Risk {
	// A float64 holds any 15 digits, and a float32 any 6.
	exactDigits := map[types.Kind]int{types.KindFloat32: 6, types.KindFloat64: 15}
	switch {
	case from.Kind == to.Kind && from.Kind != types.KindDecimal, to.Kind == types.KindString, from.Kind == types.KindNull:
		return Harmless
	case from.Kind == types.KindString:
		return ParsesText
	case from.Kind == types.KindFloat32 && to.Kind == types.KindFloat64:
		return MissesMatches
	case from.IsFloating():
		return LosesPrecision
	case !from.IsNumeric() || !to.IsNumeric():
		return MissesMatches
	case to.IsFloating() && DigitsOf(from) > exactDigits[to.Kind], !to.IsFloating() && from.Scale > to.Scale:
		return LosesPrecision
	case to.IsFloating():
		return MissesMatches
	}
	return Harmless
}

// DigitsOf returns how many digits an integer or a decimal may have.
func DigitsOf(t types.Type) int {
	return t.Precision + map[types.Kind]int{types.KindInt8: 3, types.KindInt16: 5, types.KindInt32: 10, types.KindInt64: 19}[t.Kind]
}
