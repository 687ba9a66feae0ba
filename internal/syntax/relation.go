package syntax

func (p *parser) from() Relation {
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
func (p *parser) commaJoin(left Relation) Relation {
	join := p.newJoin(left)
	p.take()
	join.Lateral = p.accept("LATERAL")
	if join.Right = p.relationPrimary(); p.dialect.JoinBeforeComma {
		join.Right = p.relation(join.Right)
	}
	return p.relation(join)
}

func (p *parser) newJoin(left Relation) *Join {
	if p.joins++; p.joins > MaxJoins {
		p.fail("the statement has more than %d joins", MaxJoins)
	}
	return &Join{Place: p.here(), Left: left}
}

// relation reads the joins and pivots that follow left.
func (p *parser) relation(left Relation) Relation {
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

func (p *parser) join(left Relation) *Join {
	join := p.newJoin(left)
	join.Natural = p.accept("NATURAL")
	join.Kind = p.joinKind()
	p.expect("JOIN")
	join.Lateral = p.accept("LATERAL")
	join.Right = p.relationPrimary()
	switch {
	case join.Natural:
	case p.accept("ON"):
		join.On = p.expr()
	case p.accept("USING"):
		join.Using = parenList(p, p.ident)
	}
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

func (p *parser) relationPrimary() Relation {
	defer p.descend()()
	start := p.here()
	switch {
	case p.seesSubquery():
		derived := &Derived{Place: start, Query: p.subquery()}
		return p.sampled(derived, &derived.Alias)
	case p.accept("("):
		p.accept("LATERAL")
		nested := &Nested{Place: start, Relation: p.relation(p.relationPrimary())}
		p.expect(")")
		whole := p.sampled(nested.Relation, &nested.Alias)
		if nested.Alias.Name == "" {
			return whole
		}
		nested.Relation = whole
		return nested
	case p.sees("VALUES") && p.queryAt(p.at):
		return p.values()
	case !p.peek(0).isName() || p.seesAny("SELECT", "WHERE"):
		p.unexpected("a table or a subquery")
	case p.peek(1).key == "(" && !p.sees("IDENTIFIER"):
		return &TableFunction{Place: start, Call: p.plainCall(), Alias: p.alias()}
	}
	table := &Table{Place: start, Name: p.tableName()}
	return p.sampled(table, &table.Alias)
}

func (p *parser) tableName() *Name {
	first, name := p.peek(0), p.name()
	p.parsed.Tables = append(p.parsed.Tables, TableUse{Name: name, Span: p.spanSince(first)})
	return name
}

func (p *parser) values() *Values {
	values := &Values{Place: p.here()}
	p.expect("VALUES")
	values.Rows = [][]Expr{p.rowValues()}
	for p.sees(",") && !p.seesRelationAfterComma() {
		p.take()
		values.Rows = append(values.Rows, p.rowValues())
	}
	values.Alias = p.alias()
	return values
}

func (p *parser) seesRelationAfterComma() bool {
	return p.peek(1).key == "LATERAL" || p.peek(1).key == "VALUES"
}

func (p *parser) alias() Alias {
	p.refuseTableClauses()
	if !p.accept("AS") && (!p.peek(0).isName() || p.startsClause() || p.endsAlias() || p.seesPivot()) {
		return Alias{}
	}
	if p.endsAlias() {
		p.unexpected("an alias")
	}
	alias := Alias{Ident: p.ident()}
	if p.sees("(") {
		alias.Columns = parenList(p, p.ident)
	}
	return alias
}

func (p *parser) refuseTableClauses() {
	switch {
	case p.sees("TABLESAMPLE", "("):
		p.unsupported("TABLESAMPLE on VALUES or a table function")
	case p.sees("VERSION", "AS", "OF"), p.sees("TIMESTAMP", "AS", "OF"), p.sees("FOR", "VERSION"),
		p.sees("FOR", "TIMESTAMP"), p.sees("FOR", "SYSTEM_TIME"), p.sees("FOR", "SYSTEM_VERSION"):
		p.unsupported("time travel (AS OF)")
	case p.sees("WITH", "("):
		p.unsupported("WITH (options) after a table")
	}
}

func (p *parser) lateralView(input Relation) *LateralView {
	p.lengthen()
	view := &LateralView{Place: p.here(), Input: input}
	p.expect("LATERAL", "VIEW")
	view.Outer = p.accept("OUTER")
	view.Call = p.plainCall()
	if !p.sees("AS") {
		view.Alias.Ident = p.ident()
	}
	if p.accept("AS") || p.peek(0).isName() && !p.startsClause() && !p.seesPivot() {
		view.Alias.Columns = list(p, p.ident)
	}
	return view
}
