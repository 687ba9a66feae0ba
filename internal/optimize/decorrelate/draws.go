package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

func isDraw(e logical.Expr) bool {
	_, ok := logical.AsCall(e, logical.Draw)
	return ok
}

// projectDraws computes the random arguments of SQL functions under n, which has one input if it has any of them.
func (p *puller) projectDraws(n logical.Node) logical.Node {
	if !slices.ContainsFunc(logical.Exprs(n), func(e logical.Expr) bool { return logical.ContainsExpr(e, isDraw) }) {
		return n
	}
	input, columns := logical.Inputs(n)[0], map[int64]*logical.Column{}
	var replace func(logical.Expr) logical.Expr
	replace = func(e logical.Expr) logical.Expr {
		call, ok := logical.AsCall(e, logical.Draw)
		if !ok {
			return logical.MapOperands(e, replace)
		}
		id := call.Args[1].(*logical.Literal).Value.Int
		if columns[id] == nil {
			columns[id] = logical.NewColumn("argument", call.Type)
			value := replace(call.Args[0])
			value = p.subqueriesOf(value, extend(input))
			input = extend(input, logical.Item{Column: columns[id], Expr: value})
			p.drawn = append(p.drawn, columns[id])
		}
		return columns[id]
	}
	rewritten := logical.MapExprs(n, replace)
	if project, ok := n.(*logical.Project); ok {
		for _, item := range project.Items {
			if isDraw(item.Expr) {
				p.drawn = append(p.drawn, item.Column)
			}
		}
	}
	return logical.WithInput(rewritten, input)
}

// checkDomain refuses a domain of drawn values. It reads a copy of the outer rows, which would draw other values.
func (p *puller) checkDomain(d *decorrelator, domain []logical.Expr) {
	if overlaps(logical.ColumnsIn(domain...), p.drawn) {
		p.unsupported(d.pos, "a random argument that a function's query uses for more than an equality")
	}
}
