package bind

import (
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/collections"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Spark numbers grouping sets with the bits of a BIGINT. The limit on sets is Tenon's.
const (
	maxGroupingKeys = 64
	// MaxGroupingSets bounds the sets that a GROUP BY expands to.
	MaxGroupingSets = 4096
)

// groups is a bound GROUP BY.
type groups struct {
	keys []logical.Item
	// sets lists the grouping sets as positions in keys. It is nil for a plain GROUP BY.
	sets [][]int
	// id tells the sets apart: a key's bit is 1 where a set lacks it, and the last key has the lowest bit.
	id *logical.Column
	// inferred is set for GROUP BY ALL.
	inferred bool
	// byAlias has the key of each select item that GROUP BY names by its alias.
	byAlias map[*item]int
	// byLeaves lists the keys that have each hash of leaves.
	byLeaves map[uint64][]int
	leaves   leafHashes
	subqueryTexts
}

// keyOf returns the position of the key that e repeats, or -1.
func (g *groups) keyOf(e logical.Expr) int {
	for _, i := range g.byLeaves[g.leaves.of(e)] {
		if g.sameValue(g.keys[i].Expr, e) {
			return i
		}
	}
	return -1
}

func (g *groups) add(e logical.Expr, name string) int {
	if i := g.keyOf(e); i >= 0 {
		return i
	}
	column, ok := e.(*logical.Column)
	if !ok || expr.HasMap(column.Type) {
		column = logical.NewColumn(name, e.DataType())
	}
	hash := g.leaves.of(e)
	g.byLeaves[hash] = append(g.byLeaves[hash], len(g.keys))
	g.keys = append(g.keys, logical.Item{Column: column, Expr: e})
	return len(g.keys) - 1
}

func (b *binder) aggregate(aggregate *syntax.Aggregate, in enclosing) (*relation, error) {
	k, err := b.selectList(aggregate.Input, aggregate.Items, aggregate.GroupBy, in)
	if err != nil {
		return nil, err
	}
	if err := b.checkGroupedRows(k.input.node, in, aggregate); err != nil {
		return nil, err
	}
	k.groups, err = b.groupBy(aggregate.GroupBy, k)
	return k.opened(), err
}

// groupBy makes one group of all rows for a nil clause.
func (b *binder) groupBy(clause *syntax.GroupBy, k *selection) (*groups, error) {
	g := &groups{subqueryTexts: b.subqueries, byAlias: map[*item]int{}, byLeaves: map[uint64][]int{}, leaves: leafHashes{}}
	if clause == nil {
		return g, nil
	}
	elements := clause.Elements
	if len(elements) == 1 && len(elements[0].Exprs) == 1 && b.isAll(elements[0].Exprs[0], slices.Concat(k.input.slots, k.output())) {
		return g, b.groupByAll(g, k)
	}
	sets := [][]int{nil}
	for _, element := range elements {
		factor, err := b.groupingSets(element, clause, g, k)
		if err != nil {
			return nil, err
		}
		if sets, err = b.crossSets(sets, factor, clause); err != nil {
			return nil, err
		}
	}
	if !slices.ContainsFunc(elements, func(e syntax.GroupElement) bool { return e.Kind != syntax.GroupList }) {
		return g, nil
	}
	if len(g.keys) > maxGroupingKeys {
		return nil, b.raise(clause, diag.GroupingSizeLimitExceeded.With(maxGroupingKeys), "grouping sets can have at most %d keys", maxGroupingKeys)
	}
	g.sets, g.id = sets, logical.NewColumn("spark_grouping_id", types.Int64)
	for i, key := range g.keys {
		g.keys[i].Column = key.Column.Fresh()
	}
	return g, nil
}

// groupByAll groups by each item that holds no aggregate.
func (b *binder) groupByAll(g *groups, k *selection) error {
	g.inferred = true
	for _, item := range k.items {
		if !k.reaches(item.value, k.isAggregated) && !k.reaches(item.value, k.isGenerated) && !k.reaches(item.value, k.aggregatesOverWindow) {
			if _, err := b.addKey(item.value, item.name, item.at, g, k); err != nil {
				return err
			}
		}
	}
	return nil
}

// aggregatesOverWindow reports whether a column is that of a window call which is an aggregate function or holds one.
func (k *selection) aggregatesOverWindow(column *logical.Column) bool {
	i := slices.IndexFunc(k.windows, func(w *window) bool { return w.call.Column == column })
	if i < 0 {
		return false
	}
	found := k.windows[i].isAggregate
	k.windows[i].mapExprs(func(e logical.Expr) logical.Expr {
		found = found || k.reaches(e, k.isAggregated) || k.reaches(e, k.aggregatesOverWindow)
		return e
	})
	return found
}

func (b *binder) groupingSets(element syntax.GroupElement, at placed, g *groups, k *selection) ([][]int, error) {
	key := func(e syntax.Expr) (int, error) { return b.groupKey(e, g, k) }
	if element.Kind == syntax.GroupList {
		set, err := mapAll(element.Exprs, key)
		return [][]int{set}, err
	}
	if _, err := mapAll(element.Keys, key); err != nil {
		return nil, err
	}
	children, err := mapAll(element.Children, func(child syntax.GroupElement) ([][]int, error) { return b.groupingSets(child, at, g, k) })
	if err != nil {
		return nil, err
	}
	parts := slices.Concat(children...)
	if len(parts) >= MaxGroupingSets {
		return nil, b.tooManySets(at)
	}
	sets := [][]int{nil}
	switch element.Kind {
	case syntax.GroupRollup:
		for _, part := range parts {
			sets = append(sets, slices.Concat(sets[len(sets)-1], part))
		}
		slices.Reverse(sets)
	case syntax.GroupCube:
		for _, part := range parts {
			if sets, err = b.crossSets(sets, [][]int{part, nil}, at); err != nil {
				return nil, err
			}
		}
	default:
		sets = parts
	}
	return sets, nil
}

func (b *binder) crossSets(sets, factor [][]int, at placed) ([][]int, error) {
	if len(sets)*len(factor) > MaxGroupingSets {
		return nil, b.tooManySets(at)
	}
	var product [][]int
	for _, set := range sets {
		for _, more := range factor {
			product = append(product, slices.Compact(slices.Sorted(slices.Values(slices.Concat(set, more)))))
		}
	}
	return product, nil
}

func (b *binder) tooManySets(at placed) error {
	return b.errorf(at, "GROUP BY has more than %d grouping sets", MaxGroupingSets)
}

func (b *binder) groupKey(e syntax.Expr, g *groups, k *selection) (int, error) {
	if position, ok := ordinal(e); ok && b.settings.GroupByOrdinal {
		if position < 1 || position > len(k.items) {
			return 0, b.raise(e, diag.GroupByPosOutOfRange.With(position, len(k.items)), "GROUP BY %d is not in the select list, which has %d columns", position, len(k.items))
		}
		if slices.ContainsFunc(k.items, (*item).isStar) {
			return 0, b.raise(e, diag.StarGroupByPos.With(), "GROUP BY cannot use a position when the select list has a *")
		}
		item := k.items[position-1]
		if k.reaches(item.value, k.isAggregated) {
			return 0, b.raise(e, diag.GroupByPosAggregate.With(position, item.name), "GROUP BY cannot use an aggregate function")
		}
		return b.addKey(item.value, item.name, e, g, k)
	}
	s := k.in.within("GROUP BY", k.input.slots)
	s.rows = k.input
	if b.settings.GroupByAliases {
		for _, alias := range k.output() { // of two with one name, the first counts
			s.after = append(s.after, []slot{alias})
		}
	}
	value, err := b.expr(e, s)
	if err != nil {
		return 0, err
	}
	key, err := b.addKey(logical.RewriteExpr(value, k.expanded), b.columnName(e), e, g, k)
	if alias, ok := value.(*logical.Column); ok && err == nil && k.pending[alias] != nil {
		key = g.keyForAlias(k.pending[alias], key)
	}
	return key, err
}

// keyForAlias keeps two aliases of one value apart, since a grouping set may have only one of them.
func (g *groups) keyForAlias(alias *item, key int) int {
	if own, ok := g.byAlias[alias]; ok {
		return own
	}
	if slices.Contains(slices.Collect(maps.Values(g.byAlias)), key) {
		g.keys = append(g.keys, logical.Item{Column: alias.column.Fresh(), Expr: g.keys[key].Expr})
		key = len(g.keys) - 1
	}
	g.byAlias[alias] = key
	return key
}

func (b *binder) addKey(value logical.Expr, name string, at placed, g *groups, k *selection) (int, error) {
	switch {
	case k.reaches(value, k.isAggregated):
		return 0, b.raise(at, diag.GroupByAggregate.With(name), "GROUP BY cannot use an aggregate function")
	case k.reaches(value, k.isLate):
		return 0, b.raise(at, diag.UnsupportedExprForOperator.With(name), "GROUP BY cannot use a window function or a generator")
	case k.reaches(value, func(column *logical.Column) bool { return k.pending[column] != nil }):
		return 0, b.raise(at, diag.AliasInGroupBy.With(), "grouping by an expression that uses another alias of the select list is not supported")
	}
	return g.add(value, name), b.checkGroupable(at, value)
}

// plan aggregates input.
func (g *groups) plan(input logical.Node, calls []logical.AggregateCall) logical.Node {
	sorted := map[*logical.Column]logical.Expr{}
	for i, key := range g.keys {
		g.keys[i].Expr = collections.WithSortedMaps(key.Expr)
		if column, ok := key.Expr.(*logical.Column); ok && expr.HasMap(column.Type) {
			sorted[column] = g.keys[i].Expr
		}
	}
	if g.sets == nil {
		// As in Spark, the calls see a map that is a key in order too.
		aggregate := logical.MapExprs(&logical.Aggregate{Calls: calls}, func(e logical.Expr) logical.Expr { return logical.Substitute(e, sorted) })
		return &logical.Aggregate{Input: input, Keys: g.keys, Calls: aggregate.(*logical.Aggregate).Calls}
	}
	// The calls read copies of the input's columns, which no grouping set blanks.
	copies := map[*logical.Column]*logical.Column{}
	for _, key := range g.keys { // but a call in ORDER BY may read a key as it is selected
		copies[key.Column] = key.Column
	}
	expand := &logical.Expand{Of: "grouping sets"}
	var carried []logical.Expr
	copied := func(e logical.Expr) logical.Expr {
		return mapColumns(e, func(column *logical.Column) *logical.Column {
			if copies[column] == nil {
				copies[column] = column.Fresh()
				carried, expand.Columns = append(carried, column), append(expand.Columns, copies[column])
			}
			return copies[column]
		})
	}
	for i, call := range calls {
		for j, arg := range call.Args {
			call.Args[j] = copied(arg)
		}
		calls[i].Filter = copied(call.Filter)
	}
	return &logical.Aggregate{Input: expand, Keys: logical.PassThrough(g.expand(expand, input, carried)), Calls: calls}
}

// expand fills in a row for each grouping set, and returns the columns to group by.
func (g *groups) expand(expand *logical.Expand, input logical.Node, carried []logical.Expr) []*logical.Column {
	var computed extension
	var keys, values []*logical.Column
	for _, key := range g.keys {
		keys, values = append(keys, key.Column), append(values, computed.add(key.Column.Name, key.Expr))
	}
	keys = append(keys, g.id)
	ids := map[int64]bool{}
	for _, set := range g.sets {
		row, id := slices.Clone(carried), int64(0)
		for i, value := range values {
			if id <<= 1; slices.Contains(set, i) {
				row = append(row, value)
			} else {
				row, id = append(row, logical.Null(value.Type)), id|1
			}
		}
		ids[id] = true
		expand.Projections = append(expand.Projections, append(row, logical.Int(types.Int64, id)))
	}
	if len(ids) < len(g.sets) { // a set that is listed twice yields its rows twice
		keys = append(keys, logical.NewColumn("_gen_grouping_pos", types.Int32))
		for i, row := range expand.Projections {
			expand.Projections[i] = append(row, logical.Int(types.Int32, int64(i)))
		}
	}
	expand.Input, expand.Columns = computed.over(input), append(expand.Columns, keys...)
	return keys
}
