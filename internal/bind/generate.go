package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/tables"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// generator is a bound call of explode or the like, not yet placed in a plan.
type generator struct {
	node logical.Generate
	// fields computes the columns of inline from the element.
	fields  []logical.Item
	columns []*logical.Column
	at      placed
}

func (g *generator) over(input logical.Node) logical.Node {
	node := g.node
	node.Input = input
	if g.fields == nil {
		return &node
	}
	return &logical.Project{Input: &node, Items: append(logical.PassThrough(input.Output()), g.fields...)}
}

func (b *binder) isGenerator(call *syntax.Call) bool {
	function := expr.Definition[*tables.Function](b.env.Functions, call.Unqualified())
	return function != nil && function.Kind() == logical.GeneratorFunction
}

// generator binds a call, and gives its columns the aliases if there are any.
func (b *binder) generator(call *syntax.Call, aliases []syntax.Ident, s *scope) (*generator, error) {
	if b.isUnknown(call) {
		return b.opaqueGenerator(call, aliases, s)
	}
	if function := expr.Definition[*tables.Function](b.env.Functions, call.Unqualified()); function == nil || function.Generate == nil {
		return nil, b.noSuchGenerator(call)
	} else if function.OnlyInFrom && s.clause != tableArgument {
		return nil, b.raise(call, diag.RoutineNotFound.With(call.Name), "%s can only be in FROM, as in t, LATERAL %[1]s(...)", call.Name)
	}
	if err := b.checkScalarForm(call); err != nil {
		return nil, err
	}
	call, err := b.withoutNames(call)
	if err != nil {
		return nil, err
	}
	unnesting, err := expr.Definition[*tables.Function](b.env.Functions, call.Name).Generate(tableCall{b, call, s})
	if err != nil {
		if args, _ := b.exprs(call.Args, s); slices.ContainsFunc(args, hasUnknownType) {
			return b.unknownRows(call, tables.Generator{Collection: b.overUnknown(call, call.Name, args, nil)}, aliases)
		}
		return nil, b.locate(call, err)
	}
	if unnesting.Collection.DataType().Equal(types.Unknown) {
		return b.unknownRows(call, unnesting, aliases)
	}
	g, err := b.generated(call, unnesting)
	if err != nil || aliases == nil {
		return g, err
	}
	if len(aliases) != len(g.columns) {
		c := diag.UDTFAliasNumberMismatch.With(len(g.columns), identNames(aliases))
		return nil, b.raise(aliases[0], c, "%s yields %d columns here, but %d are named", call.Name, len(g.columns), len(aliases))
	}
	for i, alias := range aliases {
		g.columns[i].Name = alias.Name
	}
	return g, nil
}

func (b *binder) generated(call *syntax.Call, unnesting tables.Generator) (*generator, error) {
	g := &generator{at: call, node: logical.Generate{
		Collection: unnesting.Collection, Outer: unnesting.Outer, WithPosition: unnesting.WithPosition, Inline: unnesting.Inline,
	}}
	if g.node.WithPosition {
		g.columns = append(g.columns, logical.NewColumn("pos", types.Int32))
	}
	t := unnesting.Collection.DataType()
	wrongType := func(wanted string) diag.Condition {
		return diag.UnexpectedInputType.With(b.columnName(call), 1, wanted, expr.Excerpt(unnesting.Collection), t)
	}
	switch {
	case unnesting.Inline && (t.Kind != types.KindArray || t.Fields[0].Type.Kind != types.KindStruct):
		return nil, b.raise(call, wrongType(`"ARRAY<STRUCT>"`), "%s takes an array of structs, not %s", call.Name, t)
	case t.Kind == types.KindArray:
		g.columns = append(g.columns, logical.NewColumn("col", t.Fields[0].Type))
	case t.Kind == types.KindMap:
		g.columns = append(g.columns, logical.NewColumn("key", t.Fields[0].Type), logical.NewColumn("value", t.Fields[1].Type))
	default:
		return nil, b.raise(call, wrongType(`("ARRAY" or "MAP")`), "%s takes an array or a map, not %s", call.Name, t)
	}
	g.node.Columns = g.columns
	if !unnesting.Inline {
		return g, nil
	}
	fields, err := b.fieldsWithout(g.columns[0], nil, call)
	if err != nil {
		return nil, err
	}
	g.columns, g.fields = nil, []logical.Item{}
	for _, field := range fields {
		column := logical.NewColumn(field.name, field.value.DataType())
		g.columns, g.fields = append(g.columns, column), append(g.fields, logical.Item{Column: column, Expr: field.value})
	}
	return g, nil
}

func (b *binder) lateralView(view *syntax.LateralView, in enclosing) (*relation, error) {
	input, err := b.relation(view.Input, in)
	if err != nil {
		return nil, err
	}
	g, err := b.generator(view.Call, view.Columns, in.within("LATERAL VIEW", input.slots))
	if err != nil {
		return nil, err
	}
	g.node.Outer = g.node.Outer || view.Outer
	b.supply(input)
	return &relation{node: g.over(input.node), slots: slices.Concat(input.slots, slotsOf(view.Name, g.columns)), dropped: input.dropped}, nil
}

// lateralGenerator plans a join with LATERAL explode(...) as a LATERAL VIEW, where the rows are the same.
func lateralGenerator(join *logical.Join) (logical.Node, bool) {
	outer := join.Type == joinselect.LeftOuter
	if outer && join.Condition != nil && !logical.SameExpr(join.Condition, logical.Bool(true)) {
		return nil, false
	}
	node, ok := graft(join.Right, join.Left, outer)
	if ok && !outer && join.Condition != nil {
		node = &logical.Filter{Input: node, Condition: join.Condition}
	}
	return node, ok
}

// graft puts left in place of the single row under a generator and its renamings.
func graft(right, left logical.Node, outer bool) (logical.Node, bool) {
	switch right := right.(type) {
	case *logical.Generate:
		if _, ok := right.Input.(*logical.OneRow); !ok || logical.HasSubquery(right.Collection) {
			return nil, false
		}
		node := *right
		node.Input, node.Collection, node.Outer = left, asOwn(right.Collection), right.Outer || outer
		return &node, true
	case *logical.Project:
		input, ok := graft(right.Input, left, outer)
		if !ok || slices.ContainsFunc(right.Items, func(item logical.Item) bool { return !isFieldOrColumn(item.Expr) }) {
			return nil, false
		}
		return &logical.Project{Input: input, Items: append(logical.PassThrough(left.Output()), right.Items...)}, true
	}
	return nil, false
}

func isFieldOrColumn(e logical.Expr) bool {
	if call, ok := logical.AsCall(e, logical.GetField); ok {
		return isFieldOrColumn(call.Args[0])
	}
	_, ok := e.(*logical.Column)
	return ok
}
