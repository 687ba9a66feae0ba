// Package randomsql writes random queries for tests: joins of every type, hints, subqueries, set operations and aggregates.
//
// Its own test compares Tenon's rows and plans with those of a Spark Connect server that sees this machine's files:
//
//	TENON_TEST_REMOTE=sc://127.0.0.1:15002 go test ./internal/syntax/randomsql -run Spark -v -seed 1000 -queries 500
//
// Each query has a seed of its own, which is the name of its subtest.
package randomsql

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes queries whose rows do not depend on the plan: a LIMIT follows a total order, and doubles are never summed.
type generator struct {
	*rand.Rand
	names int
	// depth is how many more levels of queries may be nested.
	depth int
	with  []relation
}

// relation is a query or an item of FROM, with its columns.
type relation struct {
	sql     string
	columns []value
}

// Query returns a query on the Tables, and the settings to plan it under.
func Query(seed uint64) (sql string, settings map[string]string) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), depth: 1 + int(seed%2)}
	settings = g.settings()
	return g.statement(), settings
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) percent(chance int) bool { return g.IntN(100) < chance }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// settings puts the broadcast threshold among the sizes that the tables and their joins have.
func (g *generator) settings() map[string]string {
	threshold := pick(g, -1, 10<<20, 100+g.IntN(400), 300+g.IntN(1000), 500+g.IntN(4000), g.IntN(1<<20))
	return map[string]string{
		"spark.sql.autoBroadcastJoinThreshold": fmt.Sprint(threshold),
		"spark.sql.join.preferSortMergeJoin":   fmt.Sprint(g.percent(70)),
	}
}

func (g *generator) statement() string {
	prefix := ""
	if g.percent(15) {
		body, name := g.nested(nil, g.kinds()), g.name("w")
		g.with = append(g.with, relation{name, body.columns})
		prefix = fmt.Sprintf("WITH %s AS (%s) ", name, body.sql)
	}
	return prefix + g.query(nil, g.kinds()).sql
}

// kinds picks the types of a query's columns. The first is always a number, so that any two relations can be joined.
func (g *generator) kinds() []kind {
	kinds := []kind{integer}
	for range g.IntN(4) {
		kinds = append(kinds, g.kind())
	}
	return kinds
}

func (g *generator) nested(outer []value, kinds []kind) relation {
	g.depth--
	defer func() { g.depth++ }()
	return g.query(outer, kinds)
}

// query returns a query with columns of the given kinds, which may use the outer columns.
func (g *generator) query(outer []value, kinds []kind) relation {
	q := g.selection(outer, kinds)
	for g.percent(14) {
		operator := pick(g, "UNION ALL", "UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL")
		q.sql = fmt.Sprintf("(%s) %s (%s)", q.sql, operator, g.selection(outer, kinds).sql)
	}
	// Spark applies the LIMIT of a correlated IN to the rows of all outer values at once, which is wrong.
	if g.percent(10) && len(outer) == 0 {
		q.sql += fmt.Sprintf(" ORDER BY ALL LIMIT %d", pick(g, 1, 3, 7, 100))
	}
	return q
}

func (g *generator) selection(outer []value, kinds []kind) relation {
	from, aliases := g.from()
	var conditions []string
	if len(outer) > 0 {
		conditions = append(conditions, g.link(outer, from.columns))
	}
	for g.percent(45) {
		conditions = append(conditions, g.condition(from.columns))
	}
	tail := " FROM " + from.sql
	if len(conditions) > 0 {
		tail += " WHERE " + strings.Join(conditions, " AND ")
	}
	item := func(k kind) string { return g.item(from.columns, k) }
	if g.percent(28) {
		item, tail = g.grouping(from.columns, tail)
	}
	var q relation
	var items []string
	for _, k := range kinds {
		column := value{g.name("c"), k}
		q.columns, items = append(q.columns, column), append(items, item(k)+" AS "+column.sql)
	}
	q.sql = "SELECT " + g.hints(aliases) + pick(g, "DISTINCT ", "", "", "", "", "", "", "") + strings.Join(items, ", ") + tail
	return q
}

// grouping returns a source of select items for an aggregate, and the query's tail with its GROUP BY and HAVING.
func (g *generator) grouping(columns []value, tail string) (func(kind) string, string) {
	var keys []value
	for range pick(g, 0, 1, 1, 1, 2, 2) {
		if key := pick(g, columns...); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	switch grouped := append(slices.Clone(keys), value{g.aggregate(columns, integer), integer}); {
	case len(keys) == 0:
	case g.percent(15):
		tail += " GROUP BY ROLLUP(" + sqlOf(keys) + ")" + pick(g, "", "", " HAVING "+g.comparison(grouped))
	case g.percent(25):
		tail += " GROUP BY " + sqlOf(keys) + " HAVING " + g.condition(grouped)
	default:
		tail += " GROUP BY " + sqlOf(keys)
	}
	return func(k kind) string {
		if matching := ofKind(keys, k); len(matching) > 0 && g.percent(70) {
			return pick(g, matching...).sql
		}
		return g.aggregate(columns, k)
	}, tail
}

func (g *generator) hints(aliases []string) string {
	var hints []string
	// Spark loses a third hint on a relation if the other two are alike.
	for len(hints) < 2 && g.percent(5+15*min(len(aliases)-1, 1)) {
		hint := pick(g, "BROADCAST", "BROADCAST", "MERGE", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL")
		hints = append(hints, hint+"("+pick(g, aliases...)+")")
	}
	if len(hints) == 0 {
		return ""
	}
	return "/*+ " + strings.Join(hints, ", ") + " */ "
}

func (g *generator) from() (from relation, aliases []string) {
	from, alias := g.source()
	aliases = []string{alias}
	for joins := g.IntN(2 + max(g.depth, 0)); joins > 0; joins-- {
		right, alias := g.source()
		joinType := pick(g, "INNER", "INNER", "INNER", "INNER", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI", "CROSS")
		on := " ON " + g.link(from.columns, right.columns)
		if g.percent(20) {
			on += " AND " + g.condition(pick(g, from.columns, right.columns))
		}
		if joinType == "CROSS" && g.percent(50) {
			on = ""
		}
		from.sql, aliases = from.sql+" "+joinType+" JOIN "+right.sql+on, append(aliases, alias)
		if !strings.HasPrefix(joinType, "LEFT ") {
			from.columns = append(from.columns, right.columns...)
		}
	}
	if g.percent(3) {
		alias := g.name("t")
		from.sql += fmt.Sprintf(" LATERAL VIEW explode(array(%s, 1)) %s AS e", g.column(from.columns, integer), alias)
		from.columns = append(from.columns, value{alias + ".e", integer})
	}
	return from, aliases
}

func (g *generator) source() (source relation, alias string) {
	alias, source = g.name("t"), relation{pick(g, Tables...).Name, tableColumns}
	switch roll := g.IntN(100); {
	case roll < 30 && g.depth > 0:
		source = g.nested(nil, g.kinds())
		source.sql = "(" + source.sql + ")"
	case roll < 65 && len(g.with) > 0:
		source = pick(g, g.with...)
	case roll > 96:
		source = relation{"(VALUES (1, 's1'), (2, NULL), (3, 's3'), (3, 's4'))", []value{{"col1", integer}, {"col2", text}}}
	case roll > 93:
		source = relation{fmt.Sprintf("range(%d)", pick(g, 1, 5, 20)), []value{{"id", integer}}}
	}
	source.sql, source.columns = source.sql+" "+alias, slices.Clone(source.columns)
	for i := range source.columns {
		source.columns[i].sql = alias + "." + source.columns[i].sql
	}
	return source, alias
}
