package syntax

import (
	"slices"
	"strings"
	"testing"
)

func TestSplitKeepsABlockWhole(t *testing.T) {
	for _, statements := range [][]string{
		{"BEGIN SELECT 1; SELECT CASE WHEN a THEN w.end END; END", "SELECT 2"},
		{"l: begin IF a THEN BEGIN SELECT 1; END; END IF; BEGIN END; end l", "SELECT begin", "SELECT 2"},
		{"BEGIN", "SELECT 1", "BEGIN TRANSACTION", "COMMIT"},
	} {
		var got []string
		for _, source := range Split(strings.Join(statements, ";\n")) {
			got = append(got, source.Text)
		}
		if !slices.Equal(got, statements) {
			t.Errorf("got %q, want %q", got, statements)
		}
	}
	if IsComplete("BEGIN SELECT 1;") {
		t.Error("an open block is complete")
	}
}
