package optimize

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/conf"
	"github.com/tenon-sql/tenon/internal/explain"
	"github.com/tenon-sql/tenon/joinselect"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata; read the difference before keeping it")

// TestRules reads records like this one from testdata, with blank lines between them:
//
//	# Comments.
//	fires narrowOuterJoins spark-2.4 crossJoin.enabled=false
//	SELECT ...
//	----
//	the final plan, or the error
//
// "skips" says that the rule must leave the query alone. The rule set and the settings are optional.
func TestRules(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.test")
	must(t, err)
	everFired, claims := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		records := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), "\n\n")
		for i, record := range records {
			given, want, _ := strings.Cut(record, "\n----\n")
			words, sql := parseRecord(given)
			got, fired := outcome(t, sql, words[2:])
			maps.Copy(everFired, fired)
			claims[words[0]+" "+words[1]] = true
			if fired[words[1]] != (words[0] == "fires") {
				t.Errorf("%s: this is not so:\n%s\n%s", path, given, got)
			}
			if records[i] = given + "\n----\n" + got; got != want && !*update {
				t.Errorf("%s:\n%s\ngot\n%s", path, record, got)
			}
		}
		if *update {
			must(t, os.WriteFile(path, []byte(strings.Join(records, "\n\n")+"\n"), 0o600))
		}
	}
	for name := range everFired {
		if !claims["fires "+name] || !claims["skips "+name] {
			t.Errorf("%s needs a record in which it fires, and one that it skips", name)
		}
	}
	for claim := range claims {
		if _, name, _ := strings.Cut(claim, " "); !everFired[name] {
			t.Errorf("no rule %s ever fires", name)
		}
	}
}

func parseRecord(text string) (words []string, sql string) {
	line, rest, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(line, "#") {
		return parseRecord(rest)
	}
	return strings.Fields(line), rest
}

func outcome(t *testing.T, sql string, options []string) (text string, fired map[string]bool) {
	settings := conf.Default()
	for _, option := range options {
		var err error
		if key, value, ok := strings.Cut(option, "="); ok {
			_, err = settings.Set("spark.sql."+key, value)
		} else {
			settings.Rules, err = joinselect.ParseRules(option)
		}
		must(t, err)
	}
	plan, fired, err := validated(t, sql, &settings)
	if err != nil {
		return "error: " + err.Error(), fired
	}
	report := explain.New(t.Context(), plan, explain.Options{Settings: &settings})
	lines := outline(report, report.Plan, "")
	for _, hint := range report.IgnoredHints {
		lines = append(lines, hint.Hint+" ignored: "+hint.Reason)
	}
	return strings.Join(lines, "\n"), fired
}

func outline(report *explain.Report, n *explain.Node, indent string) []string {
	line := n.Operator + " " + n.Detail
	if n.Join != nil {
		j := report.Joins[*n.Join]
		line = fmt.Sprintf("%s [%d, %d] %s", line, j.LeftBytes, j.RightBytes, j.Condition)
	}
	lines := []string{indent + strings.TrimSpace(line)}
	for _, subquery := range n.Subqueries {
		lines = append(lines, outline(report, subquery, indent+"  $ ")...)
	}
	for _, input := range n.Inputs {
		lines = append(lines, outline(report, input, indent+"  ")...)
	}
	return lines
}
