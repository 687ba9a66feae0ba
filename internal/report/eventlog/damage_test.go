package eventlog

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/finding"
)

func isEvent(line, name string) bool { return strings.Contains(line[:min(len(line), 100)], name+`"`) }

func TestEachPartitionCountsOnce(t *testing.T) {
	lines := linesOf("troubled-4.1")
	var repeated []string
	for _, line := range lines {
		if isEvent(line, "TaskEnd") {
			// A failure comes first, and a speculative copy that succeeds as well comes last.
			repeated = append(repeated, strings.Replace(line, `"Reason":"Success"`, `"Reason":"ExceptionFailure"`, 1), line)
		}
		repeated = append(repeated, line)
	}
	if got, want := summary(adviseOnLines(t, "log", repeated)), summary(adviseOnLines(t, "log", lines)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLogThatEndsEarly(t *testing.T) {
	lines := linesOf("troubled-4.1")
	end := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"description":"many to many"`) })
	for name, want := range map[string]string{"log": "warning unchecked", "log.inprogress": "info unchecked"} {
		report := adviseOnLines(t, name, append(slices.Clone(lines[:end]), lines[end][:200]))
		if got := codesOf(report, nil); !slices.Equal(got, slices.Sorted(slices.Values([]string{"warning nested-loop", "warning skew", want}))) {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestHotTaskThatStillRuns(t *testing.T) {
	lines := linesOf("unusual-4.1")
	lines = lines[:slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"description":"split"`) })]
	hot := regexp.MustCompile(`"Total Records Read":1\d{6}`)
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return hot.MatchString(line) || isEvent(line, "StageCompleted") || isEvent(line, "SQLExecutionEnd")
	})
	report := adviseOnLines(t, "log.inprogress", lines)
	if got := codesOf(report, nil); !slices.Equal(got, []string{"info unchecked", "warning skew"}) || report.Runs[0].State != finding.Unfinished {
		t.Errorf("got\n%s", summary(report))
	}
}

// TestDamageIsHarmless changes, drops and moves the parts of events, and wants no panic.
func TestDamageIsHarmless(t *testing.T) {
	rounds, lines := 100, linesOf("troubled-4.1")
	if testing.Short() {
		rounds = 5
	}
	pieces := []string{"", "{", "]", `"`, `\`, "-1", "99999999999999999999", "null", `"children":[],`, `"nodeName":"SortMergeJoin",`, `"nodeName":"Union",`, "(", "\x1b"}
	random, joins := rand.New(rand.NewPCG(1, 2)), 0
	for range rounds {
		report := finding.NewReport()
		advisor := New(report, check.DefaultFloors)
		a := newApplication(advisor, "log")
		for _, line := range lines {
			if random.IntN(30) == 0 {
				line = lines[random.IntN(len(lines))]
			}
			event, _, _ := strings.Cut(strings.TrimPrefix(line, `{"Event":"`), `"`)
			if at := random.IntN(len(line)); random.IntN(8) == 0 {
				at += strings.IndexByte(line[at:], ',') + 1
				line = line[:at] + pieces[random.IntN(len(pieces))] + line[min(at+random.IntN(2)*random.IntN(20), len(line)):]
			}
			if handlerOf(event) != nil {
				_ = a.visit(event, []byte(line))
			}
		}
		a.finish()
		advisor.Close()
		if joins += report.Checked.Of; strings.Contains(printed(report), "\x1b") || a.heldBytes != 0 || len(a.owners)+len(a.stages) > 0 {
			t.Fatalf("%d bytes, %d accumulators and %d stages are still held after\n%s", a.heldBytes, len(a.owners), len(a.stages), printed(report))
		}
	}
	if joins == 0 {
		t.Error("no join was left to examine")
	}
}

func TestPlansThatCannotBeRead(t *testing.T) {
	lines := linesOf("troubled-4.1")
	var foreign []string
	for _, line := range lines {
		foreign = append(foreign, strings.ReplaceAll(line, "SortMergeJoin", "CometSortMergeJoin"))
	}
	deep := `{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart","executionId":99,"sparkPlanInfo":` +
		strings.Repeat(`{"nodeName":"SortMergeJoin","children":[`, mostPlanDepth+2) + strings.Repeat("]}", mostPlanDepth+2) + "}\n"
	for _, c := range []struct {
		lines []string
		want  string
	}{
		{foreign, "[warning nested-loop warning row-explosion warning unchecked] checked 2 of 3 joins in 1 log"},
		{slices.Insert(slices.Clone(lines), 5, deep), "[warning nested-loop warning row-explosion warning skew warning unchecked] checked 3 of 3 joins in 1 log"},
	} {
		if report := adviseOnLines(t, "log", c.lines); fmt.Sprint(codesOf(report, nil), report.Checked) != c.want {
			t.Errorf("got %v, %v; want %s", codesOf(report, nil), report.Checked, c.want)
		}
	}
}

func TestNoWarningIsLostAmongMany(t *testing.T) {
	report := finding.NewReport()
	advisor := New(report, check.DefaultFloors)
	add := func(time int, level finding.Level, subject string) {
		run := &finding.Run{Tasks: finding.RunTasks{Milliseconds: int64(time)}}
		advisor.add(run, []finding.Finding{{Code: finding.Skew, Level: level, Subject: subject}})
	}
	add(0, finding.Error, "often")
	for i := range 3 * mostKinds {
		add(i, finding.Warning, fmt.Sprint(i))
		add(i, finding.Info, "often")
	}
	advisor.Close()
	last := report.Findings[len(report.Findings)-1]
	if report.CountFrom(finding.Error) != 1 || len(report.Findings) != mostKinds+mostAlike || len(report.Runs) > 2*mostRuns+mostAlike ||
		last.Level != finding.Warning || !strings.HasSuffix(last.Message, fmt.Sprint(" ", 2*mostKinds+1)) {
		t.Errorf("%d findings on %d joins, ending with %+v", len(report.Findings), len(report.Runs), last)
	}
}

func TestStepsWithOneJoinAreToldApart(t *testing.T) {
	for format, want := range map[string]int{"count at job.py:%d": 2 * mostAlike, "load of 2026-01-%02d": mostAlike} {
		report := finding.NewReport()
		advisor := New(report, check.DefaultFloors)
		for i := range 2 * mostAlike {
			run := &finding.Run{Execution: &finding.Execution{Description: fmt.Sprintf(format, i)}}
			advisor.add(run, []finding.Finding{{Code: finding.Skew, Level: finding.Warning, Subject: "a with b on k"}})
		}
		if advisor.Close(); len(report.Findings) != want {
			t.Errorf("%s: %d findings, want %d", format, len(report.Findings), want)
		}
	}
}
