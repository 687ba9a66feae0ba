package syntax

import (
	"strings"
	"testing"
)

func TestSketch(t *testing.T) {
	for _, c := range []struct {
		sql, target string
		joins       int
	}{
		{"SELECT a, b FROM t, u JOIN v USING (k, l), w WHERE x IN (SELECT 1) ORDER BY a, b", "", 4},
		{"SELECT * EXCEPT (a, b), t.join, trim('a' FROM b), a IS DISTINCT FROM b, c FROM t LATERAL VIEW f(x) u AS p, q", "", 0},
		{"SELECT 1 INTERSECT SELECT 2 /* JOIN */ UNION SELECT 'JOIN', 3", "", 1},
		{"create table if not exists db.t stored by 'x' as select 1 from a, b", "db.t", 1},
		{"INSERT OVERWRITE TABLE `a b` PARTITION (d) SELECT", "a b", 0},
		{"MERGE INTO t USING s ON", "t", 1},
		{"DELETE FROM t WHERE NOT EXISTS (SELECT", "t", 1},
		{"LOAD DATA INPATH 'x' OVERWRITE INTO TABLE t", "t", 0},
		{"REVOKE SELECT ON t FROM a, b )))", "", 0},
	} {
		if s := SketchOf(Source{Text: c.sql}); s.Joins != c.joins || strings.Join(s.Target, ".") != c.target {
			t.Errorf("%s\nhas %d joins and the target %q", c.sql, s.Joins, s.Target)
		}
	}
}
