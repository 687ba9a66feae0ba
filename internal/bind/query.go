package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// query binds a whole tree, whose plan IDs are its own.
func (b *binder) query(query *syntax.Query, in enclosing) (*relation, error) {
	inputs, missing := b.inputs, b.missing
	b.inputs, b.missing = nil, nil
	defer func() { b.inputs, b.missing, b.depth = inputs, append(missing, b.missing...), b.depth-1 }()
	if err := b.spendLevel(query); err != nil {
		return nil, err
	}
	if query.Inserted && (b.defaults == nil || b.defaults.query != query) {
		b.defaults = newInsertDefaults(query, nil)
	}
	r, err := b.rows(query.Root, in)
	if err != nil {
		return nil, err
	}
	return r, b.checkDeterminate(query, r.node)
}

// rows binds a node whose columns are read by position, so that its plan has just those that its slots name.
func (b *binder) rows(node syntax.Node, in enclosing) (*relation, error) {
	r, err := b.relation(node, in)
	if err != nil {
		return nil, err
	}
	if slices.EqualFunc(r.slots, r.node.Output(), func(s slot, column *logical.Column) bool { return s.column == column && !s.hidden }) {
		return r, nil
	}
	slots := visible(r.slots)
	return &relation{node: project(r.node, logical.PassThrough(slotColumns(slots))), slots: slots}, nil
}

// relation binds a node whose columns are read by name.
func (b *binder) relation(node syntax.Node, in enclosing) (*relation, error) {
	r, err := b.open(node, in)
	if err != nil {
		return nil, err
	}
	return r, b.close(r)
}

// open binds a node, and leaves a select list at its top open to the node above.
func (b *binder) open(node syntax.Node, in enclosing) (*relation, error) {
	siblings := b.inputs
	b.inputs = nil
	r, err := b.operator(node, in)
	b.env.Trace.relation(node, r)
	b.inputs = withLineage(siblings, node, r, b.inputs)
	return r, err
}

func (b *binder) operator(node syntax.Node, in enclosing) (*relation, error) {
	switch node := node.(type) {
	case *syntax.With:
		return b.with(node, in)
	case *syntax.Alias:
		return b.alias(node, in)
	}
	in.started = true
	switch node := node.(type) {
	case *syntax.Table:
		return b.unaliasedTable(node, in)
	case *syntax.Values:
		return b.values(node, in)
	case *syntax.OneRow:
		return relationOf(&logical.OneRow{}), nil
	case *syntax.TableFunction:
		if err := b.spendRelation(node); err != nil {
			return nil, err
		}
		return b.tableFunction(node.Call, in)
	case *syntax.Project:
		return b.project(node, in)
	case *syntax.Piped:
		return b.piped(node, in)
	case *syntax.PipeProject:
		return b.pipeProject(node, in)
	case *syntax.PipeAggregate:
		return b.pipeAggregate(node, in)
	case boundRelation:
		return node.bound, nil
	case *syntax.Filter:
		return b.filter(node, in)
	case *syntax.Aggregate:
		return b.aggregate(node, in)
	case *syntax.Having:
		return b.having(node, in)
	case *syntax.Distinct:
		return b.distinct(node, in)
	case *syntax.Hinted:
		return b.hinted(node, in)
	case *syntax.WithWindows:
		in.namedWindows = slices.Concat(node.Windows, in.namedWindows)
		return b.open(node.Input, in)
	case *syntax.Join:
		return b.join(node, in)
	case *syntax.SetOp:
		return b.setOperation(node, in)
	case *syntax.Branches:
		return b.branches(node, in)
	case syntax.Edit:
		return b.edit(node, in)
	case *syntax.Sort:
		return b.sort(node, in)
	case *syntax.Repartition:
		return b.repartition(node, in)
	case *syntax.Limit:
		return b.limit(node, in)
	case *syntax.Offset:
		return b.offset(node, in)
	case *syntax.Sample:
		return b.sample(node, in)
	case *syntax.Pivot:
		return b.pivot(node, in)
	case *syntax.Unpivot:
		return b.unpivot(node, in)
	case *syntax.LateralView:
		return b.lateralView(node, in)
	}
	return nil, b.errorf(node, "%T is not supported", node)
}
