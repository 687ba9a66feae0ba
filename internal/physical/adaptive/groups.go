package adaptive

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// withBuffers returns the rows that one task would give for a partial aggregate: the keys, and each call's state.
// A result stands for the first value of a state, and constants for the rest.
func withBuffers(groups *logical.Aggregate, input logical.Node) logical.Node {
	items := logical.PassThrough(groups.Output())
	for _, call := range groups.Calls {
		for range extraWords(call) {
			items = append(items, logical.Item{Column: logical.NewColumn("state", types.Int64), Expr: logical.Int(types.Int64, 0)})
		}
	}
	return &logical.Project{Input: logical.WithInput(groups, input), Items: items}
}

// extraWords counts the values that Spark keeps for a call beside one like its result: an average's count, a decimal sum's flag.
func extraWords(call logical.AggregateCall) int {
	if call.Op == logical.Average || call.Op == logical.Sum && call.Column.Type.Kind == types.KindDecimal {
		return 1
	}
	return 0
}

// bufferRowBytes is the size of the one row of an aggregate without keys, as if each value took a word.
func bufferRowBytes(groups *logical.Aggregate) int64 {
	const word = 8
	return word * int64(1+len(groups.Calls))
}

// splitBytes is spark.sql.files.maxPartitionBytes, the most that one task reads.
const splitBytes = 128 << 20

// repeats estimates how many tasks yield each group of a partial aggregate.
func (m *meter) repeats(groups *logical.Aggregate, input logical.Node, count int64, manyTasks bool) (float64, error) {
	tasks := float64(tasksOf(input))
	if manyTasks {
		tasks = max(tasks, float64(m.Settings.Partitions()))
	}
	inOrder := func(key logical.Item) bool { return m.Statistics.IsSorted(key.Expr, input) }
	if tasks == 1 || count == 0 || slices.ContainsFunc(groups.Keys, inOrder) {
		return 1, nil
	}
	all, err := m.read(input, "count", func(rows logical.Node) Stage { return Stage{Rows: &logical.Project{Input: rows}, Partitions: 1} })
	if err != nil {
		return 0, err
	}
	// Each row of a group is as likely to be in one task as in another.
	return tasks * (1 - math.Pow(1-1/tasks, float64(all.Rows)/float64(count))), nil
}

// tasksOf estimates the fewest tasks that compute a node: those that read its largest table.
func tasksOf(n logical.Node) (tasks int64) {
	if scan, ok := n.(*logical.Scan); ok {
		return scan.Table.Bytes()/splitBytes + 1
	}
	_, adds := n.(*logical.Union)
	for _, input := range logical.Inputs(n) {
		if adds {
			tasks += tasksOf(input)
		} else {
			tasks = max(tasks, tasksOf(input))
		}
	}
	return max(tasks, 1)
}
