package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// key is one equality of a site, seen from one side of the planned join.
type key struct {
	near, far operand
	nullSafe  bool
	// planned is near as the plan has it.
	planned logical.Expr
}

// keysFrom lists the site's equalities between the sides.
func (s *site) keysFrom(side joinselect.Side) (keys []key, err error) {
	input := observed.OnSide(side, s.planned.LogicalJoin().Left, s.planned.LogicalJoin().Right)
	add := func(link *logical.Call, written func(i int, as types.Type) (operand, error)) {
		if err != nil || link == nil || link.Op != logical.Equal && link.Op != logical.NullSafe {
			return
		}
		near := slices.IndexFunc(link.Args, func(e logical.Expr) bool { return logical.Evaluable(e, input) })
		if near < 0 || logical.Uses(link.Args[1-near], func(c *logical.Column) bool { return logical.Yields(input, c) }) {
			return
		}
		k := key{nullSafe: link.Op == logical.NullSafe, planned: link.Args[near]}
		if k.near, err = written(near, k.planned.DataType()); err == nil {
			k.far, err = written(1-near, k.planned.DataType())
		}
		keys = append(keys, k)
	}
	for _, term := range s.terms() {
		if equality, ok := term.(*syntax.Binary); ok {
			add(s.links[term.Pos()], func(i int, _ types.Type) (operand, error) {
				as, _ := comparedAs(s.Exprs[term])
				return s.writtenOperand([]syntax.Expr{equality.Left, equality.Right}[i], as)
			})
		}
	}
	if s.join != nil {
		for _, name := range s.join.Using {
			add(s.links[name.At], func(i int, as types.Type) (operand, error) {
				columns := s.Relations[inputsOf(s.join)[i]].Columns
				r := columns[slices.IndexFunc(columns, func(r bind.Reference) bool { return !r.Hidden && strings.EqualFold(r.Name, name.Name) })]
				return s.operandOf(words("%s", spelled(r)), r.Column, as)
			})
		}
	}
	return keys, err
}

// hotKeys are the values that have far more rows than a task should.
type hotKeys struct {
	// values has the SQL for each part of each. A NULL is empty.
	values [][]string
	// tasks is how many usual ones the hottest would fill.
	tasks float64
	// nulls says that the rows which can have no match are as many as a hot key's.
	nulls bool
}

// hotKeysOf groups a side of the planned join.
func (s *site) hotKeysOf(side joinselect.Side, keys []key) (hot hotKeys, err error) {
	const mostHotKeys = 32
	count := logical.AggregateCall{Function: builtin.Registry().Function(logical.Count), Column: logical.NewColumn("rows", types.Int64)}
	groups := &logical.Aggregate{Input: observed.OnSide(side, s.planned.LogicalJoin().Left, s.planned.LogicalJoin().Right), Calls: []logical.AggregateCall{count}}
	sorted := &logical.Sort{Input: groups, Keys: []logical.SortKey{{Expr: count.Column, Descending: true}}}
	for _, k := range keys {
		if len(k.planned.DataType().Fields) > 0 {
			return hot, refusal("its key is a struct or an array")
		}
		column := logical.NewAlias("key", k.planned)
		groups.Keys, sorted.Keys = append(groups.Keys, logical.Item{Column: column, Expr: k.planned}), append(sorted.Keys, logical.SortKey{Expr: column})
	}
	known, err := blanked(sorted)
	if err = cmp.Or(err, checkRunsAlone(groups)); err != nil {
		return hot, err
	}
	var values [][]string
	var counts []float64
	var rows, unmatched float64
	err = s.q.RunAsIs(known, func(b *vector.Batch) error {
		for row := range b.Len {
			n := float64(b.Cols[len(keys)].Ints[row])
			if len(values) == mostHotKeys {
				rows += n
				continue
			}
			value, matches := make([]string, len(keys)), true
			for i, k := range keys {
				if b.Cols[i].IsNull(row) {
					matches = matches && k.nullSafe
				} else {
					value[i] = s.literal(b.Cols[i].Type, b.Cols[i].Value(row))
				}
			}
			if matches {
				values, counts = append(values, value), append(counts, n)
			} else {
				unmatched = max(unmatched, n)
			}
		}
		return nil
	})
	usual := max(rows/float64(s.q.Settings.Partitions()), 1)
	// Where keys are few, each has more than a task's share. One far below the hottest must stand out from the others too.
	hottest := slices.Max(append(counts, unmatched))
	isHot := func(n float64) bool {
		return n > 2*usual && (n >= hottest/10 || n >= hottest/100 && n > 2*slices.Min(append(counts, n)))
	}
	hot.nulls = isHot(unmatched)
	for i, n := range counts {
		if isHot(n) {
			hot.values, hot.tasks = append(hot.values, values[i]), counts[0]/usual
		}
	}
	return hot, err
}

// literal keeps a value from the rows from being read as a variable.
func (s *site) literal(t types.Type, value types.Value) string {
	if t.Kind == types.KindString && strings.ContainsFunc(value.Str, func(r rune) bool { return r < ' ' || r == '$' || r == 0x7f || r == 0xfffd }) {
		return "CAST(" + s.q.Source.Dialect.QuoteValue(types.Binary, value) + " AS STRING)"
	}
	if t.IsIntegral() {
		return strings.TrimRight(s.q.Source.Dialect.QuoteValue(t, value), "YSL")
	}
	return s.q.Source.Dialect.QuoteValue(t, value)
}

// test spells that the operands have one of the values. It is true of both sides of a matching pair, or of neither.
func (hot hotKeys) test(operands []text) text {
	if len(operands) == 1 && !slices.ContainsFunc(hot.values, func(value []string) bool { return value[0] == "" }) {
		return fill("# IN (#)", operands[0], words("%s", strings.Join(slices.Concat(hot.values...), ", ")))
	}
	each := make([]text, len(hot.values))
	for i, value := range hot.values {
		parts := make([]text, len(value))
		for k, part := range value {
			if parts[k] = fill("# = #", operands[k], words("%s", part)); part == "" {
				parts[k] = fill("# IS NULL", operands[k])
			}
		}
		each[i] = separated(parts, " AND ")
	}
	return fill("(#)", separated(each, " OR "))
}

func operandsOf(keys []key) (near, far []text) {
	for _, k := range keys {
		near, far = append(near, k.near.sql), append(far, k.far.sql)
	}
	return near, far
}
