package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// recasts tries each type in which a key's operands could meet, by taking the census again.
func (s *subject) recasts(k int) (recasts []observed.Recast) {
	key := s.Keys[k]
	left, right, names := uncast(key.Left), uncast(key.Right), s.operandTexts(key)
	equals := " = "
	if key.NullSafe {
		equals = " <=> "
	}
	// A join that failed on its own cast has rows all the same.
	_, hasRows := s.measurements[s.Join]
	for _, r := range meetingTypes(left.DataType(), right.DataType()) {
		var texts [2]string
		key.Left, texts[0] = s.recast(left, names[0], r.To)
		key.Right, texts[1] = s.recast(right, names[1], r.To)
		if key.Left == nil || key.Right == nil {
			continue
		}
		if r.Condition = texts[0] + equals + texts[1]; hasRows {
			s.tryKey(k, key, &r)
		}
		recasts = append(recasts, r)
	}
	return recasts
}

// meetingTypes lists the types that may hold the values of two others.
func meetingTypes(a, b types.Type) (recasts []observed.Recast) {
	const mostDigits, spareScale = 38, 18
	either := func(test func(types.Type) bool) bool { return test(a) || test(b) }
	isText := func(t types.Type) bool { return t.Kind == types.KindString }
	add := func(to types.Type, exact bool) { recasts = append(recasts, observed.Recast{To: to, Exact: exact}) }
	switch {
	case a.Equal(b):
		add(a, false)
		return recasts
	case a.IsFloating() && b.IsFloating():
		add(types.String, false)
		add(types.Float32, false)
		return recasts
	case either(coerce.IsDatetime):
		if isText(a) {
			add(b, true)
		} else if isText(b) {
			add(a, true)
		} else {
			add(types.Date, false)
		}
	case (a.IsNumeric() || isText(a)) && (b.IsNumeric() || isText(b)):
		scale := max(a.Scale, b.Scale)
		if either(isText) || either(types.Type.IsFloating) { // room for a fraction, which must not be rounded into a match
			scale = max(scale, min(spareScale, mostDigits-max(observed.DigitsOf(a)-a.Scale, observed.DigitsOf(b)-b.Scale)))
		}
		if either(isText) && either(types.Type.IsIntegral) {
			add(types.Int64, false)
		}
		add(types.Decimal(mostDigits, scale), !either(types.Type.IsFloating))
	}
	add(types.String, false)
	return recasts
}

// recast returns an operand in a type, and the SQL for that. A value that does not fit becomes NULL, as it could match nothing.
// The expression is nil if Spark has no such cast.
func (s *subject) recast(e logical.Expr, text string, to types.Type) (logical.Expr, string) {
	from := e.DataType()
	if from.Equal(to) {
		return e, text
	}
	name, cast := "TRY_CAST", expr.TryCast
	digits := observed.DigitsOf(from) - from.Scale
	fits := digits > 0 && digits <= to.Precision-to.Scale || to.Kind == types.KindString || to.IsFloating() || coerce.IsDatetime(from)
	if fits || s.q.Settings.Rules == joinselect.Spark24 {
		name, cast = "CAST", expr.Cast
	}
	recast, err := cast(e, to, 0, s.q.Settings)
	if err != nil {
		return nil, ""
	}
	return recast, fmt.Sprintf("%s(%s AS %s)", name, text, strings.ToUpper(to.String()))
}

// tryKey fills in what the join's rows make of another key in the place of one, unless that fails or a side has none.
func (s *subject) tryKey(k int, key logical.JoinKey, r *observed.Recast) {
	join := *s.Join
	join.Keys = slices.Clone(join.Keys)
	join.Keys[k] = key
	c, err := newCensus(&join, s.q.Settings)
	if err != nil {
		return
	}
	t := newTally(c, s.q.Settings)
	if err := s.q.Run(c.plan, s.recursions[s.Join], t.add); err != nil || t.left.rows+t.left.nullRows == 0 || t.right.rows+t.right.nullRows == 0 {
		return
	}
	r.Pairs, r.Merges = observed.Count(t.pairs), t.left.merged[k].keys+t.right.merged[k].keys > 0
	if now := s.measured; now != nil {
		r.Before = observed.Count(now.pairs)
		r.Keeps = t.left.matchedRows >= now.left.matchedRows || t.right.matchedRows >= now.right.matchedRows
	}
}
