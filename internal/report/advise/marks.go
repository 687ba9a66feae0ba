package advise

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// marked adds to a node's rows a hash of those of some columns that can be hashed.
func (s *subject) marked(n logical.Node, columns []*logical.Column) (logical.Node, *logical.Column) {
	hash := func(args ...logical.Expr) (logical.Expr, error) {
		return builtin.Registry().Resolve("xxhash64", args, 0, s.q.Settings)
	}
	args := []logical.Expr{logical.Int(types.Int64, 0)}
	for _, column := range columns {
		if _, err := hash(column); err == nil {
			args = append(args, column)
		}
	}
	e, _ := hash(args...)
	mark := logical.NewColumn("mark", types.Int64)
	return &logical.Project{Input: n, Items: append(logical.PassThrough(n.Output()), logical.Item{Column: mark, Expr: e})}, mark
}

// markedByOrigin adds to a node's rows a hash of the whole rows that they come from, whichever columns the plan has kept.
// The mark is nil if a table has one column, as its rows then have nothing but the key to differ in.
func (s *subject) markedByOrigin(n logical.Node) (_ logical.Node, mark *logical.Column) {
	switch n := n.(type) {
	case *logical.Scan, *logical.Values:
		if len(n.Output()) == 1 {
			return n, nil
		}
	case *logical.Shared:
		return s.markedByOrigin(n.Input)
	case *logical.Project:
		input, mark := s.markedByOrigin(n.Input)
		if mark == nil {
			return n, nil
		}
		return &logical.Project{Input: input, Items: append(slices.Clip(n.Items), logical.Item{Column: mark, Expr: mark})}, mark
	case *logical.Filter, *logical.Sort, *logical.Limit, *logical.Sample, *logical.Repartition, *logical.Window:
		input, mark := s.markedByOrigin(logical.Inputs(n)[0])
		if mark == nil {
			return n, nil
		}
		return logical.WithInput(n, input), mark
	case *logical.Generate:
		input, mark := s.markedByOrigin(n.Input)
		if mark == nil {
			return n, nil
		}
		return s.marked(logical.WithInput(n, input), append(slices.Clip(n.Columns), mark))
	case *logical.Union:
		return s.markedUnion(n)
	case *logical.Join:
		return s.markedJoin(n)
	}
	return s.marked(n, n.Output())
}

func (s *subject) markedUnion(n *logical.Union) (logical.Node, *logical.Column) {
	mark := logical.NewColumn("mark", types.Int64)
	union := &logical.Union{Columns: append(slices.Clip(n.Columns), mark)}
	for _, input := range n.Inputs {
		marked, own := s.markedByOrigin(input)
		if own == nil {
			return n, nil
		}
		union.Inputs = append(union.Inputs, &logical.Project{Input: marked, Items: logical.PassThrough(append(slices.Clip(input.Output()), own))})
	}
	return union, mark
}

func (s *subject) markedJoin(n *logical.Join) (logical.Node, *logical.Column) {
	join, marks := *n, make([]*logical.Column, 1)
	if join.Left, marks[0] = s.markedByOrigin(n.Left); n.YieldsRight() {
		marks = append(marks, nil)
		join.Right, marks[1] = s.markedByOrigin(n.Right)
	}
	if slices.Contains(marks, nil) {
		return n, nil
	}
	return s.marked(&join, marks)
}
