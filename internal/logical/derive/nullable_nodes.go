package derive

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// place is a position among the columns that a node defines, as against those that it passes on.
type place struct {
	node  logical.Node
	index int
}

// origin is where a column of a node's output comes from.
type origin struct {
	place
	// padded says that an outer join on the way fills it with NULL.
	padded    bool
	enclosing *scope
}

// nodeIndex keeps the work for a node linear in its number of columns.
type nodeIndex struct {
	output   []*logical.Column
	searches int
	origins  map[*logical.Column]origin
}

// searchesBeforeIndex is about how many searches of a node's columns cost as much as a map of them.
const searchesBeforeIndex = 16

func (u *Nullability) indexOf(n logical.Node) *nodeIndex {
	index := u.nodes[n]
	if index == nil {
		index = &nodeIndex{}
		u.nodes[n] = index
	}
	return index
}

func (u *Nullability) originOf(column *logical.Column, n logical.Node, enclosing *scope) (found origin, ok bool) {
	index, top := u.indexOf(n), origin{place: place{node: n}, enclosing: enclosing}
	if index.searches++; index.searches < searchesBeforeIndex {
		u.eachOrigin(top, func(c *logical.Column, from origin) bool {
			if c == column {
				found, ok = from, true
			}
			return !ok
		})
		return found, ok
	}
	if index.origins == nil {
		index.origins = map[*logical.Column]origin{}
		u.eachOrigin(top, func(c *logical.Column, from origin) bool {
			index.origins[c] = from
			return true
		})
	}
	found, ok = index.origins[column]
	return found, ok
}

// eachOrigin visits the output of at's node, in no order, until visit reports false. It reports whether it finished.
func (u *Nullability) eachOrigin(at origin, visit func(*logical.Column, origin) bool) bool {
	defines := func(count int, column func(i int) *logical.Column) bool {
		for from := at; from.index < count; from.index++ {
			if !visit(column(from.index), from) {
				return false
			}
		}
		return true
	}
	passes := func(input logical.Node, padded bool, enclosing *scope) bool {
		return u.eachOrigin(origin{place{node: input}, at.padded || padded, enclosing}, visit)
	}
	switch n := at.node.(type) {
	case *logical.Join:
		right := at.enclosing
		if n.Lateral {
			right = u.over(at.enclosing, n.Left)
		}
		return (n.Exists == nil || visit(n.Exists, at)) &&
			(!n.YieldsRight() || passes(n.Right, PadsWithNulls(n.Type, joinselect.Right), right)) &&
			passes(n.Left, PadsWithNulls(n.Type, joinselect.Left), at.enclosing)
	case *logical.Window:
		return defines(len(n.Calls), func(i int) *logical.Column { return n.Calls[i].Column }) && passes(n.Input, false, at.enclosing)
	case *logical.Generate:
		return defines(len(n.Columns), func(i int) *logical.Column { return n.Columns[i] }) && passes(n.Input, false, at.enclosing)
	case *logical.Project:
		return defines(len(n.Items), func(i int) *logical.Column { return n.Items[i].Column })
	case *logical.Filter:
		return passes(n.Input, false, at.enclosing)
	case *logical.Sample, *logical.Sort, *logical.Repartition, *logical.Limit, *logical.Hinted, *logical.Shared:
		return passes(logical.Inputs(n)[0], false, at.enclosing)
	}
	output := u.columnsOf(at.node)
	return defines(len(output), func(i int) *logical.Column { return output[i] })
}

func (u *Nullability) columnsOf(n logical.Node) []*logical.Column {
	index := u.indexOf(n)
	if index.output == nil {
		index.output = n.Output()
	}
	return index.output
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
		field.Type, field.NotNull = scan.Columns[at.index].Type, false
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
		return outputOf(n.Anchor).Or(outputOf(n.Step))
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
	return types.Field{Type: call.Column.Type, NotNull: call.Op == logical.Count || call.IsRank()}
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

// PadsWithNulls reports whether a join of type t fills the side's columns with NULL for rows without a match.
func PadsWithNulls(t joinselect.JoinType, side joinselect.Side) bool {
	if side == joinselect.Left {
		return t == joinselect.RightOuter || t == joinselect.FullOuter
	}
	return t == joinselect.LeftOuter || t == joinselect.LeftSingle || t == joinselect.FullOuter
}
