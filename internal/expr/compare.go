package expr

import (
	"math"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveComparison(r *Request) logical.Expr {
	r.NarrowLiterals()
	a, b := r.TypeOf(0), r.TypeOf(1)
	common, ok := r.Rules().Compared(a, b)
	if equality := r.Function.Op == logical.Equal || r.Function.Op == logical.NullSafe; equality && !r.Settings.ANSI {
		if a.Kind == types.KindBool && b.IsNumeric() {
			common, ok = b, true
		} else if b.Kind == types.KindBool && a.IsNumeric() {
			common, ok = a, true
		}
	}
	if !ok {
		return r.DifferentTypes()
	}
	r.NeedOrder(common)
	for i := range r.Args {
		// The names of a struct's fields do not matter here.
		if !r.TypeOf(i).SameShape(common) {
			r.CastArg(i, common)
		}
	}
	return r.Call(types.Bool)
}

// NarrowLiterals makes an integer literal beside a decimal a decimal with no more digits than it has.
func (r *Request) NarrowLiterals() {
	for i, arg := range r.Args {
		literal, ok := arg.(*logical.Literal)
		if ok && literal.Type.IsIntegral() && literal.Type.Kind != types.KindInt8 && !literal.Value.Null && r.TypeOf(1-i).Kind == types.KindDecimal {
			r.Args[i] = logical.Int(types.Decimal(decimal.Digits(types.Widen(literal.Value.Int)), 0), literal.Value.Int)
			// Spark narrows it with a cast, unless it orders two literals: then it makes the decimal an integer.
			orders := r.Function.Op >= logical.Less && r.Function.Op <= logical.GreaterEqual
			if (!orders || NotLiteral(r.Args[1-i])) && coerce.AddsNulls(literal.Type, r.TypeOf(i)) {
				r.Args[i] = logical.MaybeNull(r.Args[i])
			}
		}
	}
}

// againstLiteral reads a comparison as one of an operand with a literal that is not NULL.
func againstLiteral(call *logical.Call) (operand logical.Expr, op logical.Op, literal *logical.Literal, ok bool) {
	if literal, ok = call.Args[1].(*logical.Literal); ok {
		return call.Args[0], call.Op, literal, !literal.Value.Null
	}
	literal, ok = call.Args[0].(*logical.Literal)
	return call.Args[1], logical.Mirrored(call.Op), literal, ok && !literal.Value.Null
}

// interval is a test that a number lies from low to high. The ends for a float are its keys.
type interval struct {
	operand   logical.Expr
	low, high types.Int128
}

func asInterval(e logical.Expr) *interval {
	call, ok := e.(*logical.Call)
	if !ok || logical.Mirrored(call.Op) == logical.NoOp || call.Op == logical.NullSafe {
		return nil
	}
	operand, op, literal, ok := againstLiteral(call)
	if !ok || !isWord(literal.Type) {
		return nil
	}
	key := literalKey(literal)
	within := &interval{operand, types.Int128{Hi: math.MinInt64}, types.Int128{Hi: math.MaxInt64}}
	switch op {
	case logical.Equal:
		within.low, within.high = key, key
	case logical.Less:
		within.high = key.Add(types.Widen(-1))
	case logical.LessEqual:
		within.high = key
	case logical.Greater:
		within.low = key.Add(types.Widen(1))
	default:
		within.low = key
	}
	return within
}

func literalKey(l *logical.Literal) types.Int128 {
	switch {
	case l.Type.IsFloating():
		return types.Widen(types.FloatKey(l.Value.Float))
	case l.Type.IsWide():
		return l.Value.Decimal()
	}
	return types.Widen(l.Value.Int)
}

// narrow makes the interval what it has in common with another.
func (v *interval) narrow(low, high types.Int128) {
	if low.Cmp(v.low) > 0 {
		v.low = low
	}
	if high.Cmp(v.high) < 0 {
		v.high = high
	}
}

func (v interval) condition() Condition {
	words := v
	words.narrow(types.Widen(math.MinInt64), types.Widen(math.MaxInt64))
	var keys keyBuffer
	return Condition{[]logical.Expr{v.operand}, func(yes, live mask.Mask, args []*vector.Vector) error {
		if args[0].High != nil {
			for row := range live.All() {
				n := args[0].Decimal(row)
				yes.AddIf(row, n.Cmp(v.low) >= 0 && n.Cmp(v.high) <= 0)
			}
		} else if words.low.Cmp(words.high) <= 0 {
			lanes.Within(yes, keys.of(args[0]), int64(words.low.Lo), int64(words.high.Lo))
		}
		return nil
	}}
}

// conjunct is a part of an AND, or the interval that stands for several.
type conjunct struct {
	expr     logical.Expr
	interval *interval
}

// fuseIntervals turns all the comparisons of one number with literals into one test.
func (c *compiler) fuseIntervals(parts []logical.Expr) []conjunct {
	var fused []conjunct
	first := map[*facts]int{}
	for _, part := range parts {
		within := asInterval(part)
		if within == nil {
			fused = append(fused, conjunct{expr: part})
			continue
		}
		operand := c.factsOf(within.operand)
		if at, seen := first[operand]; seen {
			if fused[at].interval == nil {
				fused[at].interval = asInterval(fused[at].expr)
			}
			fused[at].interval.narrow(within.low, within.high)
		} else {
			first[operand], fused = len(fused), append(fused, conjunct{expr: part})
		}
	}
	return fused
}

// keyBuffer shows a vector of numbers as integers in the same order.
type keyBuffer []int64

func (k *keyBuffer) of(v *vector.Vector) []int64 {
	if !v.Type.IsFloating() {
		return v.Ints
	}
	keys := memory.Resize(*k, v.Len)
	for i, f := range v.Floats() {
		keys[i] = types.FloatKey(f)
	}
	*k = keys
	return keys
}

func comparison(s *Site) Condition {
	if within := asInterval(s.Call); within != nil {
		return within.condition()
	}
	if operand, op, literal, ok := againstLiteral(s.Call); ok && op == logical.Equal && literal.Type.Layout() == types.LayoutBytes {
		wanted := literal.Value.Str
		return Condition{[]logical.Expr{operand}, func(yes, live mask.Mask, args []*vector.Vector) error {
			v := args[0]
			for row := range live.All() {
				yes.AddIf(row, v.StringAt(row) == wanted)
			}
			return nil
		}}
	}
	// Every order is a < b, perhaps swapped and perhaps negated.
	left, right := 0, 1
	if s.Op == logical.Greater || s.Op == logical.LessEqual {
		left, right = 1, 0
	}
	negated := s.Op == logical.LessEqual || s.Op == logical.GreaterEqual
	pairs := pairTest{equality: s.Op == logical.Equal}
	return Condition{s.Args, func(yes, live mask.Mask, args []*vector.Vector) error {
		if pairs.match(yes, live, args[left], args[right]); negated {
			yes.Invert(live)
		}
		return nil
	}}
}

// pairTest tests a == b or a < b.
type pairTest struct {
	equality     bool
	keysA, keysB keyBuffer
}

func (p *pairTest) match(yes, live mask.Mask, a, b *vector.Vector) {
	switch words := isWord(a.Type) && a.High == nil && b.High == nil; {
	case words && p.equality:
		lanes.Equal(yes, p.keysA.of(a), p.keysB.of(b))
	case words:
		lanes.Less(yes, p.keysA.of(a), p.keysB.of(b))
	case a.Type.Layout() == types.LayoutBytes && p.equality:
		for row := range live.All() {
			yes.AddIf(row, a.StringAt(row) == b.StringAt(row))
		}
	case a.Type.Layout() == types.LayoutBytes:
		for row := range live.All() {
			yes.AddIf(row, a.StringAt(row) < b.StringAt(row))
		}
	default:
		for row := range live.All() {
			order := vector.Compare(a, row, b, row)
			yes.AddIf(row, p.equality && order == 0 || !p.equality && order < 0)
		}
	}
}

func nullSafeEqual(s *Site) Condition {
	pairs := pairTest{equality: true}
	var nulls [2]mask.Mask
	return Condition{s.Args, func(yes, live mask.Mask, args []*vector.Vector) error {
		pairs.match(yes, live, args[0], args[1])
		for i, arg := range args {
			if nulls[i].Reset(arg.Len); arg.Nulls != nil {
				lanes.Pack(nulls[i], arg.Nulls)
			}
			yes.Drop(nulls[i])
		}
		nulls[0].Keep(nulls[1])
		yes.Add(nulls[0])
		return nil
	}}
}
