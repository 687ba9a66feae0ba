package bind_test

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func TestBuiltTreesGiveThePlansOfTheirSQL(t *testing.T) {
	f := frames()
	l, r := f.table("l"), f.table("r")
	x, y := l.as("x"), l.as("y")
	k, a, v := col("k"), col("a"), col("v")
	sums := l.group(k, named(call("sum", v), "total"))
	for sql, tree := range map[string]frame{
		"SELECT k FROM l WHERE a > 0":                                                  l.filter(positive(l.col("a"))).pick(k),
		"SELECT k FROM l ORDER BY a LIMIT 3 OFFSET 2":                                  l.pick(k).sort(l.col("a")).offset(2).limit(3),
		"SELECT DISTINCT k FROM l ORDER BY k":                                          l.pick(k).distinct().sort(k),
		"SELECT k FROM l DISTRIBUTE BY a":                                              l.pick(k).repartition(a),
		"SELECT k FROM l TABLESAMPLE (10 PERCENT) REPEATABLE (1)":                      l.sample(10).pick(k),
		"SELECT max(a) FROM l":                                                         l.pick(call("max", a)),
		"SELECT a + 1 AS next, next * 2 AS twice FROM l":                               l.project(named(binary(a, "+", number(1)), "next"), named(binary(col("next"), "*", number(2)), "twice")),
		"SELECT k, sum(v) AS total FROM l GROUP BY k HAVING max(a) > 0":                sums.having(positive(call("max", a))),
		"SELECT k, sum(v) AS total FROM l GROUP BY k HAVING total > 0 ORDER BY min(a)": sums.filter(positive(sums.col("total"))).sort(call("min", l.col("a"))),
		"SELECT k FROM (SELECT k, a FROM l) d WHERE d.a > 0":                           l.pick(k, a).as("d").filter(positive(col("d.a"))).pick(k),
		"SELECT k FROM l INTERSECT ALL SELECT a FROM r":                                l.pick(k).combine(syntax.Intersect, r.pick(a)),
		"SELECT /*+ MERGE(r) */ r.a FROM l JOIN r ON l.k = r.id":                       l.join(r, binary(l.col("k"), "=", r.col("id"))).hint("MERGE", "r").pick(r.col("a")),
		"SELECT r.k, l.* FROM l FULL JOIN r USING (k)":                                 l.joinUsing(syntax.FullJoin, r, "k").pick(r.col("k"), &syntax.Star{Qualifier: []string{"l"}}),
		"SELECT y.*, x.st.p FROM l x JOIN l y ON x.k = y.id":                           x.join(y, binary(x.col("k"), "=", y.col("id"))).pick(y.star(), x.col("st.p")),
	} {
		want, err := bound(environment(), sql)
		if err != nil {
			t.Fatal(err)
		}
		if got := tree.mustBind(t); dump(got.Root) != dump(want.Root) || !slices.Equal(got.Names, want.Names) {
			t.Errorf("%s\n got %q %s\nwant %q %s", sql, got.Names, dump(got.Root), want.Names, dump(want.Root))
		}
	}
}

// Which of these bind is as in Spark 4.1.
func TestChainsThatSQLCannotWrite(t *testing.T) {
	f := frames()
	l, r := f.table("l"), f.table("r")
	k, a, id := col("k"), col("a"), col("id")
	sums := l.group(k, named(call("sum", a), "total"))
	for want, tree := range map[string]frame{
		"Filter[l.k > 0](Project[l.k](Sort[l.a](Limit(l))))":                                                  l.limit(5).sort(a).pick(k).filter(positive(k)),
		"Project[l.k](Filter[l.a > 0](Filter[l.k > 0](l)))":                                                   l.filter(positive(k)).filter(positive(a)).pick(k),
		"Join[l.k = r.id](Project[l.k](l), Hinted(Project[r.id](r)))":                                         l.pick(k).join(r.pick(id).hint("BROADCAST"), binary(k, "=", id)),
		"Project[l.k](Filter[l.k > 0](Hinted(Hinted(l))))":                                                    l.hint("MERGE", "l").filter(positive(k)).hint("BROADCAST", "l").pick(k),
		"Project[l.k](Filter[l.a > 0](Project[l.k, l.a](Project[l.k, l.id, l.a](l))))":                        l.pick(k, id).pick(k).filter(positive(a)),
		"Project[l.k](Sort[l.a](Limit(Project[l.k, l.a](l))))":                                                l.pick(k).limit(2).sort(a),
		"Project[l.k](Sort[l.a](Project[l.k, l.a](Project[l.k, l.id, l.a](l))))":                              l.pick(k, id).pick(k).sort(a),
		"Project[a](Filter[l.a > 0](Project[l.id, l.a](l)))":                                                  shadowed(l),
		"Project[l.k](Filter[r.k > 0](Project[l.k, r.k](Join[l.k = r.k](Project[l.k](l), Project[r.k](r)))))": l.pick(k).joinUsing(syntax.LeftJoin, r.pick(k), "k").filter(positive(col("r.k"))),

		"Project[total](Filter[l.k > 0](Project[total, l.k](Project[l.k, sum(a)](Aggregate[l.k, l.a](l)))))": sums.pick(col("total")).filter(positive(k)),

		"there is no column a; nearest: k":     l.pick(k).as("d").sort(a),
		"there is no column id; nearest: k":    l.pick(k).pick(id),
		"there is no column a; nearest: total": sums.pick(col("total")).filter(positive(a)),
	} {
		query, err := tree.bind()
		if err != nil && !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		} else if err == nil && spellPlan(query.Root) != want {
			t.Errorf(" got %s\nwant %s", spellPlan(query.Root), want)
		}
	}
}

