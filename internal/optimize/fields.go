package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// extractFields carries through a join or a repartition only the fields of a struct that it and the projection above it read.
func extractFields(o *optimizer, root logical.Node) logical.Node {
	if !o.features.PruneNestedFields {
		return root
	}
	return down(root, func(n logical.Node) logical.Node {
		p, ok := n.(*logical.Project)
		if !ok {
			return n
		}
		switch p.Input.(type) {
		case *logical.Join, *logical.Repartition:
		default:
			return n
		}
		if !slices.ContainsFunc(logical.Inputs(p.Input), yieldsStruct) {
			return n
		}
		x := &extraction{uses: derive.NewFieldUses()}
		for _, e := range append(logical.Exprs(p), logical.Exprs(p.Input)...) {
			x.uses.Add(e)
		}
		carrier := mapInputs(p.Input, x.from)
		return logical.MapExprs(logical.WithInput(p, logical.MapExprs(carrier, x.replace)), x.replace)
	})
}

func yieldsStruct(n logical.Node) bool {
	return slices.ContainsFunc(n.Output(), func(column *logical.Column) bool { return column.Type.Kind == types.KindStruct })
}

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

// blankUnusedFields puts NULL in place of each field that can fail, of a struct that one query level makes
// and reads only other fields of.
func blankUnusedFields(_ *optimizer, root logical.Node) logical.Node {
	var uses *derive.FieldUses
	return up(root, func(n logical.Node) logical.Node {
		p, ok := n.(*logical.Project)
		if !ok {
			return n
		}
		for i, item := range p.Items {
			if _, makes := logical.AsCall(item.Expr, logical.MakeStruct); !makes || !expr.CanFail(item.Expr) {
				continue
			}
			if uses == nil {
				uses = fieldUsesIn(root)
			}
			var paths [][]int64
			for _, field := range uses.Of(item.Column) {
				paths = append(paths, ordinalsOf(field))
			}
			if blanked := withOnly(item.Expr, paths); blanked != item.Expr && paths != nil {
				p = &logical.Project{Input: p.Input, Items: slices.Clone(p.Items)}
				p.Items[i].Expr = blanked
			}
		}
		return p
	})
}

func fieldUsesIn(root logical.Node) *derive.FieldUses {
	uses := derive.NewFieldUses()
	addOutput := func(n logical.Node) logical.Node {
		for _, column := range n.Output() {
			uses.Add(column)
		}
		return n
	}
	addOutput(root)
	up(root, func(n logical.Node) logical.Node {
		exprs := logical.Exprs(n)
		switch n := n.(type) {
		case *logical.Union:
			mapInputs(n, addOutput)
		case *logical.Project:
			exprs = logical.Exprs(&logical.Project{Items: keeping(n.Items, func(item logical.Item) bool { return !passesThrough(item) })})
		}
		for _, e := range exprs {
			uses.Add(e)
		}
		return n
	})
	return &uses
}

// ordinalsOf returns the way from a column to one of its fields, at any depth.
func ordinalsOf(field logical.Expr) []int64 {
	call, ok := logical.AsCall(field, logical.GetField)
	if !ok {
		return nil
	}
	return append(ordinalsOf(call.Args[0]), call.Args[1].(*logical.Literal).Value.Int)
}

// withOnly returns e without the fields that can fail and are on none of the paths.
func withOnly(e logical.Expr, paths [][]int64) logical.Expr {
	made, makes := logical.AsCall(e, logical.MakeStruct)
	switch {
	case len(paths) == 0 && expr.CanFail(e):
		return logical.Null(e.DataType())
	case !makes || slices.ContainsFunc(paths, func(path []int64) bool { return len(path) == 0 }):
		return e
	}
	ordinal := int64(-1)
	return logical.MapOperands(made, func(field logical.Expr) logical.Expr {
		ordinal++
		var inside [][]int64
		for _, path := range paths {
			if path[0] == ordinal {
				inside = append(inside, path[1:])
			}
		}
		return withOnly(field, inside)
	})
}
