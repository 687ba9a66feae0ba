package tenon_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// change is a statement on a table of deltaRow, in a form that both Tenon and testdata/peers/delta_changes.py can carry out.
type change struct {
	Kind, Path, Condition string
	Rows                  []deltaRow
	Set                   map[string]string
	Clauses               []mergeClause
	PartitionBy           []string
}

const deltaColumns = "id BIGINT, p STRING, v BIGINT, s STRING"

type deltaRow struct {
	ID *int    `json:"id"`
	P  *string `json:"p"`
	V  *int    `json:"v"`
	S  *string `json:"s"`
}

// mergeClause has no Set for a star.
type mergeClause struct {
	Kind, Condition, Verb string
	Set                   map[string]string
}

// changeMaker calls the target of a MERGE o, and its source n.
type changeMaker struct{ *rand.Rand }

func oneOf[T any](m changeMaker, choices ...T) T { return choices[m.IntN(len(choices))] }

func orNull[T any](m changeMaker, value T) *T { return oneOf(m, &value, &value, &value, &value, nil) }

// rows have distinct IDs, so that no two change one row. No p needs an escape: a MERGE of delta-rs 1.5 would keep the old file of such a partition.
func (m changeMaker) rows() (rows []deltaRow) {
	for _, id := range m.Perm(30)[:1+m.IntN(14)] {
		rows = append(rows, deltaRow{orNull(m, id), orNull(m, oneOf(m, "a", "b", "c")), orNull(m, m.IntN(10)), orNull(m, oneOf(m, "x", "y", "é"))})
	}
	return rows
}

// condition is about the tables with some prefixes, such as "o.".
func (m changeMaker) condition(prefixes ...string) string {
	test := func() string {
		return oneOf(m, prefixes...) + oneOf(m, fmt.Sprint("id < ", m.IntN(20)), fmt.Sprint("v >= ", m.IntN(10)), "id % 3 = 0", "v IS NULL", "p = 'a'", "p IS NULL", "p <> 'b'", "s IN ('x', 'é')")
	}
	return oneOf(m, test(), test()+" AND "+test(), "("+test()+" OR "+test()+")", "NOT ("+test()+")")
}

func (m changeMaker) set(prefixes ...string) map[string]string {
	from := func(column string) string { return oneOf(m, prefixes...) + column }
	all := map[string]string{"id": from("id") + " + 1", "p": oneOf(m, from("p"), "'b'"), "v": "(" + from("v") + " + " + from("id") + ") % 10", "s": oneOf(m, from("p"), from("s"))}
	for range 1 + m.IntN(3) {
		delete(all, oneOf(m, "id", "p", "v", "s"))
	}
	return all
}

func (m changeMaker) clauses() (clauses []mergeClause) {
	add := func(kind string, verbs []string, starred bool, prefixes ...string) {
		for left := m.IntN(3); left > 0; left-- {
			clause := mergeClause{Kind: kind, Verb: oneOf(m, verbs...)}
			if left > 1 || !starred || m.IntN(2) == 0 {
				clause.Condition = m.condition(prefixes...)
			}
			if clause.Verb != "DELETE" && (!starred || m.IntN(2) == 0) {
				clause.Set = m.set(prefixes...)
			}
			clauses = append(clauses, clause)
		}
	}
	for clauses == nil {
		add("MATCHED", []string{"UPDATE", "UPDATE", "DELETE"}, true, "o.", "n.")
		add("NOT MATCHED", []string{"INSERT"}, true, "n.")
		add("NOT MATCHED BY SOURCE", []string{"UPDATE", "DELETE"}, false, "o.")
	}
	return clauses
}

func (m changeMaker) change() change {
	switch kind := oneOf(m, "insert", "insert", "insert", "overwrite", "replace", "replace", "delete", "delete", "update", "update", "merge", "merge", "merge", "merge", "merge"); kind {
	case "replace":
		c := change{Kind: kind, Condition: oneOf(m, "p = 'a'", "v >= 5", "p = 'a' AND v >= 5"), Rows: m.rows()}
		for i := range c.Rows {
			c.Rows[i].P, c.Rows[i].V = new("a"), new(5+m.IntN(5))
		}
		return c
	case "delete":
		return change{Kind: kind, Condition: m.condition("")}
	case "update":
		return change{Kind: kind, Condition: m.condition(""), Set: m.set("")} // without a condition, delta-rs 1.5 updates only some files
	case "merge":
		return change{Kind: kind, Condition: "o.id = n.id" + oneOf(m, "", "", " AND "+m.condition("o.", "n.")), Rows: m.rows(), Clauses: m.clauses()}
	default:
		return change{Kind: kind, Rows: m.rows()}
	}
}

func (c change) sql() string {
	table := "delta.`" + c.Path + "`"
	switch c.Kind {
	case "create":
		return "CREATE TABLE " + table + " (" + deltaColumns + ") USING delta" + after(" PARTITIONED BY (", strings.Join(c.PartitionBy, ", "), ")")
	case "insert":
		return "INSERT INTO " + table + " " + c.query()
	case "overwrite":
		return "INSERT OVERWRITE " + table + " " + c.query()
	case "replace":
		return "INSERT INTO " + table + " REPLACE WHERE " + c.Condition + " " + c.query()
	case "delete":
		return "DELETE FROM " + table + " WHERE " + c.Condition
	case "update":
		return "UPDATE " + table + " SET " + assignments(c.Set) + " WHERE " + c.Condition
	case "merge":
		text := "MERGE INTO " + table + " o USING (" + c.query() + ") n ON " + c.Condition
		for _, clause := range c.Clauses {
			text += "\nWHEN " + clause.Kind + after(" AND ", clause.Condition, "") + " THEN " + clause.action()
		}
		return text
	}
	return "SELECT * FROM " + table
}

func (c change) query() string {
	rows := make([]string, len(c.Rows))
	for i, r := range c.Rows {
		rows[i] = fmt.Sprintf("(bigint(%s), string(%s), bigint(%s), string(%s))", literal("%d", r.ID), literal("'%s'", r.P), literal("%d", r.V), literal("'%s'", r.S))
	}
	return "SELECT * FROM VALUES " + strings.Join(rows, ", ") + " AS given(id, p, v, s)"
}

func (c mergeClause) action() string {
	switch columns := slices.Sorted(maps.Keys(c.Set)); {
	case c.Verb == "DELETE":
		return c.Verb
	case c.Verb == "UPDATE":
		return "UPDATE SET " + cmp.Or(assignments(c.Set), "*")
	case c.Set != nil:
		values := make([]string, len(columns))
		for i, column := range columns {
			values[i] = c.Set[column]
		}
		return "INSERT (" + strings.Join(columns, ", ") + ") VALUES (" + strings.Join(values, ", ") + ")"
	}
	return "INSERT *"
}

func assignments(set map[string]string) string {
	var list []string
	for _, column := range slices.Sorted(maps.Keys(set)) {
		list = append(list, column+" = "+set[column])
	}
	return strings.Join(list, ", ")
}

// after wraps a text, unless it is empty.
func after(opening, text, closing string) string {
	if text == "" {
		return ""
	}
	return opening + text + closing
}

func literal[T int | string](format string, value *T) string {
	if value == nil {
		return "NULL"
	}
	return fmt.Sprintf(format, *value)
}
