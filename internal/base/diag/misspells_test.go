package diag_test

import (
	"testing"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

func TestMisspells(t *testing.T) {
	for _, c := range []struct {
		typed, name string
		want        bool
	}{
		{"BRODCAST", "broadcast", true},
		{"BRAODCST", "BROADCAST", false},
		{"BRODCST", "BROADCAST", true},
		{"MEGRE", "MERGE", true},
		{"MARGO", "MERGE", false},
		{"lineitems", "line_item", true},
		{"t1", "t2", false},
		{"ab", "abc", false},
		{"sales_2023", "sales_2024", false},
		{"kündn", "künden", true},
	} {
		if got := diag.Misspells(c.typed, c.name); got != c.want {
			t.Errorf("Misspells(%q, %q) = %v", c.typed, c.name, got)
		}
	}
}
