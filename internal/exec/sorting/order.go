// Package sorting orders rows: by radix on normalised keys in memory, and by merging runs on disk.
// Rows that tie stay in the order in which one worker brought them.
package sorting

import (
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Columns is the input's columns followed by expressions that an operator needs as columns too.
type Columns struct {
	input stream.Rows
	items []logical.Item
	known logical.Lookalikes
}

// NewColumns starts with the columns of input.
func NewColumns(input stream.Rows) *Columns {
	c := &Columns{input: input, items: logical.PassThrough(input.Columns)}
	for i, item := range c.items {
		c.known.Place(i, func(int) bool { return false }, item.Expr)
	}
	return c
}

// Add returns the position of e, adding a column if none holds it.
func (c *Columns) Add(e logical.Expr) int {
	at := c.known.Place(len(c.items), func(i int) bool { return logical.SameExpr(c.items[i].Expr, e) }, e)
	if at == len(c.items) {
		c.items = append(c.items, logical.Item{Column: logical.NewColumn("key", e.DataType()), Expr: e})
	}
	return at
}

// Order adds the expressions of keys.
func (c *Columns) Order(keys []logical.SortKey) vector.Order {
	order := make(vector.Order, len(keys))
	for i, key := range keys {
		order[i] = vector.SortKey{Column: c.Add(key.Expr), Descending: key.Descending, NullsFirst: key.NullsFirst}
	}
	return order
}

// Rows returns the operator that yields all the columns.
func (c *Columns) Rows() stream.Rows { return stream.Project(c.input, c.items) }