// shadowed filters on a column of f that a projection has replaced with another of the same name.
func shadowed(f frame) frame { return f.project(named(col("id"), "a")).filter(positive(f.col("a"))) }

// Each step takes and yields the columns k and a.
func TestAnyChainBinds(t *testing.T) {
	k, a := col("k"), col("a")
	steps := []func(frame) frame{
		func(f frame) frame {
			return f.project(syntax.SelectItem{Expr: k}, named(binary(f.col("a"), "+", number(1)), "a"))
		},
		func(f frame) frame { return f.filter(positive(f.col("a"))) },
		func(f frame) frame { return f.having(positive(k)) },
		func(f frame) frame { return f.group(k, named(call("max", a), "a")) },
		func(f frame) frame { return f.distinct() },
		func(f frame) frame { return f.hint("BROADCAST") },
		func(f frame) frame { return f.as("d") },
		func(f frame) frame { return f.joinUsing(syntax.FullJoin, f.pick(k), "k") },
		func(f frame) frame { return f.combine(syntax.Union, f) },
		func(f frame) frame { return f.sort(f.col("a")) },
		func(f frame) frame { return f.repartition(a) },
		func(f frame) frame { return f.limit(3) },
		func(f frame) frame { return f.offset(1) },
		func(f frame) frame { return f.sample(50) },
	}
	env := environment()
	var extend func(f frame, more int)
	extend = func(f frame, more int) {
		query := f.mustBind(t)
		if !slices.Equal(query.Names, []string{"k", "a"}) || len(query.Root.Output()) != 2 {
			t.Fatalf("%s has the columns %q", spellPlan(query.Root), query.Names)
		}
		plan, err := optimize.Plan(t.Context(), query, &env.Settings)
		if err != nil {
			t.Fatalf("%s: %v", spellPlan(query.Root), err)
		}
		checkPlan(t, plan.Root)
		for i := 0; more > 0 && i < len(steps); i++ {
			extend(steps[i](f), more-1)
		}
	}
	extend(frames().table("t").pick(k, a), 3)
}

func TestOperatorsAreNotLevelsOfQueries(t *testing.T) {
	const full = ", w%[1]d AS (SELECT /*+ MERGE */ DISTINCT k FROM w%[2]d x WHERE k > 0 GROUP BY k HAVING k > 0 ORDER BY k LIMIT 9 OFFSET 1)"
	const last = bind.MaxQueryDepth - 2
	if _, err := bound(environment(), "WITH w0 AS (SELECT 1 AS k)"+chain(last, full)+" TABLE w"+strconv.Itoa(last)); err != nil {
		t.Error(err)
	}
	first := frames().table("t")
	f := first
	for range 2 * bind.MaxQueryDepth {
		f = f.pick(f.star()).filter(positive(first.col("k")))
	}
	f.mustBind(t)
}

func TestBindingLeavesTheTreeAlone(t *testing.T) {
	const sql = `WITH w AS (SELECT k, a + 1 AS b FROM t) SELECT /*+ MERGE(x) */ y.k, rank() OVER o, sum(x.b) AS total
		FROM w x JOIN w y USING (k) WHERE x.b IN (SELECT a FROM u) GROUP BY ROLLUP (1) HAVING total > 0
		WINDOW o AS (ORDER BY y.k) ORDER BY total, y.k LIMIT 3`
	tree, err := syntax.ParseQuery(sql)
	if err != nil {
		t.Fatal(err)
	}
	env := environment()
	plan := func(env bind.Env) string {
		query, err := bind.Query(env, tree)
		if err != nil {
			t.Error(err)
			return ""
		}
		return dump(query.Root)
	}
	want := plan(env)
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			if got := plan(environment()); got != want {
				t.Errorf(" got %s\nwant %s", got, want)
			}
		})
	}
	group.Wait()
	if untouched, _ := syntax.ParseQuery(sql); !reflect.DeepEqual(tree, untouched) {
		t.Error("the tree has changed")
	}
}

func TestBindingLeavesBuiltPlansAlone(t *testing.T) {
	f := frames()
	input := f.table("l").project(named(col("id"), "k"), named(col("s"), "text")).joinUsing(syntax.FullJoin, f.table("r").pick(col("k")), "k")
	var built logical.Node
	var before string
	reworked, err := bind.Rework(environment(), input.root, func(plan logical.Node) { built, before = plan, dump(plan) })
	if err != nil {
		t.Fatal(err)
	}
	if after := dump(built); after != before {
		t.Errorf("the plan was %s\nand has become %s", before, after)
	}
	checkPlan(t, reworked)
	if text := reworked.Output()[1]; len(reworked.Output()) != 4 || text.Qualifier != "z" || text.Declared == nil {
		t.Errorf("the copy is %s", dump(reworked))
	}
}
