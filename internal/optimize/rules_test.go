package optimize_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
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
// "skips" says that the rule must leave the query alone. "plans" names no rule, for a record about strategies.
// The rule set and the settings are optional.
// A join's line gives the estimated bytes of its sides.
func TestRules(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.test")
	if len(paths) == 0 {
		t.Fatalf("no records in testdata: %v", err)
	}
	rules, claims := listedRules(t), map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		optimize.Must(t, err)
		records := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), "\n\n")
		for i, record := range records {
			given, want, _ := strings.Cut(record, "\n----\n")
			words, sql := parseRecord(given)
			verb, rule, options := words[0], "", words[1:]
			if verb != "plans" {
				if len(words) < 2 || verb != "fires" && verb != "skips" || !slices.Contains(rules, words[1]) {
					t.Fatalf("%s: want plans, or fires or skips and the name of a rule:\n%s", path, given)
				}
				rule, options = words[1], words[2:]
			}
			got, fired := outcome(t, sql, options)
			claims[verb+" "+rule] = true
			if fired[rule] != (verb == "fires") {
				t.Errorf("%s: this is not so:\n%s\n%s", path, given, got)
			}
			if records[i] = given + "\n----\n" + got; got != want && !*update {
				t.Errorf("%s:\n%s\ngot\n%s", path, record, got)
			}
		}
		if *update {
			optimize.Must(t, os.WriteFile(path, []byte(strings.Join(records, "\n\n")+"\n"), 0o600))
		}
	}
	for _, name := range rules {
		if !claims["fires "+name] || !claims["skips "+name] {
			t.Errorf("%s needs a record in which it fires, and one that it skips", name)
		}
	}
}

// listedRules reads the rules from the source, so that a new one cannot go without records. They are the functions
// that rules.go names, bar those that run the others, and the functions in a list of rules in any other file.
func listedRules(t *testing.T) []string {
	paths, err := filepath.Glob("*.go")
	optimize.Must(t, err)
	var named []string
	addNames := func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			named = append(named, id.Name)
		}
		return true
	}
	functions := map[string]bool{}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		optimize.Must(t, err)
		if path == "rules.go" {
			ast.Inspect(file, addNames)
		}
		for n := range ast.Preorder(file) {
			if function, ok := n.(*ast.FuncDecl); ok {
				functions[function.Name.Name] = true
			} else if isRuleList(n) {
				ast.Inspect(n, addNames)
			}
		}
	}
	slices.Sort(named)
	return slices.DeleteFunc(slices.Compact(named), func(name string) bool {
		return !functions[name] || name == "level" || name == "once" || name == "repeat"
	})
}

func isRuleList(n ast.Node) bool {
	literal, ok := n.(*ast.CompositeLit)
	return ok && literal.Type != nil && types.ExprString(literal.Type) == "[]rule"
}

// refusals holds part of the error of each rule that only checks a plan. Such a rule fires by refusing the query.
var refusals = map[string]string{
	"checkCrossJoins": "no condition connects the sides",
	"checkExtent":     "operators once its subqueries are written out",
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
		optimize.Must(t, err)
	}
	optimized, fired, err := optimize.Validated(t, sql, &settings)
	if err != nil {
		for name, refusal := range refusals {
			fired[name] = strings.Contains(err.Error(), refusal)
		}
		return "error: " + err.Error(), fired
	}
	plan, err := physical.New(optimized.Query, &settings, optimized.Estimates)
	optimize.Must(t, err)
	report := explain.New(t.Context(), plan, explain.Options{Settings: &settings})
	lines := spellPlan(report, report.Plan, "")
	for _, hint := range report.IgnoredHints {
		lines = append(lines, hint.Hint+" ignored: "+hint.Reason)
	}
	return strings.Join(lines, "\n"), fired
}

func spellPlan(report *explain.Report, n *explain.Node, indent string) []string {
	line := n.Operator + " " + n.Detail
	if n.Join != nil {
		j := report.Joins[*n.Join]
		if j.Build != "" {
			line += " build " + j.Build
		}
		line = fmt.Sprintf("%s [%d, %d] %s", line, j.LeftBytes, j.RightBytes, j.Condition)
	}
	lines := []string{indent + strings.TrimSpace(line)}
	for _, subquery := range n.Subqueries {
		lines = append(lines, spellPlan(report, subquery, indent+"  $ ")...)
	}
	for _, input := range n.Inputs {
		lines = append(lines, spellPlan(report, input, indent+"  ")...)
	}
	return lines
}
