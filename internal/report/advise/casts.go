package advise

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// risk is what a cast on a join's key can do to its matches.
type risk uint8

const (
	harmless risk = iota
	losesPrecision
	parsesText
	missesMatches
)

var riskTexts = map[risk]string{
	losesPrecision: "which cannot hold all its values, so different keys may match",
	parsesText:     "so different spellings match alike, and text that does not parse is an error, or NULL without ANSI",
	missesMatches:  "so values that read alike may not match",
}

// uncast returns the operand of a cast, and any other expression as it is.
func uncast(e logical.Expr) logical.Expr {
	if cast, ok := logical.AsCall(e, logical.Cast); ok {
		return cast.Args[0]
	}
	return e
}

func riskOf(key logical.Expr) risk {
	// A float64 holds any 15 digits, and a float32 any 6.
	exactDigits := map[types.Kind]int{types.KindFloat32: 6, types.KindFloat64: 15}
	switch from, to := uncast(key).DataType(), key.DataType(); {
	case from.Kind == to.Kind && from.Kind != types.KindDecimal, to.Kind == types.KindString, from.Kind == types.KindNull:
		return harmless
	case from.Kind == types.KindString:
		return parsesText
	case from.Kind == types.KindFloat32 && to.Kind == types.KindFloat64:
		return missesMatches
	case from.IsFloating():
		return losesPrecision
	case !from.IsNumeric() || !to.IsNumeric():
		return missesMatches
	case to.IsFloating() && digitsOf(from) > exactDigits[to.Kind], !to.IsFloating() && from.Scale > to.Scale:
		return losesPrecision
	case to.IsFloating():
		return missesMatches
	}
	return harmless
}

func digitsOf(t types.Type) int {
	return t.Precision + map[types.Kind]int{types.KindInt8: 3, types.KindInt16: 5, types.KindInt32: 10, types.KindInt64: 19}[t.Kind]
}

var writtenCast = lazyregexp.New(`(?i)^(cast\b|::)`)

func keyCasts(s *subject) []Finding {
	var findings []Finding
	for k, key := range s.Keys {
		var found *Finding
		for _, side := range bothSides {
			cast, other := onSide(side, key.Left, key.Right), onSide(side, key.Right, key.Left)
			if riskOf(cast) == harmless {
				continue
			}
			var merged mergedValues
			if s.measured != nil {
				merged = s.actual(side).merged[k]
			}
			// A cast that the user wrote is their decision, unless it is seen to do harm.
			pos := int(cast.(*logical.Call).Pos)
			if merged.keys == 0 && pos > 0 && pos <= len(s.script) && writtenCast().MatchString(s.script[pos-1:]) {
				continue
			}
			if found == nil {
				found = newCastFinding(uncast(cast), uncast(other))
				found.pos = cast.(*logical.Call).Pos
			}
			found.Evidence = append(found.Evidence, fmt.Sprintf("Spark casts %s to %s, %s", expr.Format(uncast(cast)), cast.DataType(), riskTexts[riskOf(cast)]))
			if merged.keys > 0 {
				found.Level, found.Figures = Error, map[string]float64{"merged_keys": float64(merged.keys)}
				found.Evidence = append(found.Evidence, fmt.Sprintf("%s and %s become one key (keys merged like that: %s)", merged.first, merged.second, count(merged.keys)))
			}
		}
		if found != nil {
			findings = append(findings, *found)
		}
	}
	return findings
}

func newCastFinding(a, b logical.Expr) *Finding {
	return &Finding{
		Code: "key-cast", Level: Warning,
		Message: fmt.Sprintf("the keys %s (%s) and %s (%s) are compared through a cast", expr.Format(a), a.DataType(), expr.Format(b), b.DataType()),
		Fix:     "store both keys in one type, or cast one yourself to a type that holds both exactly, such as STRING or DECIMAL",
	}
}
