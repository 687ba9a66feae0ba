package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// collations is what the binder knows of a statement's collations.
type collations struct {
	// shared has, for each operation whose operands were cast to one collation, those operands.
	shared map[placed][]logical.Expr
	// fallback is the DEFAULT COLLATION of the view whose text is being bound.
	fallback types.Collation
	// indeterminate says that some expression has an indeterminate collation.
	indeterminate bool
}

// noteCollations records what a call did to the collations of its arguments.
func (b *binder) noteCollations(at placed, name string, e logical.Expr) {
	call, ok := e.(*logical.Call)
	if !ok || !expr.AnyCollated(call.Args...) || !expr.SharesCollation(name) {
		return
	}
	b.noteShared(at, call.Args)
}

func (b *binder) noteShared(at placed, operands []logical.Expr) {
	b.collations.indeterminate = b.collations.indeterminate || slices.ContainsFunc(operands, isIndeterminate)
	switch at.(type) {
	case *syntax.Binary, *syntax.Call, *syntax.Case, *syntax.InList, *syntax.InQuery:
		if b.collations.shared == nil {
			b.collations.shared = map[placed][]logical.Expr{}
		}
		b.collations.shared[at] = operands
	}
}

// asStrongAs gives a constant or a call that has a string the strength of what it is computed from.
func asStrongAs(e logical.Expr, sources ...logical.Expr) logical.Expr {
	switch e.(type) {
	case *logical.Literal, *logical.Call:
		if t := e.DataType(); expr.HasString(t) {
			return logical.WithStrength(e, expr.StrengthFrom(t, sources))
		}
	}
	return e
}

func isIndeterminate(e logical.Expr) bool { return expr.HasIndeterminate(e.DataType()) }

// shareWithColumn returns the value on the left of IN, and the type of the subquery's column, in the collation that prevails.
func (b *binder) shareWithColumn(in *syntax.InQuery, value logical.Expr, column *logical.Column) (logical.Expr, types.Type, error) {
	if !expr.AnyCollated(value, column) {
		return value, column.Type, nil
	}
	r, written := b.request(in), []logical.Expr{value, logical.NewAlias(column.Name, column)}
	operands := slices.Clone(written)
	r.ShareCollation(operands)
	r.NeedDeterminate(written, operands)
	b.noteShared(in, operands)
	return operands[0], operands[1].DataType(), b.locate(in, r.Err)
}

// shareWithDefault casts the value and the default of lag or lead to one collation.
func (b *binder) shareWithDefault(call *syntax.Call, args []logical.Expr) error {
	if name := call.Unqualified(); name != "lag" && name != "lead" || !expr.AnyCollated(args...) {
		return nil
	}
	r := b.request(call)
	r.ShareCollation(args)
	b.noteShared(call, args)
	return b.locate(call, r.Err)
}

// checkDeterminate refuses a plan that sorts or groups strings of an indeterminate collation.
func (b *binder) checkDeterminate(at placed, plan logical.Node) (err error) {
	if !b.collations.indeterminate {
		return nil
	}
	logical.Visit(plan, func(node logical.Node) {
		if compared := comparedBy(node); err == nil && slices.ContainsFunc(compared, isIndeterminate) {
			err = b.raise(at, diag.IndeterminateCollation.With(), "%s mixes strings of different collations, so it cannot be sorted or grouped: choose one with COLLATE",
				expr.Excerpt(compared[slices.IndexFunc(compared, isIndeterminate)]))
		}
	})
	return err
}

// comparedBy lists the values that a node compares with those of other rows.
func comparedBy(node logical.Node) (values []logical.Expr) {
	addKeys := func(keys []logical.SortKey) {
		for _, key := range keys {
			values = append(values, key.Expr)
		}
	}
	switch node := node.(type) {
	case *logical.Sort:
		addKeys(node.Keys)
	case *logical.Window:
		values = append(values, node.PartitionBy...)
		addKeys(node.OrderBy)
	case *logical.SetOperation:
		for _, column := range node.Output() {
			values = append(values, column)
		}
	case *logical.Aggregate:
		for _, group := range node.Keys {
			values = append(values, group.Expr)
		}
		for _, call := range node.Calls {
			values = append(values, comparedArguments(call)...)
		}
	}
	return values
}

func comparedArguments(call logical.AggregateCall) []logical.Expr {
	switch {
	case call.Distinct, slices.Contains([]string{"min", "max", "mode", "approx_count_distinct"}, call.Name):
		return call.Args
	case call.Name == "min_by", call.Name == "max_by":
		return call.Args[len(call.Args)-1:]
	}
	return nil
}

// collatedOperand spells an operand of the operation being named, if Spark changes it to give it another collation.
// It reports whether it did.
func (n *namer) collatedOperand(e syntax.Expr) bool {
	operands := n.collations.shared[n.operation]
	switch e := e.(type) {
	case *syntax.Literal:
		if call, _ := n.operation.(*syntax.Call); e.Kind == syntax.StringLiteral && !n.collations.fallback.IsBinary() &&
			(call == nil || call.Name != "collate" || call.Args[0] == e) {
			operands = append(slices.Clone(operands), &logical.Literal{Type: types.Collated(n.collations.fallback), Value: types.Value{Str: e.Text}})
		}
		for _, operand := range operands {
			if literal, ok := operand.(*logical.Literal); ok && e.Kind == syntax.StringLiteral && literal.Value.Str == e.Text && literal.Type.HasCollation() {
				n.write(syntax.ShowValue(literal.Type, literal.Value, n.settings.Zone))
				return true
			}
		}
	case *syntax.Cast:
		// A cast whose type Spark replaces counts as implicit from then on.
		if i := slices.IndexFunc(operands, func(operand logical.Expr) bool { return operand.DataType().Kind == types.KindString }); i >= 0 &&
			e.Type.Kind == types.KindString && !n.castType(e.Type).SameShape(operands[i].DataType()) {
			n.expr(e.Operand)
			return true
		}
	}
	return false
}
