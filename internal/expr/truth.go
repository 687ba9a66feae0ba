package expr

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

// truth is the rows for which a boolean is true, and those for which it is NULL.
type truth struct{ yes, unknown mask.Mask }

func (t *truth) reset(n int) {
	t.yes.Reset(n)
	t.unknown.Reset(n)
}

func (t *truth) from(v *vector.Vector) {
	t.reset(v.Len)
	lanes.Within(t.yes, v.Ints, 1, 1)
	if v.Nulls != nil {
		lanes.Pack(t.unknown, v.Nulls)
		t.yes.Drop(t.unknown)
	}
}

// test computes a boolean for the active rows, of which there is at least one. The others are in neither mask.
// The caller may change the result.
type test func(active mask.Mask) (*truth, error)

// place is what is known of how a test is used.
type place struct {
	everyRow  bool // all of the scope's rows are active
	onlyTruth bool // false and NULL need not be told apart
}

// Condition is a function that yields a mask.
type Condition struct {
	Operands []logical.Expr
	// Match adds the live rows that pass to yes, which is empty. It may add rows that are not live too.
	Match func(yes, live mask.Mask, args []*vector.Vector) error
}

// conditionOf returns nil for a function that yields no mask.
func conditionOf(call *logical.Call) func(*Site) Condition {
	if f := scalarOf(call); f != nil {
		return f.Condition
	}
	switch call.Op {
	case logical.Equal, logical.Less, logical.LessEqual, logical.Greater, logical.GreaterEqual:
		return comparison
	case logical.NullSafe:
		return nullSafeEqual
	case logical.In:
		return inList
	case logical.IsNull, logical.IsNotNull:
		return nullTest
	}
	return nil
}

func isTest(call *logical.Call) bool {
	return conditionOf(call) != nil || call.Op == logical.And || call.Op == logical.Or || call.Op == logical.Not
}

func (s *scope) test(e logical.Expr, at place) test {
	call, ok := e.(*logical.Call)
	if !ok || s.computes(s.factsOf(e)) {
		return s.booleanLeaf(e, at)
	}
	if column := s.dictionaryColumn(call); column != nil {
		return s.dictionaryTest(call, column, at)
	}
	switch {
	case !isTest(call):
		return s.booleanLeaf(e, at)
	case call.Op == logical.And:
		return s.allOf(logical.Conjuncts(e), at)
	case call.Op == logical.Or:
		return s.anyOf(logical.Disjuncts(e), at)
	case call.Op == logical.Not:
		return negation(s.test(call.Args[0], place{everyRow: at.everyRow}))
	case call.Op == logical.In:
		if parts := splitIn(call); parts != nil {
			return s.anyOf(parts, at)
		}
	}
	return s.leaf(conditionOf(call)(s.site(withKeys(call))), call.Function, at)
}

func (s *scope) booleanLeaf(e logical.Expr, at place) test {
	isTrue := interval{operand: e, low: types.Widen(1), high: types.Widen(1)}
	return s.leaf(isTrue.condition(), logical.Equal.Function(), at)
}

// allOf narrows the active rows as it goes, so a part never sees a row that an earlier one found false.
func (s *scope) allOf(parts []logical.Expr, at place) test {
	var tests []test
	for _, part := range s.fuseIntervals(parts) {
		if part.interval != nil {
			tests = append(tests, s.leaf(part.interval.condition(), logical.Equal.Function(), at))
		} else {
			tests = append(tests, s.test(part.expr, at))
		}
		at.everyRow = false
	}
	var result truth
	return func(active mask.Mask) (*truth, error) {
		open := &result.unknown
		open.Assign(active)
		result.yes.Assign(active)
		for i := 0; i < len(tests) && !open.Empty(); i++ {
			part, err := tests[i](*open)
			if err != nil {
				return nil, err
			}
			result.yes.Keep(part.yes)
			if open.Assign(part.yes); !at.onlyTruth {
				open.Add(part.unknown)
			}
		}
		open.Drop(result.yes)
		return &result, nil
	}
}

func (s *scope) anyOf(parts []logical.Expr, at place) test {
	tests := make([]test, len(parts))
	for i, part := range parts {
		tests[i], at.everyRow = s.test(part, at), false
	}
	var result truth
	var open mask.Mask
	return func(active mask.Mask) (*truth, error) {
		open.Assign(active)
		result.reset(s.rows)
		for i := 0; i < len(tests) && !open.Empty(); i++ {
			part, err := tests[i](open)
			if err != nil {
				return nil, err
			}
			result.yes.Add(part.yes)
			result.unknown.Add(part.unknown)
			open.Drop(part.yes)
		}
		result.unknown.Drop(result.yes)
		return &result, nil
	}
}

func negation(inner test) test {
	return func(active mask.Mask) (*truth, error) {
		result, err := inner(active)
		if err != nil {
			return nil, err
		}
		result.yes.Invert(active)
		result.yes.Drop(result.unknown)
		return result, nil
	}
}

// leafTest runs a condition on its operands.
type leafTest struct {
	Condition
	strict bool // a NULL operand makes the result NULL
	scope  *scope
	cells  []*cell

	args             []*vector.Vector
	result, gathered truth
	live, all        mask.Mask
}

// leaf takes its operands, and their NULLs, as f does.
func (s *scope) leaf(c Condition, f *logical.Function, at place) test {
	l := &leafTest{Condition: c, strict: !f.Is(logical.TakesNulls) || f.Op == logical.In, scope: s}
	if at.everyRow {
		l.cells = s.arguments(f, c.Operands)
		return l.decide
	}
	l.scope = s.branch()
	l.cells = l.scope.arguments(f, c.Operands)
	return l.decideInBranch
}

func (l *leafTest) decide(active mask.Mask) (*truth, error) {
	l.args = read(l.args, l.cells)
	l.result.reset(l.scope.rows)
	for _, arg := range l.args {
		if l.strict && arg.Nulls != nil {
			l.live.Reset(l.scope.rows)
			lanes.Pack(l.live, arg.Nulls)
			l.result.unknown.Add(l.live)
		}
	}
	l.result.unknown.Keep(active)
	l.live.Assign(active)
	l.live.Drop(l.result.unknown)
	err := l.Match(l.result.yes, l.live, l.args)
	l.result.yes.Keep(l.live)
	return &l.result, err
}

func (l *leafTest) decideInBranch(active mask.Mask) (*truth, error) {
	rows, err := l.scope.runFor(active)
	if err != nil {
		return nil, err
	}
	if rows == nil {
		return l.decide(active)
	}
	l.all.Fill(len(rows))
	if _, err := l.decide(l.all); err != nil {
		return nil, err
	}
	l.gathered.reset(l.scope.parent.rows)
	for i := range l.result.yes.All() {
		l.gathered.yes.AddIf(int(rows[i]), true)
	}
	for i := range l.result.unknown.All() {
		l.gathered.unknown.AddIf(int(rows[i]), true)
	}
	return &l.gathered, nil
}

// testValue computes a test as a column.
func (s *scope) testValue(call *logical.Call) *cell {
	decide, out := s.test(call, place{everyRow: true}), &cell{v: vector.New(types.Bool)}
	var all mask.Mask
	s.add(costHigh, func() error {
		all.Fill(s.rows)
		result, err := decide(all)
		if err != nil {
			return err
		}
		out.v.Reset(s.rows)
		for i := range out.v.Ints {
			out.v.Ints[i] = int64(lanes.Bit(result.yes.Has(i)))
		}
		for row := range result.unknown.All() {
			out.v.SetNull(row)
		}
		return nil
	})
	return out
}
