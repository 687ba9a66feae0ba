package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// filtered puts a filter on n, unless there are no conditions.
func filtered(n logical.Node, conditions ...logical.Expr) logical.Node {
	if len(conditions) == 0 {
		return n
	}
	return &logical.Filter{Input: n, Condition: logical.AllOf(conditions...)}
}

// yielding returns n with exactly the given columns of its output.
func yielding(n logical.Node, columns []*logical.Column) logical.Node {
	if slices.Equal(n.Output(), columns) {
		return n
	}
	return &logical.Project{Input: n, Items: logical.PassThrough(columns)}
}

// renamed returns n with its output under other columns, by position.
func renamed(n logical.Node, columns []*logical.Column) *logical.Project {
	items := logical.PassThrough(n.Output())
	for i := range items {
		items[i].Column = columns[i]
	}
	return &logical.Project{Input: n, Items: items}
}

func withSides(j *logical.Join, left, right logical.Node) *logical.Join {
	if left == j.Left && right == j.Right {
		return j
	}
	return logical.Edited(j, func(j *logical.Join) { j.Left, j.Right = left, right })
}

// noted returns the origin with one more note, unless it has that note already.
func noted(origin logical.Origin, note string) logical.Origin {
	if !slices.Contains(origin.Notes, note) {
		origin.Notes = slices.Concat(origin.Notes, []string{note})
	}
	return origin
}
