package syntax

import "github.com/tenon-sql/tenon/internal/base/diag"

func (p *parser) from() Node {
	p.accept("LATERAL") // nothing lies to the left of the first relation
	from := p.relation(p.relationPrimary())
	for p.sees(",") {
		from = p.commaJoin(from)
	}
	for p.sees("LATERAL", "VIEW") {
		from = p.lateralView(from)
	}
	if p.seesPivot() {
		return p.pivot(from)
	}
	return from
}

// commaJoin reads ", b JOIN c". As in Spark, the comma binds as tightly as
// JOIN, so that is (a, b) JOIN c and its condition may name a. The standard has a, (b JOIN c).
func (p *parser) commaJoin(left Node) Node {
	p.take()
	join := p.newJoin(left) // at the table, as the comma may end the line before
	if p.joined(join); p.dialect.JoinBeforeComma {
		join.Right = p.relation(join.Right)
	}
	p.coverFrom(join, left)
	return p.relation(join)
}

func (p *parser) newJoin(left Node) *Join {
	if p.joins++; p.joins > MaxJoins {
		p.fail("the statement has more than %d joins", MaxJoins)
	}
	return &Join{Tag: p.tag(), Left: left}
}

// relation reads the joins and pivots that follow left.
func (p *parser) relation(left Node) Node {
	for {
		switch {
		case p.seesPivot():
			left = p.pivot(left)
		case p.startsJoin() && !p.seesAny("ON", "USING"):
			left = p.join(left)
		default:
			return left
		}
	}
}

func (p *parser) join(left Node) *Join {
	join := p.newJoin(left)
	join.Natural = p.accept("NATURAL")
	join.Kind = p.joinKind()
	p.expect("JOIN")
	p.joined(join)
	switch {
	case join.Natural:
	case p.accept("ON"):
		join.On = p.expr()
	case p.accept("USING"):
		join.Using = parenList(p, p.ident)
	}
	p.coverFrom(join, left)
	return join
}

func (p *parser) joinKind() JoinKind {
	switch {
	case p.accept("CROSS"):
		return CrossJoin
	case p.accept("SEMI"), p.accept("LEFT", "SEMI"):
		return SemiJoin
	case p.accept("ANTI"), p.accept("LEFT", "ANTI"):
		return AntiJoin
	case p.accept("LEFT", "OUTER"), p.accept("LEFT"):
		return LeftJoin
	case p.accept("RIGHT", "OUTER"), p.accept("RIGHT"):
		return RightJoin
	case p.accept("FULL", "OUTER"), p.accept("FULL"):
		return FullJoin
	}
	p.accept("INNER")
	return InnerJoin
}

// joined reads the right side of a join, with the LATERAL before it.
// A join that cannot be lateral at all is left for the binder to refuse.
func (p *parser) joined(join *Join) {
	join.Lateral = p.accept("LATERAL")
	subquery := p.seesSubquery()
	join.Right = p.relationPrimary()
	if join.Lateral && !join.Natural && join.Kind <= LeftJoin && !p.sees("USING") && !canBeLateral(join.Right, subquery) {
		p.raise(join.Right.Pos(), diag.LateralWithoutSubquery.With(), "LATERAL needs a subquery or a table function")
	}
}

func canBeLateral(right Node, subquery bool) bool {
	switch right := right.(type) {
	case *Alias:
		return subquery || canBeLateral(right.Input, false)
	case *TableFunction:
		return true
	}
	return false
}

func (p *parser) relationPrimary() Node {
	first := p.peek(0)
	node := p.uncoveredRelation()
	p.cover(node, first)
	return node
}

