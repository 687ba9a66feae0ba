package optimize

import (
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
)

// TestNotesOnOlderVersions checks that a join says so if Spark 3.5 would not run it as Tenon does, and only then.
func TestNotesOnOlderVersions(t *testing.T) {
	const (
		where    = "SELECT n FROM many a WHERE "
		matching = " FROM few b WHERE b.k = a.k"
		lostRow  = "its rows may differ"
	)
	for sql, want := range map[string]string{
		where + "n = (SELECT n" + matching + ")":                                              "is no aggregate",
		where + "n = (SELECT max(n)" + matching + " GROUP BY f)":                              "a column that is not correlated",
		where + "n = (SELECT max(n)" + matching + " GROUP BY k)":                              "",
		where + "n = (SELECT n FROM (SELECT * FROM few LIMIT 1) b WHERE b.k = a.k)":           "",
		where + "n = (SELECT a.k WHERE a.k = 2)":                                              "",
		where + "n = (SELECT max(n) FROM few b WHERE b.k < a.k)":                              "",
		where + "n IN (SELECT max(n) FROM few b WHERE b.k < a.k)":                             "more than equalities",
		where + "n IN (SELECT n FROM few b WHERE b.k < a.k GROUP BY n)":                       "more than equalities",
		where + "n IN (SELECT DISTINCT n FROM few b WHERE b.k < a.k)":                         "",
		where + "EXISTS (SELECT 1" + matching + " LIMIT 1)":                                   "under a LIMIT",
		where + "n IN (SELECT rank() OVER (ORDER BY n)" + matching + ")":                      "under a window",
		where + "n IN (SELECT n" + matching + " GROUP BY ROLLUP(n))":                          "under grouping sets",
		where + "n IN (SELECT n" + matching + " UNION SELECT 1)":                              "under a set operation",
		where + "n IN (SELECT b.n + a.k" + matching + ")":                                     "selects an outer column",
		where + "EXISTS (SELECT 1 FROM few b JOIN few c ON b.k = c.k AND c.n = a.n)":          "used in a join's condition",
		where + "n IN (SELECT c.n FROM few c LEFT JOIN (SELECT k" + matching + ") USING (k))": "optional side",
		where + "EXISTS (SELECT max(n)" + matching + ")":                                      lostRow,
		where + "n IN (SELECT count(*)" + matching + ")":                                      lostRow,
		where + "n NOT IN (SELECT max(n)" + matching + ")":                                    lostRow,
		where + "n IN (SELECT max(n)" + matching + ")":                                        "",
		where + "n = (SELECT max(c) FROM (SELECT count(*) c" + matching + "))":                lostRow,
		where + "n = (SELECT count(*)" + matching + " HAVING count(*) < 2)":                   "",
		"SELECT * FROM many a, LATERAL (SELECT n" + matching + " LIMIT 2)":                    "under a LIMIT",
		"SELECT * FROM many a, LATERAL (SELECT count(*)" + matching + ")":                     "",
		"SELECT * FROM few c JOIN many a ON a.n = c.n AND EXISTS (SELECT 1" + matching + ")":  "fails on a correlated subquery",
		"SELECT * FROM many a LEFT JOIN few c ON a.k = c.k AND a.n IN (SELECT n FROM few)":    "has no such join",
		"SELECT * FROM many a LEFT JOIN few c ON a.k = c.k AND c.n IN (SELECT n FROM few)":    "",
	} {
		if got := versionNotes(t, sql, conf.Spark35); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\nhas the notes %q, want %q", sql, got, want)
		}
		if got := versionNotes(t, sql, conf.Spark41); got != "" {
			t.Errorf("%s\nhas the notes %q under Spark 4.1", sql, got)
		}
	}
}

func versionNotes(t *testing.T, sql string, rules conf.Rules) (notes string) {
	settings := conf.Default()
	settings.Rules = rules
	optimized, _, err := validated(t, sql, &settings)
	must(t, err)
	logical.Visit(optimized.Root, func(n logical.Node) {
		if j, ok := n.(*logical.Join); ok {
			for _, note := range j.Origin.Notes {
				if strings.HasPrefix(note, settings.Features().Version) {
					notes += note
				}
			}
		}
	})
	return notes
}
