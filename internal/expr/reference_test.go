package expr_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/expr/builtin"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/functions.md")

const (
	referencePath = "../../docs/functions.md"
	// What is before this line is written by hand.
	referenceMark = "<!-- The rest is generated from the registry: go test ./internal/expr -run Reference -update -->\n"
)

func referenceTables() string {
	code, prose := strings.NewReplacer("|", `\|`), strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "$", `\$`)
	var text strings.Builder
	for _, family := range builtin.Families() {
		if family.Title == "" {
			continue
		}
		fmt.Fprintf(&text, "\n## %s\n\n| Call | Result |\n|---|---|\n", family.Title)
		for _, entry := range family.Entries {
			if entry.Usage == "" {
				continue
			}
			summary := prose.Replace(entry.Summary)
			if len(entry.Aliases) > 0 {
				summary += " Also `" + code.Replace(strings.Join(entry.Aliases, "`, `")) + "`."
			}
			fmt.Fprintf(&text, "| `%s` | %s |\n", code.Replace(entry.Usage), summary)
		}
	}
	return text.String()
}

func TestReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	head, tables, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), referenceMark)
	if *update {
		if err := os.WriteFile(referencePath, []byte(head+referenceMark+referenceTables()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if tables != referenceTables() {
		t.Error("docs/functions.md is out of date: run go test ./internal/expr -run Reference -update")
	}
}

func TestNamesAreDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, f := range listed() {
		for _, name := range append(f.Aliases, f.Name) {
			if seen[name] {
				t.Errorf("two functions are named %s", name)
			}
			seen[name] = true
		}
	}
}
