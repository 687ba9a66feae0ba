package advise

import (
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
		for i, side := range bothSides {
			e := onSide(side, key.Left, key.Right)
			keys[k][i] = observed.Operand{Text: expr.Format(uncast(e)), Type: uncast(e).DataType()}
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
