package auto_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/exec/exectest"
)

// TestRandomQueriesKeepRows plans queries of the shapes that the rewrites look for, from true and from false statistics.
func TestRandomQueriesKeepRows(t *testing.T) {
	exectest.Seeds(t, 30, func(t *testing.T, r *rand.Rand) {
		w := newWarehouse(t, r)
		for i := range 12 {
			if i >= 6 {
				w.misjudge(r)
			}
			w.expectSparksRows(t, writer{r}.query())
		}
	})
}

type writer struct{ *rand.Rand }

func (w writer) pick(choices ...string) string { return exectest.OneOf(w.Rand, choices...) }

func (w writer) test(columns ...string) string {
	column := w.pick(columns...)
	return fmt.Sprintf(w.pick("%s = %d", "%s > %d", "%s <= %d", "%s IN (0, %d)", "nullif(%s, %d) IS NULL"), column, w.IntN(4))
}

// star returns a FROM clause, and the integer columns that it has.
func (w writer) star() (from string, columns []string) {
	from, columns = w.pick("sales", "sales", "returns")+" f", []string{"f.item", "f.day", "f.buyer", "f.qty"}
	for i := range w.IntN(4) {
		table, key, own := w.pick("items", "buyers", "days"), w.pick(columns...), []string{fmt.Sprintf("t%d.id", i), fmt.Sprintf("t%d.kind", i)}
		if w.IntN(4) == 0 {
			table = w.pick("(SELECT item AS id, qty AS kind FROM returns)", "(SELECT item AS id, max(qty) AS kind FROM sales GROUP BY 1)",
				"(SELECT buyer AS id, kind FROM sales JOIN items ON item = id)")
		}
		kind := w.pick("", "", "", "", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
		from += fmt.Sprintf(" %s JOIN %s t%d ON %s %s %s", kind, table, i, key, w.pick("=", "=", "=", "=", "<=>", "+ 1 ="), own[0])
		from += w.pick("", "", " AND "+w.test(own[1]), " AND "+w.test(own[1]), " AND "+own[1]+" <> "+w.pick(columns...))
		if kind != "SEMI" && kind != "ANTI" {
			columns = append(columns, own...)
		}
	}
	return from, columns
}

func (w writer) call(columns []string) string {
	argument := w.pick(w.pick(columns...), w.pick(columns...), "f.price", "f.weight", w.pick(columns...)+" * f.price", "coalesce("+w.pick(columns...)+", 7)")
	call := w.pick("count(*)", w.pick("sum", "sum", "avg", "min", "max", "count")+"("+argument+")", "sum("+argument+")")
	if w.IntN(12) == 0 {
		call = "count(DISTINCT " + argument + ")"
	}
	return call + w.pick("", "", "", " FILTER (WHERE "+w.test(columns...)+")")
}

// summary returns a function that writes one aggregate, with the columns k, j, v and u, under changing filters.
func (w writer) summary() func() string {
	from, columns := w.star()
	k, j := w.pick(columns...), w.pick(columns...)
	grouping := fmt.Sprintf(w.pick("GROUP BY %s, %s", "GROUP BY %s, %s", "GROUP BY ROLLUP (%s, %s)", "GROUP BY CUBE (%s, %s)"), k, j)
	if w.IntN(4) == 0 {
		k, j, grouping = "1", "2", ""
	}
	head := fmt.Sprintf("SELECT %s AS k, %s AS j, %s AS v, %s AS u FROM %s", k, j, w.call(columns), w.call(columns), from)
	return func() string {
		where := w.pick("true", w.test(columns...), w.test(columns...), w.pick(columns...)+" IS NULL",
			w.test(columns...)+" OR "+w.pick(columns...)+w.pick(" IN", " NOT IN")+" (SELECT day FROM returns WHERE day > 2)")
		return fmt.Sprintf("%s WHERE %s %s", head, where, grouping)
	}
}

func (w writer) query() string {
	summary := w.summary()
	switch w.IntN(6) {
	case 0:
		return summary() + w.pick(" UNION ALL ", " EXCEPT ", " INTERSECT ") + summary()
	case 1:
		return fmt.Sprintf("SELECT * FROM (%s) a %s JOIN (%s) b ON a.k = b.k", summary(), w.pick("", "LEFT", "FULL"), summary())
	case 2:
		return fmt.Sprintf("WITH s AS (%s) SELECT * FROM s a JOIN s b ON a.k = b.j WHERE %s AND a.v >= (SELECT min(v) FROM s)", summary(), w.test("a.k", "a.j", "b.k"))
	case 3:
		from, columns := w.star()
		return fmt.Sprintf("SELECT %s FROM %s WHERE f.qty <= (SELECT %s FROM sales WHERE item = %s)",
			strings.Join(columns, ", "), from, w.pick("avg(qty)", "count(*)"), w.pick(columns...))
	}
	return summary()
}
