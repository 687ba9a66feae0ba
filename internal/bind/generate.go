package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/json"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// Generators lists the functions that turn one row into several.
func Generators() []string {
	return []string{"explode", "explode_outer", "inline", "inline_outer", "json_tuple", "posexplode", "posexplode_outer", "stack"}
}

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

// generator binds a call, and gives its columns the aliases if there are any.
func (b *binder) generator(call *syntax.Call, aliases []syntax.Ident, s *scope) (*generator, error) {
	if !slices.Contains(Generators(), call.Name) {
		return nil, b.errorf(call, "the table function %s is not supported%s", call.Name, diag.Suggest(call.Name, append(Generators(), "range")))
	}
	if err := b.checkScalarForm(call); err != nil {
		return nil, err
	}
	collection, err := b.collection(call, s)
	if err != nil {
		return nil, err
	}
	g, err := b.generated(call, collection)
	if err != nil || aliases == nil {
		return g, err
	}
	if len(aliases) != len(g.columns) {
		return nil, b.errorf(aliases[0], "[UDTF_ALIAS_NUMBER_MISMATCH] %s yields %d columns here, but %d are named", call.Name, len(g.columns), len(aliases))
	}
	for i, alias := range aliases {
		g.columns[i].Name = alias.Name
	}
	return g, nil
}

// collection returns the array or map that a generator unnests.
func (b *binder) collection(call *syntax.Call, s *scope) (logical.Expr, error) {
	switch call.Name {
	case "stack":
		return b.stacked(call, s)
	case "json_tuple":
		return b.jsonTuple(call, s)
	}
	if len(call.Args) != 1 {
		return nil, b.errorf(call, "[WRONG_NUM_ARGS] %s takes 1 argument, not %d", call.Name, len(call.Args))
	}
	return b.expr(call.Args[0], s)
}

// stacked deals the values of stack(n, ...) out into an array of n structs.
func (b *binder) stacked(call *syntax.Call, s *scope) (logical.Expr, error) {
	if len(call.Args) < 2 {
		return nil, b.errorf(call, "[WRONG_NUM_ARGS] stack takes a number of rows and at least one value")
	}
	count, err := b.constant(call.Args[0], "stack's number of rows")
	if err != nil {
		return nil, err
	}
	if count.Type.Kind != types.KindInt32 || count.Value.Null || count.Value.Int < 1 || count.Value.Int > MaxRelations {
		return nil, b.errorf(call.Args[0], "[DATATYPE_MISMATCH] stack's number of rows must be an int from 1 to %d", MaxRelations)
	}
	values, err := b.exprs(call.Args[1:], s)
	if err != nil {
		return nil, err
	}
	rows := make([]logical.Expr, count.Value.Int)
	width := (len(values) + len(rows) - 1) / len(rows)
	for len(values) < width*len(rows) {
		values = append(values, logical.Null(types.Null))
	}
	for i := range rows {
		var fields []logical.Expr
		for j, value := range values[i*width : (i+1)*width] {
			if t, first := value.DataType(), values[j].DataType(); !t.SameShape(first) && t.Kind != types.KindNull && first.Kind != types.KindNull {
				return nil, b.errorf(call, "[DATATYPE_MISMATCH] column %d of stack has both %s and %s", j+1, first, t)
			}
			fields = append(fields, stringLiteral("col"+strconv.Itoa(j)), value)
		}
		if rows[i], err = b.apply(call, "named_struct", fields...); err != nil {
			return nil, err
		}
	}
	return b.apply(call, "array", rows...)
}

// jsonTuple makes an array of one struct, with a field for each name in json_tuple(json, name, ...).
func (b *binder) jsonTuple(call *syntax.Call, s *scope) (logical.Expr, error) {
	if len(call.Args) < 2 {
		return nil, b.errorf(call, "[WRONG_NUM_ARGS] json_tuple takes a JSON text and at least one name")
	}
	args, err := b.exprs(call.Args, s)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(args, func(arg logical.Expr) bool { return arg.DataType().Kind != types.KindString }) {
		return nil, b.errorf(call, "[DATATYPE_MISMATCH] json_tuple takes only strings")
	}
	var fields []logical.Expr
	for i, name := range args[1:] {
		member := json.Member(args[0], name)
		fields = append(fields, stringLiteral("c"+strconv.Itoa(i)), member)
	}
	row, err := b.apply(call, "named_struct", fields...)
	if err != nil {
		return nil, err
	}
	return b.apply(call, "array", row)
}

func (b *binder) generated(call *syntax.Call, collection logical.Expr) (*generator, error) {
	name, outer := strings.CutSuffix(pick(call.Name == "stack" || call.Name == "json_tuple", "inline", call.Name), "_outer")
	g := &generator{at: call, node: logical.Generate{Collection: collection, Outer: outer, WithPosition: name == "posexplode"}}
	if g.node.WithPosition {
		g.columns = append(g.columns, logical.NewColumn("pos", types.Int32))
	}
	t := collection.DataType()
	switch {
	case name == "inline" && (t.Kind != types.KindArray || t.Fields[0].Type.Kind != types.KindStruct):
		return nil, b.errorf(call, "[DATATYPE_MISMATCH] %s takes an array of structs, not %s", call.Name, t)
	case t.Kind == types.KindArray:
		g.columns = append(g.columns, logical.NewColumn("col", t.Fields[0].Type))
	case t.Kind == types.KindMap:
		g.columns = append(g.columns, logical.NewColumn("key", t.Fields[0].Type), logical.NewColumn("value", t.Fields[1].Type))
	default:
		return nil, b.errorf(call, "[DATATYPE_MISMATCH] %s takes an array or a map, not %s", call.Name, t)
	}
	g.node.Columns = g.columns
	if name != "inline" {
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
