package advise

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

// uncast returns the operand of a cast, and any other expression as it is.
func uncast(e logical.Expr) logical.Expr {
	if cast, ok := logical.AsCall(e, logical.Cast); ok {
		return cast.Args[0]
	}
	return e
}

// mayMerge reports whether a key is a cast that can make one value of several.
func mayMerge(key logical.Expr) bool {
	risk := observed.RiskOf(uncast(key).DataType(), key.DataType())
	return risk == observed.LosesPrecision || risk == observed.ParsesText
}

var writtenCast = lazyregexp.New(`(?i)^(cast\b|::)`)

func (s *subject) keys() []observed.Key {
	keys := make([]observed.Key, len(s.Keys))
	for k, key := range s.Keys {
		texts := s.operandTexts(key)
		for i, side := range bothSides {
			e := onSide(side, key.Left, key.Right)
			keys[k][i] = observed.Operand{Text: texts[i], Type: uncast(e).DataType()}
			call, ok := logical.AsCall(e, logical.Cast)
			if !ok {
				continue
			}
			cast := &observed.Cast{To: e.DataType(), Pos: call.Pos, Written: call.Pos != 0 && writtenCast().MatchString(s.q.Spot(call.Pos).Rest)}
			if s.measured != nil {
				merged := s.actual(side).merged[k]
				cast.Merged, cast.First, cast.Second = merged.keys, merged.first, merged.second
			}
			keys[k][i].Cast = cast
		}
	}
	return keys
}

var (
	nameBefore = lazyregexp.New(`(?i)(?:\b(?:on|and|where)\s|\()\s*((?:\w+\.)*(\w+))\s*$`)
	nameAfter  = lazyregexp.New(`^(?:==?|<=>)\s*((?:\w+\.)*(\w+))(?:\s+\w|\s*(?:[);]|--|/\*|$))`)
)

// operandTexts spells a key's operands before their casts. Plain names are taken from the SQL,
// since the plan knows a column by the name that it has in its table or view, which may be out of sight at the join.
func (s *subject) operandTexts(key logical.JoinKey) [2]string {
	const longestName = 512
	texts := [2]string{s.spell(uncast(key.Left)), s.spell(uncast(key.Right))}
	for _, term := range logical.Conjuncts(s.Condition) {
		equality, ok := term.(*logical.Call)
		if !ok || equality.Pos == 0 || !slices.Contains(equality.Args, key.Left) || !slices.Contains(equality.Args, key.Right) {
			continue
		}
		spot := s.q.Spot(equality.Pos)
		names := [2][]string{nameBefore().FindStringSubmatch(spot.Before[max(0, len(spot.Before)-longestName):]), nameAfter().FindStringSubmatch(spot.Rest)}
		for i, operand := range []logical.Expr{key.Left, key.Right} {
			column, plain := uncast(operand).(*logical.Column)
			if name := names[slices.Index(equality.Args, operand)]; plain && name != nil && strings.EqualFold(name[2], column.Name) {
				texts[i] = name[1]
			}
		}
	}
	return texts
}

func (s *subject) spell(e logical.Expr) string {
	if column, ok := e.(*logical.Column); ok {
		inSight := *column
		inSight.Qualifier = s.relationOf(column)
		e = &inSight
	}
	return expr.Format(e)
}
