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
		{"BEGIN SELECT a FROM t ORDER BY begin; SELECT 1 begin; END", "SELECT 2"},
		{"BEGIN SELECT CASE WHEN a THEN begin ELSE begin END; SELECT loop begin FROM t; END", "SELECT 2"},
		{"BEGIN SELECT :begin, :end; IF :begin < :end THEN SELECT a BETWEEN :begin AND :end; END IF; END", "SELECT :begin, 1", "SELECT 2"},
		{"BEGIN IF CASE WHEN end > 1 THEN begin ELSE end END THEN BEGIN END; ELSE BEGIN SELECT 1; END; END IF; END", "SELECT 2"},
		{"BEGIN DECLARE EXIT HANDLER FOR A.B, SQLSTATE VALUE '22012' SELECT begin FROM t; DECLARE EXIT HANDLER FOR NOT FOUND l: BEGIN SELECT 1; END l; END", "SELECT 2"},
		{"BEGIN NOT ATOMIC loop: LOOP BEGIN END; END LOOP; FOR SELECT do, 1 do DO BEGIN END; END FOR; WHILE a DO REPEAT BEGIN END; UNTIL b END REPEAT; END WHILE; END", "SELECT 2"},
		{"BEGIN CASE a WHEN 1 THEN BEGIN END; WHEN 2 THEN BEGIN END; END CASE; END", "BEGIN NOT ATOMIC END", "SELECT 2"},
	} {
		var got []string
		for _, source := range Split(strings.Join(statements, ";\n")) {
			got = append(got, source.Text)
		}
		if !slices.Equal(got, statements) {
			t.Errorf("got %q, want %q", got, statements)
		}
	}
	if IsBlock("SELECT :begin, :end") {
		t.Error("a parameter is taken for a label")
	}
	if IsComplete("BEGIN SELECT 1;") {
		t.Error("an open block is complete")
	}
}
