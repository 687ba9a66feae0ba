package runner

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/join"
	"github.com/tenon-sql/tenon/internal/exec/keyfilter"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

func comparesPairs(node *logical.Join) bool {
	strategy := node.Choice.Decision.Strategy
	return strategy == joinselect.BroadcastNestedLoopJoin || strategy == joinselect.CartesianProduct
}

// Indexing says how Tenon spares a nested loop or a cartesian product most of its pairs, or returns "".
func Indexing(node *logical.Join) string {
	if node.Choice == nil || !comparesPairs(node) {
		return ""
	}
	return join.Indexing(node.Condition, node.Left.Output(), node.Right.Output())
}

func (p *planner) join(node *logical.Join, d demand, metrics *exec.Metrics) (stream.Rows, error) {
	choice := node.Choice
	j := &join.Join{
		Type: node.Type, Residual: choice.Residual, Output: among(node.Output(), d.columns), Exists: node.Exists,
		Decision: choice.Decision, Facts: choice.Facts, Build: choice.Decision.Build, Metrics: metrics,
	}
	if j.Build == joinselect.NoSide {
		j.Build = p.lighterSide(node)
	}
	keys, demands := choice.Keys, d.keys
	if comparesPairs(node) {
		keys, j.Residual = nil, node.Condition
	}
	if !choice.Decision.NullAware {
		demands = keysAcross(demands, keys)
	}
	var leftKeys, rightKeys []logical.Expr
	for _, key := range keys {
		leftKeys, rightKeys, j.NullSafe = append(leftKeys, key.Left), append(rightKeys, key.Right), append(j.NullSafe, key.NullSafe)
		var slot *keyfilter.Slot
		if !key.NullSafe && join.CanFilterProbe(node.Type, j.Build) {
			slot = &keyfilter.Slot{}
			probeKey := key.Left
			if j.Build == joinselect.Left {
				probeKey = key.Right
			}
			demands = withKey(demands, storedAs(probeKey), slot)
		}
		j.Filters = append(j.Filters, slot)
	}
	used := slices.Concat(j.Output, logical.ColumnsIn(j.Residual))
	var leftErr, rightErr error
	if j.Left, leftErr = p.side(node.Left, leftKeys, used, demands); leftErr == nil {
		j.Right, rightErr = p.side(node.Right, rightKeys, used, demands)
	}
	return stream.Rows{Operator: j, Columns: j.Output}, cmp.Or(leftErr, rightErr)
}

// side plans one input of a join, with a column for each key.
func (p *planner) side(node logical.Node, keys []logical.Expr, used []*logical.Column, demands []keyDemand) (join.Side, error) {
	var side join.Side
	items := logical.PassThrough(among(node.Output(), used))
	for _, key := range keys {
		at := slices.IndexFunc(items, func(item logical.Item) bool { return item.Expr == key })
		if at < 0 {
			column, isColumn := key.(*logical.Column)
			if !isColumn {
				column = logical.NewColumn("key", key.DataType())
			}
			at, items = len(items), append(items, logical.Item{Column: column, Expr: key})
		}
		side.Keys = append(side.Keys, at)
	}
	rows, _, err := p.input(&logical.Project{Items: items}, node, demand{keys: demands})
	rows = stream.Project(rows, items)
	side.Input, side.Columns = rows, rows.Columns
	return side, err
}

// lighterSide picks the side to hold in memory for a strategy to which Spark gives no build side.
// Spark's estimates ignore filters, so it goes by Tenon's own.
func (p *planner) lighterSide(node *logical.Join) joinselect.Side {
	if node.Type != joinselect.LeftSingle && p.sizes.Rows(node.Left) < p.sizes.Rows(node.Right) {
		return joinselect.Left
	}
	return joinselect.Right
}
