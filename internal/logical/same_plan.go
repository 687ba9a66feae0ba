package logical

import (
	"reflect"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// SamePlan reports whether two bound plans are written alike but for names and hints, and so yield the same rows by position.
func SamePlan(a, b Node, sameTable func(a, b *catalog.Table) bool) bool {
	return (&planMatch{sameTable: sameTable}).nodes(a, b)
}

type planMatch struct {
	sameTable func(a, b *catalog.Table) bool
	// inFirst has the first plan's column for each of the second's, and paired holds those.
	inFirst map[*Column]Expr
	paired  map[*Column]bool
}

func (m *planMatch) nodes(a, b Node) bool {
	a, b = withoutNoops(a), withoutNoops(b)
	return reflect.TypeOf(a) == reflect.TypeOf(b) && slices.EqualFunc(Inputs(a), Inputs(b), m.nodes) &&
		slices.EqualFunc(Exprs(a), Exprs(b), m.exprs) && m.attributes(a, b) && slices.EqualFunc(definedBy(a), definedBy(b), m.pair)
}

func withoutNoops(n Node) Node {
	switch n := n.(type) {
	case *Hinted:
		return withoutNoops(n.Input)
	case *Project:
		passes := func(item Item, column *Column) bool { return item.Column == column && item.Expr == Expr(column) }
		if slices.EqualFunc(n.Items, n.Input.Output(), passes) {
			return withoutNoops(n.Input)
		}
	}
	return n
}

func definedBy(n Node) (columns []*Column) {
	MapDefinitions(n, func(column *Column) *Column { columns = append(columns, column); return column })
	return columns
}

func (m *planMatch) pair(a, b *Column) bool {
	if m.paired[a] || m.inFirst[b] != nil {
		return m.inFirst[b] == Expr(a)
	}
	if m.inFirst == nil {
		m.inFirst, m.paired = map[*Column]Expr{}, map[*Column]bool{}
	}
	m.inFirst[b], m.paired[a] = a, true
	return a.Type.Equal(b.Type)
}

func (m *planMatch) exprs(a, b Expr) bool {
	switch a := a.(type) {
	case *Outer:
		b, ok := b.(*Outer)
		return ok && m.inFirst[b.Column] == Expr(a.Column)
	case *Subquery:
		b, ok := b.(*Subquery)
		return ok && a.Kind == b.Kind && slices.EqualFunc(Operands(a), Operands(b), m.exprs) &&
			slices.EqualFunc(a.Parameters, b.Parameters, m.pair) && m.nodes(a.Plan, b.Plan)
	case *Call:
		b, ok := b.(*Call)
		return ok && a.Function == b.Function && a.Type.Equal(b.Type) && a.Mode.Agrees(b.Mode) && slices.EqualFunc(a.Args, b.Args, m.exprs)
	}
	return SameExpr(a, Substitute(b, m.inFirst))
}

// attributes compares what two nodes of one type hold beside inputs, expressions and columns.
func (m *planMatch) attributes(a, b Node) bool {
	switch a := a.(type) {
	case *Scan:
		b := b.(*Scan)
		return a.Of != nil && b.Of != nil && m.sameTable(a.Of, b.Of)
	case *Values:
		return slices.EqualFunc(a.Rows, b.(*Values).Rows, func(a, b []types.Value) bool { return slices.EqualFunc(a, b, types.Value.Identical) })
	case *Shared:
		return true
	}
	return reflect.DeepEqual(emptied(a), emptied(b))
}

// emptied clears all that is compared elsewhere or has no bearing on the rows. Any other field keeps two nodes apart.
func emptied(n Node) Node {
	n = MapInputs(n, func(Node) Node { return nil })
	n = MapExprs(n, func(Expr) Expr { return (*Literal)(nil) })
	switch n := MapDefinitions(n, func(*Column) *Column { return nil }).(type) {
	case *Join:
		return Edited(n, func(n *Join) { n.Origin = Origin{} })
	case *SetOperation:
		return Edited(n, func(n *SetOperation) { n.Origin = Origin{} })
	default:
		return n
	}
}
