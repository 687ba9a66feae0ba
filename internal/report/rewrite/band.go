package rewrite

import (
	"math"
	"slices"
	"strconv"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// limit says that the difference of two values is at least, or at most, a constant.
type limit struct {
	difference syntax.Expr
	value      float64
	isUpper    bool
}

// band takes a difference that is limited both ways, as in abs(a - b) < 3, for a point in an interval around the other value.
// One limit alone would not do, as a difference that is NaN passes any lower one.
func (s *site) band() (point, around *interval) {
	limits := s.limits()
	for _, upper := range limits {
		i := slices.IndexFunc(limits, func(l limit) bool {
			return !l.isUpper && logical.SameExpr(s.Exprs[l.difference], s.Exprs[upper.difference])
		})
		if !upper.isUpper || i < 0 {
			continue
		}
		a, b, ok := s.subtracted(upper.difference)
		if !ok {
			continue
		}
		low, high := limits[i].value, upper.value
		if isLater := s.Spans[a.owner].Start > s.Spans[b.owner].Start; s.mayRepeat(a.owner) && (isLater || !s.mayRepeat(b.owner)) {
			a, b, low, high = b, a, -high, -low
		}
		around = &interval{b, b}
		around.start.shift, around.end.shift = low, high
		return &interval{a, a}, around
	}
	return nil, nil
}

func (s *site) limits() (limits []limit) {
	add := func(e, constant syntax.Expr, compared logical.Expr, isUpper bool) {
		value, ok := s.outward(constant, compared, isUpper)
		if args := argsOf(e, "abs"); ok && len(args) == 1 && isUpper && s.Exprs[args[0]].DataType().IsNumeric() {
			limits = append(limits, limit{args[0], -value, false}, limit{args[0], value, true})
		} else if ok {
			limits = append(limits, limit{e, value, isUpper})
		}
	}
	for _, term := range s.terms() {
		s.eachOrder(term, func(low, high syntax.Expr, compared logical.Expr) {
			add(low, high, compared, true)
			add(high, low, compared, false)
		})
	}
	return limits
}

// outward evaluates a constant. Unless integers are compared it moves that away a little, by more than any rounding can make up.
func (s *site) outward(constant syntax.Expr, compared logical.Expr, isUpper bool) (float64, bool) {
	const smallest, largest, margin = 1e-6, 1e15, 0.01
	as, ok := comparedAs(compared)
	if !ok || !as.IsNumeric() || !expr.Foldable(s.Exprs[constant]) {
		return 0, false
	}
	double, err := expr.Cast(s.Exprs[constant], types.Float64, 0, s.q.Settings)
	if err != nil {
		return 0, false
	}
	folded, err := expr.Fold(double, s.q.Settings)
	value := folded.Float
	if !as.IsIntegral() {
		away := margin * math.Abs(value)
		if !isUpper {
			away = -away
		}
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value+away, 'g', 3, 64), 64)
	}
	size := math.Abs(value)
	return value, err == nil && !folded.Null && (size == 0 || smallest <= size && size <= largest)
}

// subtracted takes a - b or datediff(a, b) apart, if each is of one relation.
func (s *site) subtracted(difference syntax.Expr) (a, b operand, ok bool) {
	// mostDigits leaves a decimal room for any shift.
	const mostDigits = 22
	written, as := argsOf(difference, "datediff", "date_diff"), types.Date
	if minus, isBinary := difference.(*syntax.Binary); isBinary && minus.Op == "-" {
		if written, as = []syntax.Expr{minus.Left, minus.Right}, s.Exprs[difference].DataType(); !as.IsNumeric() {
			return a, b, false
		}
	}
	var operands []operand
	for _, e := range written {
		own := as
		if t := s.Exprs[e].DataType(); as.Kind == types.KindDecimal {
			own = t
		}
		o, err := s.writtenOperand(e, own)
		if err != nil || o.owner == nil || as.Kind == types.KindDecimal && (!own.IsNumeric() || own.Precision > mostDigits || own.Precision-own.Scale+as.Scale > mostDigits) {
			return a, b, false
		}
		operands = append(operands, o)
	}
	if len(operands) != 2 {
		return a, b, false
	}
	return operands[0], operands[1], operands[0].owner != operands[1].owner
}

// argsOf returns those of a call to a built-in function with one of the names.
func argsOf(e syntax.Expr, names ...string) []syntax.Expr {
	if call, ok := e.(*syntax.Call); ok && call.Qualifier == nil && slices.Contains(names, call.Name) {
		return call.Args
	}
	return nil
}
