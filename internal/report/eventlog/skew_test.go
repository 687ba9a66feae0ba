package eventlog

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// joinOfTasks is the log of a sort merge join whose tasks have these thousands of rows from each side.
func joinOfTasks(merged bool, left, right []int) []string {
	side := func(id int) string {
		exchange := fmt.Sprintf(`{"nodeName":"Exchange","metrics":[{"name":"records read","accumulatorId":%d},{"name":"local bytes read","accumulatorId":%d}]}`, id, id+2)
		if merged {
			return `{"nodeName":"AQEShuffleRead","children":[` + exchange + `]}`
		}
		return exchange
	}
	const sql = `{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecution`
	lines := []string{
		`{"Event":"SparkListenerLogStart","Spark Version":"4.1.2"}` + "\n",
		`{"Event":"SparkListenerExecutorAdded","Executor Info":{"Total Cores":2}}` + "\n",
		sql + `Start","executionId":0,"sparkPlanInfo":{"nodeName":"SortMergeJoin","simpleString":"SortMergeJoin [a#1], [b#2], LeftSemi","children":[` +
			side(1) + "," + side(2) + `],"metrics":[{"name":"number of output rows","accumulatorId":0}]}}` + "\n",
	}
	for i := range left {
		lines = append(lines, fmt.Sprintf(`{"Event":"SparkListenerTaskEnd","Stage ID":0,"Task End Reason":{"Reason":"Success"},"Task Info":{"Partition ID":%d,"Accumulables":[`+
			`{"ID":0,"Name":"number of output rows","Update":"1"},{"ID":1,"Name":"records read","Update":"%d"},{"ID":2,"Name":"records read","Update":"%d"},`+
			`{"ID":3,"Name":"local bytes read","Update":"%d"}]}}`+"\n", i, 1000*left[i], 1000*right[i], 2000*left[i]))
	}
	return append(lines, sql+`End","executionId":0}`+"\n", `{"Event":"SparkListenerApplicationEnd"}`+"\n")
}

func TestSkew(t *testing.T) {
	for _, c := range []struct {
		name        string
		merged      bool
		left, right []int
		want        string
	}{
		{"a hot partition", false, []int{1400, 200, 200, 200}, []int{1, 1, 1, 1}, "warning left"},
		{"a warm one", false, []int{1400, 300, 300, 300}, []int{1, 1, 1, 1}, ""},
		{"a small job", false, []int{5, 5, 5, 5}, []int{20, 300, 20, 20}, "info right"},
		{"a tiny job", false, []int{90, 1, 1, 1}, []int{1, 1, 1, 1}, ""},
		{"few keys", false, []int{0, 2000, 0, 0, 2000, 0, 0}, []int{1, 1, 1, 1, 1, 1, 1}, ""},
		{"one key", false, []int{0, 2000, 0, 0}, []int{1, 1, 1, 1}, "warning left"},
		{"many tasks", false, append(slices.Repeat([]int{10}, 1000), 1000), slices.Repeat([]int{1}, 1001), "warning left"},
		{"merged with a hot one", true, []int{1500, 500}, []int{400, 600}, "warning left"},
		{"merged, with a remainder", true, []int{6400, 200}, []int{640, 20}, ""},
		{"merged into one large task", true, []int{3000}, []int{10}, "warning left"},
		{"merged into one small task", true, []int{1000}, []int{10}, ""},
		{"a shuffle of one partition", false, []int{3000}, []int{10}, ""},
		{"merged few keys", true, []int{1000, 1000, 1000}, []int{10, 80, 10}, ""},
		{"merged, hot on the right", true, []int{1900, 100}, []int{900, 3000}, "warning right"},
		{"merged, hot on both sides", true, []int{200, 200, 3000, 200, 200}, []int{200, 200, 3000, 200, 200}, "warning left, warning right"},
	} {
		var got []string
		for _, f := range adviseOnLines(t, "log", joinOfTasks(c.merged, c.left, c.right)).Findings {
			got = append(got, fmt.Sprint(f.Level, " ", f.Side))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %v, want %q", c.name, got, c.want)
		}
	}
}

func TestOneMergedTaskIsPointedOut(t *testing.T) {
	for _, c := range []struct {
		merged bool
		tasks  []int
		want   bool
	}{{true, []int{1000}, true}, {true, []int{3000}, false}, {true, []int{500, 500}, false}, {false, []int{1000}, false}} {
		text := printed(adviseOnLines(t, "log", joinOfTasks(c.merged, c.tasks, c.tasks)))
		if strings.Contains(text, "200 partitions ran as one task") != c.want {
			t.Errorf("%+v gives\n%s", c, text)
		}
	}
}
