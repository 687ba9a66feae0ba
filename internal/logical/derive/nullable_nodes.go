package derive

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func (u *Nullability) fieldsOf(n logical.Node) []types.Field {
	fields, rows := make([]types.Field, len(u.columnsOf(n))), u.over(nil, n)
	for i := range fields {
		fields[i] = rows.output(i)
	}
	return fields
}

// output returns a column of the scope's one input by its position.
func (s *scope) output(i int) types.Field {
	// It may list a column twice, beside different ones of its right side.
	if op, ok := s.inputs[0].(*logical.SetOperation); ok {
		return s.definedAt(place{op, i}, s.enclosing)
	}
	return s.Of(s.columnsOf(s.inputs[0])[i])
}

func (u *Nullability) definedAt(at place, enclosing *scope) types.Field {
	if scan, ok := at.node.(*logical.Scan); ok {
		field := scan.Table.Schema()[at.index]
		field.Type, field.NotNull = scan.Columns[at.index].Type, catalog.IsFileColumn(field) || scan.Cached != nil && scan.Cached.Fields[at.index].NotNull
		return field
	}
	field, known := u.defined[at]
	if !known {
		field = u.define(at.node, at.index, enclosing)
		u.defined[at] = field
	}
	return field
}

func (u *Nullability) define(n logical.Node, i int, enclosing *scope) types.Field {
	outputOf := func(input logical.Node) types.Field { return u.over(enclosing, input).output(i) }
	switch n := n.(type) {
	case *logical.Range:
		return types.Either(n.Column.Type)
	case *logical.Join:
		return types.Either(n.Exists.Type)
	case *logical.Values:
		return listed(n, i)
	case *logical.Project:
		return u.over(enclosing, n.Input).Of(n.Items[i].Expr)
	case *logical.Aggregate:
		if i < len(n.Keys) {
			return u.over(enclosing, n.Input).Of(n.Keys[i].Expr)
		}
		return u.over(enclosing, n.Input).aggregate(n.Calls[i-len(n.Keys)])
	case *logical.Window:
		return u.over(enclosing, n.Input).aggregate(n.Calls[i].AggregateCall)
	case *logical.Generate:
		return u.over(enclosing, n.Input).generated(n, i)
	case *logical.Expand:
		input := u.over(enclosing, n.Input)
		return anyOf(n.Projections, func(row []logical.Expr) types.Field { return input.Of(row[i]) })
	case *logical.Union:
		return anyOf(n.Inputs, outputOf)
	case *logical.Recursion:
		return u.recursion(n)[i]
	case *logical.LastLevel:
		if u.lastLevel != nil && u.lastOf == n.Of {
			return u.lastLevel[i]
		}
	case *logical.SetOperation:
		left := outputOf(n.Left)
		left.NotNull = left.NotNull || !n.Except && outputOf(n.Right).NotNull
		return left
	}
	return types.Field{Type: u.columnsOf(n)[i].Type}
}

// anyOf returns a column that takes its values from several sources, and its metadata from the first.
func anyOf[T any](sources []T, fieldOf func(T) types.Field) types.Field {
	field := fieldOf(sources[0])
	for _, source := range sources[1:] {
		if !field.NotNull && len(field.Type.Fields) == 0 {
			break
		}
		field = field.Or(fieldOf(source))
	}
	return field
}

// recursion takes it, as Spark does, that any column of the last level may be NULL, but only those of its parts that may
// be in the anchor. If the step puts a NULL in another part, it looks again with no such hope.
func (u *Nullability) recursion(n *logical.Recursion) []types.Field {
	if u.recursions == nil {
		u.recursions = map[*logical.Recursion][]types.Field{}
	}
	if fields, known := u.recursions[n]; known {
		return fields
	}
	level := func(input logical.Node, last []types.Field) []types.Field {
		trial := NewNullability(u.settings)
		trial.recursions, trial.lastLevel, trial.lastOf = u.recursions, last, n.ID
		return trial.fieldsOf(input)
	}
	fields := level(n.Anchor, nil)
	last := slices.Clone(fields)
	for i := range last {
		last[i].NotNull = false
	}
	step := level(n.Step, last)
	if !slices.EqualFunc(last, step, types.Field.Covers) {
		step = level(n.Step, nil)
	}
	for i := range fields {
		fields[i] = fields[i].Or(step[i])
	}
	u.recursions[n] = fields
	return fields
}

func listed(values *logical.Values, i int) types.Field {
	t := values.Columns[i].Type
	switch {
	case values.Written != nil:
		return values.Written[i]
	case len(values.Rows) == 0: // it stands for a plan that might have had NULLs
		return types.Field{Type: t}
	}
	field := types.Either(t)
	for _, row := range values.Rows {
		field.Admit(row[i])
	}
	return field
}

func (s *scope) aggregate(call logical.AggregateCall) types.Field {
	return s.apply(call.Function, call.Args, call.Column.Type, call.Mode)
}

func (s *scope) generated(n *logical.Generate, i int) types.Field {
	field := types.Either(n.Columns[i].Type)
	if n.WithPosition {
		i--
	}
	if i >= 0 {
		field = s.Of(n.Collection).Type.Part(i)
	}
	if n.Inline && !field.NotNull {
		field.Type = field.Type.Nullable()
	}
	field.NotNull = field.NotNull && !n.Outer
	return field
}
