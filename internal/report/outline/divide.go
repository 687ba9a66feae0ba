package outline

import "slices"

// divider gives each token of a statement its clause.
type divider struct {
	*Script
	statement *Statement
	at        int
	// open has a frame for each block that is not yet closed, the innermost last.
	open []*frame
}

type frame struct {
	block  *block
	clause *Clause
	// depth counts the open parentheses of expressions.
	depth int
	// awaitsSource says that the next USING is that of a MERGE.
	awaitsSource bool
}

func (s *Script) divide(statement *Statement) {
	d := &divider{Script: s, statement: statement}
	d.enter(nil, other)
	for d.at = statement.first; d.at <= statement.last; d.at++ {
		d.step()
	}
}

func (d *divider) top() *frame { return d.open[len(d.open)-1] }

// key returns that of a token near the present one, or "" outside the statement.
func (d *divider) key(ahead int) string {
	if at := d.at + ahead; at >= d.statement.first && at <= d.statement.last {
		return d.tokens[at].key
	}
	return ""
}

func (d *divider) is(ahead int, keys ...string) bool { return slices.Contains(keys, d.key(ahead)) }

func (d *divider) enter(parent *Clause, first kind) {
	d.open = append(d.open, &frame{})
	d.startBlock(parent)
	d.start(first)
}

func (d *divider) startBlock(parent *Clause) {
	b := &block{parent: parent}
	if d.top().block = b; parent != nil {
		parent.nested = append(parent.nested, b)
		parent.block.hasJoin = parent.block.hasJoin || parent.makesJoin()
	}
}

func (d *divider) start(k kind) {
	f := d.top()
	f.clause = &Clause{Statement: d.statement, kind: k, block: f.block}
	f.block.clauses, f.block.hasJoin = append(f.block.clauses, f.clause), f.block.hasJoin || k == join
	if k == relation && f.block.relation == nil {
		f.block.relation = f.clause
	}
}

func (d *divider) take() {
	c := d.top().clause
	d.tokens[d.at].clause, c.tokens = c, append(c.tokens, d.at)
}

func (d *divider) step() {
	f := d.top()
	inFrom := f.depth == 0 && (f.clause.kind == relation || f.clause.kind == join)
	switch key := d.key(0); {
	case f.clause.kind == hint:
		if d.take(); key == "*/" {
			d.start(item)
		}
	case key == "(":
		d.take()
		switch {
		case d.is(1, "SELECT", "WITH", "FROM", "TABLE"):
			d.enter(f.clause, other)
		case inFrom && d.is(-1, "FROM", "JOIN", ",", "("):
			d.enter(f.clause, relation)
		default:
			f.depth++
		}
	case key == ")":
		if f.depth > 0 {
			f.depth--
		} else if len(d.open) > 1 {
			d.open = d.open[:len(d.open)-1]
		}
		d.take()
	case key == "," && inFrom:
		// The join is the table's, whichever line the comma is on.
		d.start(other)
		d.take()
		d.start(join)
	case key == "," && f.depth == 0 && f.clause.kind == item:
		d.take()
		d.start(item)
	default:
		if d.key(-1) != "." && d.key(1) != "." {
			d.startAtKeyword(f)
		}
		d.take()
	}
}

func (d *divider) startAtKeyword(f *frame) {
	switch key := d.key(0); {
	case f.clause.kind == term && d.is(0, "AND", "OR"):
		d.start(term)
	case f.depth > 0:
	case key == "/*+":
		d.start(hint)
	case key == "SELECT":
		if slices.ContainsFunc(f.block.clauses, func(c *Clause) bool { return c.kind == item }) {
			d.startSibling(f.block)
		}
		d.start(item)
	case key == "FROM" && (d.key(-1) != "DISTINCT" || !d.is(-2, "IS", "NOT")):
		d.start(relation)
	case key == "MERGE" && d.is(1, "INTO", "WITH"):
		f.awaitsSource = true
		d.start(relation)
	case key == "USING" && f.awaitsSource:
		f.awaitsSource = false
		d.start(join)
	case d.startsJoin():
		d.start(join)
	case d.is(0, "WHERE", "HAVING", "QUALIFY"):
		d.start(term)
	case d.is(0, "INTERSECT", "EXCEPT", "MINUS") && d.key(-1) != "*":
		d.start(setOperation)
	case d.is(0, "UNION", "LIMIT", "INSERT", "PIVOT", "UNPIVOT", "|>"), key == "WINDOW" && d.key(2) == "AS", key == "LATERAL" && d.key(1) == "VIEW",
		d.is(0, "GROUP", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE") && d.key(1) == "BY",
		key == "WHEN" && (d.key(1) == "MATCHED" || d.key(1) == "NOT" && d.key(2) == "MATCHED"):
		d.start(other)
	}
}

// startSibling gives a later SELECT of a UNION a block of its own. The branches of a FROM ... INSERT share their relation.
func (d *divider) startSibling(earlier *block) {
	sharesRelation := len(d.top().clause.tokens) > 0 && d.tokens[d.top().clause.tokens[0]].key == "INSERT"
	if d.startBlock(earlier.parent); sharesRelation {
		d.top().block.relation = earlier.relation
	}
}

var joinWords = []string{"NATURAL", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "OUTER", "SEMI", "ANTI"}

// startsJoin reports whether the token is the first of words such as LEFT OUTER JOIN.
func (d *divider) startsJoin() bool {
	const mostWords = 3
	ahead := 0
	for ahead < mostWords && d.is(ahead, joinWords...) {
		ahead++
	}
	return d.key(ahead) == "JOIN" && (!d.is(-1, joinWords...) || d.key(-2) == ".")
}
