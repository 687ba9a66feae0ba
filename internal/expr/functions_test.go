package expr_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// listed returns the functions that the reference lists.
func listed() (entries []*expr.Entry) {
	for _, family := range builtin.Families() {
		entries = append(entries, slices.DeleteFunc(family.Entries, func(e *expr.Entry) bool { return e.Usage == "" })...)
	}
	return entries
}

var effort = flag.Int("effort", 1, "how many times more random calls to try")

var sampleTypes = []types.Type{
	types.Null, types.Bool, types.Int8, types.Int32, types.Int32, types.Int32, types.Int64, types.Float32, types.Float64,
	types.Decimal(7, 2), types.Decimal(18, 0), types.Decimal(38, 10), types.String, types.String, types.String, types.String, types.Binary,
	types.Date, types.Timestamp, types.TimestampNTZ, types.Interval(types.Year, types.Month), types.Interval(types.Day, types.Second), types.Calendar,
	types.Array(types.Int32), types.Array(types.String), types.Array(types.Array(types.Float64)), types.Map(types.String, types.Int32),
	samplePair, types.Array(samplePair),
}

var samplePair = types.Struct(types.Field{Name: "a", Type: types.Int32}, types.Field{Name: "b", Type: types.String})

var sampleStrings = []string{
	"", "a", "b", "añb 😀", "\xff\xc3", " 12 ", "-1.5", "a,b:c,", "%a%", "a_%", `\`, "(a)|b*", "[", "$1", "%s %5d %", "9,990.00S", "hex", "utf-8",
	"2020-02-29", "2021-03-14 02:30:00", "yyyy-MM-dd", "month", "hour", "mo", "Asia/Tokyo", `{"a":[1,{"b":null}]}`, "[1,", "$.a[*]", "a int", "http://h/p?a=1", "QUERY",
}

// sampler makes random values, calls and batches.
type sampler struct {
	*rand.Rand
	settings conf.Settings
	// extremes allows the ends of each type's range, which put a whole batch on its slow path.
	extremes bool
	columns  []*logical.Column
}

func newSampler(seed uint64) *sampler {
	s := &sampler{Rand: rand.New(rand.NewPCG(seed, 1)), settings: conf.Default()}
	s.settings.ANSI, s.settings.Now = s.IntN(2) == 0, time.Unix(0, 0)
	s.settings.Zone, _ = spell.ParseZone("America/Los_Angeles")
	s.extremes = s.IntN(2) == 0
	return s
}

func pick[T any](s *sampler, list ...T) T { return list[s.IntN(len(list))] }

func (s *sampler) value(t types.Type) (v types.Value) {
	extreme := s.extremes && s.IntN(6) == 0
	switch {
	case t.Kind == types.KindNull || s.IntN(8) == 0:
		return types.NullValue
	case t.Kind == types.KindBool:
		return types.IntValue(s.Int64N(2))
	case t.IsFloating() && extreme:
		return types.Value{Float: pick(s, math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0x1p100, 0x1p-100)}
	case t.IsFloating():
		return types.Value{Float: float64(s.IntN(41)-20) / 4}
	case t.Layout() == types.LayoutBytes:
		return types.Value{Str: pick(s, sampleStrings...)}
	case t.Kind == types.KindDecimal && extreme:
		most := decimal.Pow10(t.Precision).Add(types.Widen(-1))
		return types.DecimalValue(pick(s, most, most.Neg()))
	case t.Layout() == types.LayoutInt && extreme:
		return types.IntValue(pick[int64](s, math.MinInt64, math.MaxInt64) >> (64 - expr.WidthOf(t)))
	case t.Layout() == types.LayoutInt:
		return types.IntValue(s.Int64N(pick[int64](s, 6, 100)) - 2)
	}
	repeats := 1
	if t.Layout() == types.LayoutList {
		repeats = s.IntN(4)
	}
	for i := range repeats * len(t.Fields) {
		item := s.value(t.Fields[i%len(t.Fields)].Type)
		if t.Kind == types.KindMap && i%2 == 0 {
			item = types.Value{Str: sampleStrings[i]}
		} else if t.Kind == types.KindCalendar && item.Null {
			item = types.IntValue(0)
		}
		v.Items = append(v.Items, item)
	}
	return v
}

func (s *sampler) leaf(t types.Type) logical.Expr {
	if s.IntN(3) == 0 {
		return &logical.Literal{Type: t, Value: s.value(t)}
	}
	if i := slices.IndexFunc(s.columns, func(c *logical.Column) bool { return c.Type.SameShape(t) }); i >= 0 && s.IntN(2) == 0 {
		return s.columns[i]
	}
	s.columns = append(s.columns, logical.NewColumn(fmt.Sprint("c", len(s.columns)), t))
	return s.columns[len(s.columns)-1]
}

// call looks for arguments that a function takes, and returns nil if it finds none.
func (s *sampler) call(name string, argument func(types.Type) logical.Expr) logical.Expr {
	for range 300 {
		before := len(s.columns)
		args, usual := make([]logical.Expr, pick(s, 0, 1, 1, 2, 2, 2, 3, 3, 4, 6)), pick(s, sampleTypes...)
		for i := range args {
			args[i] = argument(pick(s, usual, pick(s, sampleTypes...)))
		}
		e, err := builtin.Registry().Resolve(name, args, 0, &s.settings)
		if name == "boolean" && len(args) == 1 {
			e, err = pick(s, expr.Cast, expr.TryCast)(args[0], pick(s, sampleTypes...), 0, &s.settings)
		}
		if err == nil {
			return e
		}
		s.columns = s.columns[:before]
	}
	return nil
}

// column stores values as a scan or a slice might: with a dictionary, or after rows that do not count.
func (s *sampler) column(t types.Type, values []types.Value) *vector.Vector {
	whole, v := vector.Of(t, append([]types.Value{s.value(t)}, values...)...), vector.New(t)
	if v.Slice(whole, 1, whole.Len); t.Layout() == types.LayoutBytes && s.IntN(2) == 0 {
		v.GatherCoded(whole, vector.AllRows(whole.Len)[1:])
	}
	return v
}

func (s *sampler) bound(e logical.Expr, row []types.Value) logical.Expr {
	literals := map[*logical.Column]logical.Expr{}
	for i, column := range s.columns {
		literals[column] = &logical.Literal{Type: column.Type, Value: row[i]}
	}
	return logical.Substitute(e, literals)
}

// check compares batches with their rows computed one at a time, and the results with what the registry says of e.
func (s *sampler) check(t *testing.T, e logical.Expr) {
	t.Helper()
	evaluator, err := expr.Compile(e, s.columns, &s.settings)
	if err != nil {
		t.Fatalf("%s: %v", expr.Format(e), err)
	}
	for _, size := range []int{70, 5} {
		var want []types.Value
		var calls []logical.Expr
		values := make([][]types.Value, len(s.columns))
		for range size {
			row := make([]types.Value, len(s.columns))
			for i, column := range s.columns {
				row[i] = s.value(column.Type)
			}
			call := s.bound(e, row)
			result, err := expr.Fold(call, &s.settings)
			if err != nil && !expr.CanFail(e) {
				t.Fatalf("%s should not be able to fail: %v", expr.Format(call), err)
			} else if err == nil {
				want, calls = append(want, result), append(calls, call)
				for i := range row {
					values[i] = append(values[i], row[i])
				}
			}
		}
		b := &vector.Batch{Len: len(want)}
		for i, column := range s.columns {
			b.Cols = append(b.Cols, s.column(column.Type, values[i]))
		}
		got, err := evaluator.Eval(b)
		if err != nil {
			t.Fatalf("%s fails for a batch and for none of its rows: %v", expr.Format(e), err)
		}
		for row, call := range calls {
			s.checkRow(t, call, got.Value(row), want[row])
		}
	}
}

func (s *sampler) checkRow(t *testing.T, e logical.Expr, got, want types.Value) {
	t.Helper()
	result := e.DataType()
	if got.Null != want.Null || result.Compare(got, want) != 0 {
		t.Fatalf("%s is %s in a batch and %s alone", expr.Format(e), spell.Literal(result, got), spell.Literal(result, want))
	}
	found := types.Either(result)
	if found.Admit(got); !derive.NewNullability(&s.settings).Over().Of(e).Covers(found) {
		t.Fatalf("%s is %s, with a NULL where there should be none", expr.Format(e), spell.Literal(result, got))
	}
	isNull := func(arg logical.Expr) bool { return !expr.NotLiteral(arg) && arg.(*logical.Literal).Value.Null }
	if call, ok := e.(*logical.Call); ok && !got.Null && call.NullIntolerant() && slices.ContainsFunc(call.Args, isNull) {
		t.Fatalf("%s should be NULL", expr.Format(e))
	}
	if result.Kind == types.KindDecimal && !got.Null && !decimal.Fits(got.Decimal(), result.Precision) ||
		result.Layout() == types.LayoutInt && got.Int != expr.Wrap(got.Int, expr.WidthOf(result)) {
		t.Fatalf("%s is %s, which is beyond %s", expr.Format(e), spell.Literal(result, got), result)
	}
}

func TestEveryFunctionOnRandomBatches(t *testing.T) {
	for i, f := range listed() {
		if f.Definition.Kind() != logical.ScalarFunction || f.Function.Op == logical.TimeWindow || f.Function.Op == logical.SessionWindow {
			continue
		}
		t.Run(f.Name, func(t *testing.T) {
			rounds := 4
			if f.Name == "boolean" || !strings.Contains(f.Usage, "(") {
				rounds = 40 // the casts and the operators
			}
			for round := range rounds * *effort {
				s := newSampler(uint64(i<<20 + round))
				s.extremes = s.extremes && f.Name != "sequence" // It would make millions of elements.
				if e := s.call(f.Name, s.leaf); e != nil && expr.Deterministic(e) {
					s.check(t, e)
				}
			}
		})
	}
}

// tree returns nested conditions and arithmetic, in which some rows must be kept from the parts that would fail.
func (s *sampler) tree(t types.Type, depth int) logical.Expr {
	if depth == 0 {
		return s.leaf(t)
	}
	operand := pick(s, types.Int32, types.String, types.Decimal(7, 2), types.Float64)
	name, args := pick(s, "coalesce", "nullif"), []types.Type{t, t}
	switch kind := s.IntN(3); {
	case kind == 0:
		name, args = "if", []types.Type{types.Bool, t, t}
	case t.Kind == types.KindBool && kind == 1:
		name = pick(s, "and", "or", "!=")
	case t.Kind == types.KindBool:
		name, args = pick(s, "<", "=", ">=", "<=>", "in", "between"), []types.Type{operand, operand, operand}
		if name != "in" && name != "between" {
			args = args[:2]
		}
	case t.IsNumeric() && kind == 1:
		name = pick(s, "+", "-", "*", "/", "%")
	case kind == 1:
		name, args = pick(s, "upper", "reverse"), args[:1]
	}
	exprs := make([]logical.Expr, len(args))
	for i, arg := range args {
		exprs[i] = s.tree(arg, s.IntN(depth))
	}
	e, err := builtin.Registry().Resolve(name, exprs, 0, &s.settings)
	if err != nil {
		panic(err)
	}
	return e
}

func TestNestedExpressionsOnRandomBatches(t *testing.T) {
	for seed := range uint64(150 * *effort) {
		s := newSampler(seed)
		s.check(t, s.tree(pick(s, types.Bool, types.Bool, types.Int32, types.String), 5))
	}
}
