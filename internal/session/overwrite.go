package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/table/scratch"
	"github.com/tenon-sql/tenon/joinselect"
)

// otherPartitions returns the rows of table in the partitions that written has no row for.
// The partition columns are the last of each.
func (st *Statement) otherPartitions(ctx context.Context, table, written *scratch.Table, partitionColumns int) (*scratch.Table, error) {
	scan := func(t *scratch.Table) (*logical.Scan, []*logical.Column) {
		node := &logical.Scan{Table: t}
		for _, field := range t.Schema() {
			node.Columns = append(node.Columns, logical.NewColumn(field.Name, field.Type))
		}
		return node, node.Columns[len(node.Columns)-partitionColumns:]
	}
	old, oldKeys := scan(table)
	fresh, freshKeys := scan(written)
	partitions := &logical.Aggregate{Input: fresh, Keys: logical.PassThrough(freshKeys)}
	join := &logical.Join{Left: old, Right: partitions, Type: joinselect.LeftAnti}
	for i, key := range oldKeys {
		join.Condition = logical.AllOf(join.Condition, logical.Test(logical.NullSafe, key, freshKeys[i]))
	}
	return st.fill(ctx, &logical.Query{Root: join, Names: make([]string, len(old.Columns))})
}
