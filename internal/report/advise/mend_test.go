package advise_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/advise"
)

// Whatever the hints, --fix keeps its promises, leaves nothing for a second run, and keeps other engines' hints.
func TestRandomHintsAreFixedOnce(t *testing.T) {
	const foreign = "SKEW('big', 'k', (0, 1))"
	random, cases := rand.New(rand.NewPCG(1, 2)), 40
	if testing.Short() {
		cases = 5
	}
	pick := func(words string) string {
		list := strings.Split(words, "|")
		return list[random.IntN(len(list))]
	}
	comment := func() string {
		hints := make([]string, 1+random.IntN(3))
		for i := range hints {
			const names = "a|b|c|few|rest|fews|db.rest|w|nobody"
			args := pick(names)
			if random.IntN(3) == 0 {
				args += ", " + pick(names)
			}
			hints[i] = pick("BROADCAST|BROADCAST|brodcast|MERGE|MEGRE|SHUFFLE_HASH|SHUFLE_HASH") + "(" + args + ")"
			if random.IntN(6) == 0 {
				hints[i] = foreign
			}
		}
		return "/*+ " + strings.Join(hints, pick(", | |,")) + " */"
	}
	for range cases {
		script := "CREATE TEMP VIEW few AS SELECT id k FROM range(50); CREATE TEMP VIEW rest AS SELECT id k FROM range(3000);\n" + fmt.Sprintf(pick(
			"SELECT %s max(b.k) FROM few a JOIN rest b ON a.k = b.k LEFT JOIN (SELECT %s k FROM rest WHERE k < 9) c ON a.k + 1 = c.k|"+
				"WITH w AS (SELECT %s k FROM few a) SELECT %s max(c.k) FROM w FULL JOIN rest b ON w.k = b.k JOIN rest c ON b.k + 1 = c.k|"+
				"SELECT %s max(k) FROM rest WHERE k IN (SELECT %s a.k FROM few a, rest c, few b WHERE a.k = b.k AND b.k + 1 = c.k)"), comment(), comment())
		report, fixed := examine(t, advise.Options{}, script)
		if checkPromise(t, advise.Options{}, report, fixed); strings.Count(fixed, foreign) != strings.Count(script, foreign) {
			t.Errorf("%s\nwas fixed as\n%s", script, fixed)
		}
	}
}
