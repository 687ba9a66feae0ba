package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/derive"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/types"
)

// extractFields carries through a join only the fields of a struct that the join and the projection above it read.
func extractFields(o *optimizer, root logical.Node) logical.Node {
	if !o.since3() {
		return root
	}
	return down(root, func(n logical.Node) logical.Node {
		p, ok := n.(*logical.Project)
		if !ok {
			return n
		}
		j, ok := p.Input.(*logical.Join)
		if !ok || !slices.ContainsFunc(j.Left.Output(), isStruct) && !slices.ContainsFunc(j.Right.Output(), isStruct) {
			return n
		}
		x := &extraction{uses: derive.NewFieldUses()}
		for _, e := range append(logical.Exprs(p), j.Condition) {
			x.uses.Add(e)
		}
		sides := withSides(j, x.from(j.Left), x.from(j.Right))
		return logical.MapExprs(withInput(p, logical.MapExprs(sides, x.replace)), x.replace)
	})
}

func isStruct(column *logical.Column) bool { return column.Type.Kind == types.KindStruct }

// extraction gives fields columns of their own.
type extraction struct {
	uses   derive.FieldUses
	fields []logical.Item
}

func (x *extraction) from(side logical.Node) logical.Node {
	var items []logical.Item
	before := len(x.fields)
	for _, column := range side.Output() {
		fields := x.uses.Of(column)
		if fields == nil {
			items = append(items, logical.Item{Column: column, Expr: column})
		}
		for _, field := range fields {
			x.fields = append(x.fields, logical.Item{Column: logical.NewColumn(expr.Format(field), field.DataType()), Expr: field})
		}
	}
	if len(x.fields) == before {
		return side
	}
	return &logical.Project{Input: side, Items: append(items, x.fields[before:]...)}
}

func (x *extraction) replace(e logical.Expr) logical.Expr {
	for _, field := range x.fields {
		if logical.SameExpr(field.Expr, e) {
			return field.Column
		}
	}
	return logical.MapOperands(e, x.replace)
}
