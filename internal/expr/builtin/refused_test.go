package builtin

import (
	"os"
	"strings"
	"testing"
)

func TestRefusedFunctionsAreAbsentAndDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/sql.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, refusal := range Refusals {
		names := strings.Fields(refusal.Names)
		if row := "| " + refusal.Needs + " | `" + strings.Join(names, "`, `") + "` |"; !strings.Contains(string(page), row) {
			t.Errorf("docs/sql.md lacks the row\n%s", row)
		}
		for _, name := range names {
			if Registry().Lookup(name) != nil || Needs(strings.ToUpper(name)) != refusal.Needs {
				t.Errorf("%s is in the registry, or is not refused for needing %s", name, refusal.Needs)
			}
		}
	}
}
