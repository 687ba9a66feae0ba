package logical

import "slices"

// Inputs returns the nodes directly under n. Subqueries' plans are not among them.
func Inputs(n Node) []Node {
	var inputs []Node
	MapInputs(n, func(input Node) Node { inputs = append(inputs, input); return input })
	return inputs
}

// Exprs returns the expressions that n itself holds.
func Exprs(n Node) []Expr {
	var exprs []Expr
	MapExprs(n, func(e Expr) Expr { exprs = append(exprs, e); return e })
	return exprs
}

// MapInputs returns n with f applied to its inputs, and n itself if none changed.
func MapInputs(n Node, f func(Node) Node) Node { return (&mapper{node: f}).apply(n) }

// WithInput returns n, which has one input, over another.
func WithInput(n, input Node) Node { return MapInputs(n, func(Node) Node { return input }) }

// MapExprs returns n with f applied to each of its whole expressions, and n itself if none changed.
func MapExprs(n Node, f func(Expr) Expr) Node { return (&mapper{expr: f}).apply(n) }

// MapItems is MapExprs for a list of items. It copies the list only if one changes, as do the three below.
func MapItems(items []Item, f func(Expr) Expr) []Item {
	return each(&mapper{expr: f}, items, (*mapper).item)
}

// MapSortKeys is MapItems for the keys of an order.
func MapSortKeys(keys []SortKey, f func(Expr) Expr) []SortKey {
	return each(&mapper{expr: f}, keys, (*mapper).sortKey)
}

// MapAggregateCalls is MapItems for the arguments and filters of calls.
func MapAggregateCalls(calls []AggregateCall, f func(Expr) Expr) []AggregateCall {
	return each(&mapper{expr: f}, calls, (*mapper).call)
}

// MapWindowCalls is MapAggregateCalls, and for the bounds of frames too.
func MapWindowCalls(calls []WindowCall, f func(Expr) Expr) []WindowCall {
	return each(&mapper{expr: f}, calls, (*mapper).windowCall)
}

// RewriteUp applies f to every node, inputs first. It does not enter subqueries.
func RewriteUp(n Node, f func(Node) Node) Node {
	return f(MapInputs(n, func(input Node) Node { return RewriteUp(input, f) }))
}

// RewriteDown applies f to n and then to the inputs of the result. It does not enter subqueries.
func RewriteDown(n Node, f func(Node) Node) Node {
	return MapInputs(f(n), func(input Node) Node { return RewriteDown(input, f) })
}

// Visit calls visit on every node from the top down, those of subqueries included.
func Visit(n Node, visit func(Node)) {
	visit(n)
	for _, e := range Exprs(n) {
		VisitExpr(e, func(part Expr) {
			if subquery, ok := part.(*Subquery); ok {
				Visit(subquery.Plan, visit)
			}
		})
	}
	for _, input := range Inputs(n) {
		Visit(input, visit)
	}
}

// mapper is the one place that knows where each node keeps its inputs and expressions.
type mapper struct {
	node    func(Node) Node
	expr    func(Expr) Expr
	changes int
}

func (m *mapper) apply(n Node) Node {
	switch n := n.(type) {
	case *Project:
		return edit(m, n, func(c *Project) { c.Input, c.Items = m.input(c.Input), each(m, c.Items, (*mapper).item) })
	case *Filter:
		return edit(m, n, func(c *Filter) { c.Input, c.Condition = m.input(c.Input), m.one(c.Condition) })
	case *Sample:
		return edit(m, n, func(c *Sample) { c.Input = m.input(c.Input) })
	case *Join:
		return edit(m, n, func(c *Join) { c.Left, c.Right, c.Condition = m.input(c.Left), m.input(c.Right), m.one(c.Condition) })
	case *Aggregate:
		return edit(m, n, func(c *Aggregate) {
			c.Input, c.Keys, c.Calls = m.input(c.Input), each(m, c.Keys, (*mapper).item), each(m, c.Calls, (*mapper).call)
		})
	case *Expand:
		return edit(m, n, func(c *Expand) { c.Input, c.Projections = m.input(c.Input), each(m, c.Projections, (*mapper).exprs) })
	case *Sort:
		return edit(m, n, func(c *Sort) { c.Input, c.Keys = m.input(c.Input), each(m, c.Keys, (*mapper).sortKey) })
	case *Repartition:
		return edit(m, n, func(c *Repartition) { c.Input, c.Keys = m.input(c.Input), m.exprs(c.Keys) })
	case *Limit:
		return edit(m, n, func(c *Limit) { c.Input = m.input(c.Input) })
	case *Window:
		return edit(m, n, func(c *Window) {
			c.Input, c.PartitionBy = m.input(c.Input), m.exprs(c.PartitionBy)
			c.OrderBy, c.Calls = each(m, c.OrderBy, (*mapper).sortKey), each(m, c.Calls, (*mapper).windowCall)
		})
	case *Generate:
		return edit(m, n, func(c *Generate) { c.Input, c.Collection = m.input(c.Input), m.one(c.Collection) })
	case *Union:
		return edit(m, n, func(c *Union) { c.Inputs = each(m, c.Inputs, (*mapper).input) })
	case *SetOperation:
		return edit(m, n, func(c *SetOperation) { c.Left, c.Right = m.input(c.Left), m.input(c.Right) })
	case *Recursion:
		return edit(m, n, func(c *Recursion) { c.Anchor, c.Step = m.input(c.Anchor), m.input(c.Step) })
	case *Shared:
		return edit(m, n, func(c *Shared) { c.Input = m.input(c.Input) })
	case *Write:
		return edit(m, n, func(c *Write) { c.Input = m.input(c.Input) })
	case *Hinted:
		return edit(m, n, func(c *Hinted) { c.Input = m.input(c.Input) })
	}
	return n
}

// edit lets change work on a copy of original, and returns the copy only if m changed something.
func edit[T any](m *mapper, original *T, change func(*T)) *T {
	draft := *original
	change(&draft)
	if m.changes == 0 {
		return original
	}
	changed := draft
	return &changed
}

// each maps a list, copying it only if an element changes.
func each[T any](m *mapper, list []T, f func(*mapper, T) T) []T {
	mapped, copied := list, false
	for i, element := range list {
		before := m.changes
		if element = f(m, element); m.changes != before {
			if !copied {
				mapped, copied = slices.Clone(list), true
			}
			mapped[i] = element
		}
	}
	return mapped
}

func (m *mapper) input(n Node) Node {
	if m.node == nil {
		return n
	}
	mapped := m.node(n)
	if mapped != n {
		m.changes++
	}
	return mapped
}

func (m *mapper) one(e Expr) Expr {
	if m.expr == nil || e == nil {
		return e
	}
	mapped := m.expr(e)
	if mapped != e {
		m.changes++
	}
	return mapped
}

func (m *mapper) exprs(list []Expr) []Expr { return each(m, list, (*mapper).one) }

func (m *mapper) item(item Item) Item {
	item.Expr = m.one(item.Expr)
	return item
}

func (m *mapper) sortKey(key SortKey) SortKey {
	key.Expr = m.one(key.Expr)
	return key
}

func (m *mapper) call(call AggregateCall) AggregateCall {
	call.Args, call.Filter = m.exprs(call.Args), m.one(call.Filter)
	return call
}

func (m *mapper) windowCall(call WindowCall) WindowCall {
	call.AggregateCall = m.call(call.AggregateCall)
	call.Frame.Start.Key, call.Frame.End.Key = m.one(call.Frame.Start.Key), m.one(call.Frame.End.Key)
	return call
}
