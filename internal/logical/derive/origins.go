package derive

import (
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

// PadsWithNulls reports whether a join of type t fills the side's columns with NULL for rows without a match.
func PadsWithNulls(t joinselect.JoinType, side joinselect.Side) bool {
	if side == joinselect.Left {
		return t == joinselect.RightOuter || t == joinselect.FullOuter
	}
	return t == joinselect.LeftOuter || t == joinselect.LeftSingle || t == joinselect.FullOuter
}