func (p *parser) uncoveredRelation() Node {
	defer p.descend()()
	start := p.tag()
	switch {
	case p.seesSubquery():
		query, sampled := p.subquery(), p.tableSample()
		return sampled(p.alias(start, query.Root))
	case p.accept("("):
		p.accept("LATERAL")
		nested := p.relation(p.relationPrimary())
		p.expect(")")
		return p.aliased(start, p.tableSample()(nested))
	case p.sees("VALUES") && p.queryAt(p.at):
		return p.values()
	case !p.peek(0).isName() || p.seesAny("SELECT", "WHERE"):
		p.unexpected("a table or a subquery")
	case p.seesCall():
		return p.aliased(start, &TableFunction{Tag: start, Call: p.plainCall()})
	}
	use, first := len(p.parsed.Tables), p.peek(0)
	table := tableCalled(p.tableName())
	table.AsOf = p.asOf()
	p.parsed.Tables[use].AsOf = table.AsOf
	sampled := p.tableSample()
	end := p.spanSince(first).End
	named := p.aliased(start, table)
	if named == Node(table) {
		p.parsed.Tables[use].AliasAt = end
	}
	return sampled(named)
}

func tableCalled(name *Name) *Table { return &Table{Tag: Tag{Place: name.Place}, Name: name} }

func (p *parser) tableName() *Name {
	first, name := p.peek(0), p.name()
	p.parsed.Tables = append(p.parsed.Tables, TableUse{Name: name, Span: p.spanSince(first), Definitions: p.definitions})
	return name
}

func (p *parser) values() Node {
	values := &Values{Tag: p.tag()}
	p.expect("VALUES")
	values.Rows = [][]Expr{p.rowValues()}
	for p.sees(",") && !p.seesRelationAfterComma() {
		p.take()
		values.Rows = append(values.Rows, p.rowValues())
	}
	alias := p.alias(values.Tag, values)
	if values.Columns, alias.Columns = alias.Columns, nil; alias.Name.Name == "" {
		return values
	}
	return alias
}

func (p *parser) seesRelationAfterComma() bool {
	return p.peek(1).key == "LATERAL" || p.peek(1).key == "VALUES"
}

// aliased puts input under the alias that comes next, if one does.
func (p *parser) aliased(at Tag, input Node) Node {
	if alias := p.alias(at, input); alias.Name.Name != "" || alias.Columns != nil {
		return alias
	}
	return input
}

// alias reads [AS] name [(columns)]. The result has no name if none comes next.
func (p *parser) alias(at Tag, input Node) *Alias {
	alias := &Alias{Tag: at, Input: input}
	p.refuseTableClauses()
	// Spark does not reserve AS, so in AS (columns) it is the name.
	if !p.sees("AS", "(") && !p.accept("AS") && (!p.peek(0).isName() || p.startsClause() || p.endsAlias() || p.seesPivot()) {
		return alias
	}
	if p.endsAlias() {
		p.unexpected("an alias")
	}
	alias.Name = p.ident()
	if p.sees("(") {
		alias.Columns = parenList(p, p.ident)
	}
	return alias
}

func (p *parser) refuseTableClauses() {
	switch {
	case p.sees("TABLESAMPLE", "("):
		p.raise(p.here().At, syntaxErrorAt("TABLESAMPLE"), "TABLESAMPLE goes before the alias of a table or a subquery: put VALUES or a table function in parentheses")
	case p.seesAsOf():
		p.fail("time travel (AS OF) cannot go here: it follows a table's name in a FROM")
	case p.sees("WITH", "("):
		p.unsupported("WITH (options) after a table")
	}
}

func (p *parser) lateralView(input Node) *LateralView {
	p.lengthen()
	view := &LateralView{Tag: p.tag(), Input: input}
	p.expect("LATERAL", "VIEW")
	view.Outer = p.accept("OUTER")
	view.Call = p.plainCall()
	if !p.sees("AS") {
		view.Name = p.ident().Name
	}
	if p.accept("AS") || p.peek(0).isName() && !p.startsClause() && !p.seesPivot() {
		view.Columns = list(p, p.ident)
	}
	p.coverFrom(view, input)
	return view
}
