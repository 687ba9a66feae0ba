package randomsql

import (
	"fmt"
	"slices"
	"strings"
)

// kind is a family of types whose values can be compared.
type kind int

const (
	integer kind = iota
	text
	date
	decimal
	double
)

// value is an expression with its kind.
type value struct {
	sql  string
	kind kind
}

func ofKind(values []value, k kind) []value {
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool { return v.kind != k })
}

func sqlOf(values []value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.sql
	}
	return strings.Join(texts, ", ")
}

func (g *generator) kind() kind {
	return pick(g, integer, integer, integer, text, date, decimal, double)
}

func (g *generator) literal(k kind) string {
	return fmt.Sprintf([...]string{"%d", "'s%d'", "DATE '2024-01-1%d'", "%d.50", "%d.5D"}[k], g.IntN(8))
}

// column falls back on a literal if there is no column of the kind.
func (g *generator) column(columns []value, k kind) string {
	if matching := ofKind(columns, k); len(matching) > 0 {
		return pick(g, matching...).sql
	}
	return g.literal(k)
}

func (g *generator) scalar(columns []value, k kind) string {
	column := g.column(columns, k)
	switch g.IntN(24) {
	case 0, 1:
		return fmt.Sprintf("coalesce(%s, %s)", column, g.literal(k))
	case 2:
		return fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", g.comparison(columns), pick(g, column, g.literal(k)), g.literal(k))
	case 3, 4, 5:
		return fmt.Sprintf([...]string{"(%s + 1)", "substr(%s, 1, 2)", "date_add(%s, 1)", "(%s * 2)", "abs(%s)"}[k], column)
	}
	return column
}

// item is an entry of a select list without GROUP BY.
func (g *generator) item(columns []value, k kind) string {
	switch roll := g.IntN(100); {
	case roll < 3:
		return g.literal(k)
	case roll < 7 && g.depth > 0:
		return g.scalarSubquery(columns, k)
	case roll < 9:
		return fmt.Sprintf("max(%s) OVER (PARTITION BY %s)", g.column(columns, k), pick(g, columns...).sql)
	case roll < 11 && k == integer:
		return fmt.Sprintf("rank() OVER (PARTITION BY %s ORDER BY %s)", pick(g, columns...).sql, pick(g, columns...).sql)
	}
	return g.scalar(columns, k)
}

func (g *generator) aggregate(columns []value, k kind) string {
	switch {
	case k == integer && g.percent(50):
		return pick(g, "count(*)", "count("+pick(g, columns...).sql+")", "count(DISTINCT "+pick(g, columns...).sql+")")
	case (k == integer || k == decimal) && g.percent(50):
		return "sum(" + g.scalar(columns, k) + ")"
	}
	return pick(g, "min(", "max(") + g.scalar(columns, k) + ")"
}

// link is a condition between two relations.
func (g *generator) link(left, right []value) string {
	compare := func(operator string) string {
		k := g.kind()
		if len(ofKind(left, k)) == 0 || len(ofKind(right, k)) == 0 {
			k = integer
		}
		return g.scalar(left, k) + " " + operator + " " + g.scalar(right, k)
	}
	equal := compare("=")
	switch g.IntN(20) {
	case 0:
		return compare("<=>")
	case 1:
		return compare("<")
	case 2:
		return "(" + equal + " OR " + compare("=") + ")"
	case 3, 4, 5:
		return equal + " AND " + compare(pick(g, "=", "=", "<", "<>"))
	case 6:
		return fmt.Sprintf("(%s AND %s AND %s OR %[1]s AND %[4]s)", equal, g.comparison(left), g.comparison(right), g.comparison(left))
	}
	return equal
}

func (g *generator) comparison(columns []value) string {
	k := pick(g, columns...).kind
	left := g.scalar(columns, k)
	switch g.IntN(12) {
	case 0:
		return left + " IS NULL"
	case 1:
		return left + " IS NOT NULL"
	case 2:
		return fmt.Sprintf("%s %s (%s, %s)", left, pick(g, "IN", "NOT IN"), g.literal(k), g.literal(k))
	case 3:
		return fmt.Sprintf("%s BETWEEN %s AND %s", left, g.literal(k), g.literal(k))
	case 4, 5:
		return left + pick(g, " = ", " = ", " <= ", " <> ") + g.column(columns, k)
	}
	return left + pick(g, " = ", " > ", " >= ", " < ", " <> ") + g.literal(k)
}

func (g *generator) condition(columns []value) string {
	switch roll := g.IntN(100); {
	case roll < 30 && g.depth > 0:
		return g.subqueryCondition(columns)
	case roll < 40:
		return "(" + g.comparison(columns) + " OR " + g.condition(columns) + ")"
	case roll < 44:
		return "NOT (" + g.comparison(columns) + pick(g, " AND ", " OR ") + g.comparison(columns) + ")"
	case roll < 46:
		return pick(g, "1 = 1", "1 = 0", "NULL = 1")
	case roll < 49:
		return fmt.Sprintf("(%s <> 0 AND 6 / %[1]s > 1)", g.column(columns, integer))
	}
	return g.comparison(columns)
}

func (g *generator) subqueryCondition(columns []value) string {
	first, second, not := pick(g, columns...), pick(g, columns...), pick(g, "", "", "NOT ")
	switch g.IntN(10) {
	case 0, 1, 2:
		return fmt.Sprintf("%sEXISTS (%s)", not, g.nested(pick(g, nil, columns, columns, columns), g.kinds()).sql)
	case 3, 4, 5:
		return fmt.Sprintf("%s %sIN (%s)", first.sql, not, g.nested(pick(g, nil, nil, columns), []kind{first.kind}).sql)
	case 6:
		return fmt.Sprintf("(%s, %s) %sIN (%s)", first.sql, second.sql, not, g.nested(nil, []kind{first.kind, second.kind}).sql)
	}
	return first.sql + pick(g, " = ", " < ", " >= ") + g.scalarSubquery(columns, first.kind)
}

func (g *generator) scalarSubquery(outer []value, k kind) string {
	g.depth--
	defer func() { g.depth++ }()
	from, aliases := g.from()
	where := g.comparison(from.columns)
	if g.percent(70) {
		where = g.link(outer, from.columns)
	}
	return fmt.Sprintf("(SELECT %s%s FROM %s WHERE %s)", g.hints(aliases), g.aggregate(from.columns, k), from.sql, where)
}
