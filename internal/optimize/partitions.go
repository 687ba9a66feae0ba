package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/expr/scanfilter"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
)

// prunePartitions narrows the scan of a catalog's table to the partitions that the filter above it can pass.
// The filter stays. No other partition is listed, and the table's size becomes theirs.
func prunePartitions(o *optimizer, root logical.Node) logical.Node {
	return overFilteredScans(o, root, func(filter *logical.Filter, scan *logical.Scan, table catalog.Partitioned) logical.Node {
		keys := scan.Columns[len(scan.Columns)-table.PartitionColumns():]
		condition := derive.Implied(filter.Condition, func(e logical.Expr) bool { return o.isOnlyOf(e, keys) })
		if condition == nil {
			return filter
		}
		return o.attempt(filter, func(logical.Node) (_ logical.Node, err error) {
			pruned := *scan
			pruned.Pruned = &logical.Pruning{Condition: condition, Columns: scan.Columns}
			pruned.Table, err = table.Pick(o.ctx, o.filterOf(condition, scan))
			return logical.WithInput(filter, &pruned), err
		})
	})
}

// overFilteredScans rewrites each filter that is directly above the scan of a table of one kind.
func overFilteredScans[T catalog.Snapshot](o *optimizer, root logical.Node, rewrite func(*logical.Filter, *logical.Scan, T) logical.Node) logical.Node {
	return down(root, func(n logical.Node) logical.Node {
		filter, ok := n.(*logical.Filter)
		if !ok || o.stopped() {
			return n
		}
		if scan, ok := filter.Input.(*logical.Scan); ok {
			if table, ok := scan.Table.(T); ok {
				return rewrite(filter, scan, table)
			}
		}
		return n
	})
}

// isOnlyOf reports whether some columns, and nothing else, decide an expression.
func (o *optimizer) isOnlyOf(e logical.Expr, columns []*logical.Column) bool {
	used := logical.ColumnsIn(e)
	return len(used) > 0 && o.deterministic(e) && !logical.HasSubquery(e) && !logical.HasOuter(e) && !opaque.In(e) &&
		!slices.ContainsFunc(used, func(c *logical.Column) bool { return !slices.Contains(columns, c) })
}

func (o *optimizer) filterOf(condition logical.Expr, scan *logical.Scan) reading.Filter {
	filter := scanfilter.New(condition, scan.Columns, o.settings)
	filter.Share = func() float64 { return auto.NewEstimator(o.ctx).Share(condition, scan) }
	return filter
}
