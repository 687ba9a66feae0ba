package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// nodePuller decorrelates the subqueries of one node. As Spark does, it computes under the node the arguments of
// SQL functions that are random or that a subquery takes, so that none is repeated in a join's condition or domain.
type nodePuller struct {
	*puller
	inputs []logical.Node
	// lateral says that the second input is a query of its own.
	lateral bool
	draws   map[int64]logical.Expr
}

func (p *puller) node(n logical.Node) logical.Node {
	join, isJoin := n.(*logical.Join)
	x := nodePuller{puller: p, inputs: logical.Inputs(n), lateral: isJoin && join.Lateral}
	at := asValue
	if _, isFilter := n.(*logical.Filter); isFilter {
		at = asFilter
	} else if isJoin {
		at = inJoinCondition
	}
	pulled, next := logical.MapExprs(n, func(e logical.Expr) logical.Expr { return x.expr(e, at) }), -1
	if pulled == n {
		return n
	}
	if project, ok := n.(*logical.Project); ok {
		for _, item := range project.Items {
			if _, isDraw := logical.AsCall(item.Expr, logical.Draw); isDraw {
				p.drawn = append(p.drawn, item.Column)
			}
		}
	}
	return logical.MapInputs(pulled, func(logical.Node) logical.Node { next++; return x.inputs[next] })
}

func (x *nodePuller) expr(e logical.Expr, at use) logical.Expr {
	if call, ok := logical.AsCall(e, logical.Draw); ok {
		return x.draw(call)
	}
	inside := at
	if call, ok := e.(*logical.Call); at == asFilter && (!ok || call.Op != logical.And && call.Op != logical.Or) {
		inside = asValue
	}
	e = logical.MapOperands(e, func(operand logical.Expr) logical.Expr { return x.expr(operand, inside) })
	s, ok := e.(*logical.Subquery)
	if !ok {
		return e
	}
	arguments := extracts{}
	for i, parameter := range s.Parameters {
		arguments[parameter] = x.project(parameter.Name, s.Arguments[i])
	}
	var visible []*logical.Column
	for _, input := range x.inputs {
		visible = append(visible, input.Output()...)
	}
	return x.subquery(s, at, arguments, visible)
}

func (x *nodePuller) draw(call *logical.Call) logical.Expr {
	id := call.Args[1].(*logical.Literal).Value.Int
	if x.draws == nil {
		x.draws = map[int64]logical.Expr{}
	}
	if x.draws[id] == nil {
		x.draws[id] = x.project("argument", x.expr(call.Args[0], asValue))
	}
	return x.draws[id]
}

// project returns a column that holds e, or e itself if it is trivial or needs both sides of a join.
func (x *nodePuller) project(name string, e logical.Expr) logical.Expr {
	if len(logical.Operands(e)) == 0 && expr.Deterministic(e) && !isSubquery(e) || expr.Foldable(e) {
		return e
	}
	side := 0
	if used := logical.ColumnsIn(e); len(x.inputs) > 1 && overlaps(used, x.inputs[1].Output()) {
		if side = 1; x.lateral || overlaps(used, x.inputs[0].Output()) {
			return e
		}
	}
	column := logical.NewColumn(name, e.DataType())
	if !expr.Deterministic(e) || overlaps(logical.ColumnsIn(e), x.drawn) {
		x.drawn = append(x.drawn, column)
	}
	x.inputs = slices.Clone(x.inputs)
	x.inputs[side] = extend(x.inputs[side], logical.Item{Column: column, Expr: e})
	return column
}

// checkDomain refuses a domain of drawn values. It reads a copy of the outer rows, which would draw other values.
func (p *puller) checkDomain(d *decorrelator, domain []logical.Expr) {
	if overlaps(logical.ColumnsIn(domain...), p.drawn) {
		p.unsupported(d.pos, "a random argument that a function's query uses for more than an equality")
	}
}
