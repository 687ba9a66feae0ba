package syntax

import "strings"

func selectAll(at Tag, from Node) Node {
	return &Project{Tag: at, Input: from, Items: []SelectItem{{Expr: &Star{Place: at.Place}}}}
}

// selectList reads a SELECT up to the end of its items.
func (p *parser) selectList() (text *SelectText, hints []Hint, distinct bool, items []SelectItem) {
	text = &SelectText{Keyword: p.spanOf(p.peek(0).start, p.peek(0).end)}
	p.expect("SELECT")
	p.parsed.Selects = append(p.parsed.Selects, text)
	for p.sees("/*+") {
		comment := p.hintComment()
		text.Hints, hints = append(text.Hints, comment), append(hints, comment.Hints...)
	}
	next := p.peek(1).key
	distinct = next != "," && next != "FROM" && p.acceptAny("DISTINCT", "ALL") == "DISTINCT"
	p.selectLists++
	items = list(p, p.selectItem)
	p.selectLists--
	return text, hints, distinct, items
}

// selectClause reads a SELECT, up to HAVING and WINDOW. from is set when FROM was written before it.
func (p *parser) selectClause(from Node) Node {
	at := p.tag()
	text, hints, distinct, items := p.selectList()
	text.From = p.selectInput(at, from)
	rows := p.selectRows(at, items, text.From)
	node := rows
	if distinct {
		node = &Distinct{Tag: at, Input: node}
	}
	if node = p.windows(at, node); hints != nil {
		node = &Hinted{Tag: at, Input: node, Hints: hints}
	}
	if p.sees("QUALIFY") {
		p.unsupported("QUALIFY")
	}
	p.coverBlock(text, items, rows, node)
	return node
}

func (p *parser) selectInput(at Tag, from Node) Node {
	switch {
	case from != nil:
	case p.accept("FROM"):
		from = p.from()
	default:
		from = &OneRow{Tag: at}
	}
	for p.sees("LATERAL", "VIEW") {
		from = p.lateralView(from)
	}
	return from
}

// selectRows reads WHERE, GROUP BY and HAVING, and puts the select list in its place among them.
func (p *parser) selectRows(at Tag, items []SelectItem, node Node) Node {
	if p.accept("WHERE") {
		node = &Filter{Tag: at, Input: node, Condition: p.expr()}
	}
	switch {
	case p.sees("GROUP"):
		node = &Aggregate{Tag: at, Input: node, Items: items, GroupBy: p.groupBy()}
	case !p.sees("HAVING"):
		return &Project{Tag: at, Input: node, Items: items}
	case p.dialect.havingIsWhere:
		p.take()
		return &Project{Tag: at, Input: &Filter{Tag: at, Input: node, Condition: p.expr()}, Items: items}
	default:
		node = &Aggregate{Tag: at, Input: node, Items: items}
	}
	if p.accept("HAVING") {
		node = &Having{Tag: at, Input: node, Condition: p.expr()}
	}
	return node
}

func (p *parser) hintComment() HintComment {
	first := p.take()
	hints := []Hint{p.hint()}
	for p.accept(",") || p.peek(0).isName() {
		hints = append(hints, p.hint())
	}
	p.expect("*/")
	return HintComment{Span: p.spanSince(first), Hints: hints}
}

func (p *parser) hint() Hint {
	first := p.peek(0)
	hint := Hint{Place: p.here(), Name: strings.ToUpper(p.plainIdent().Name)}
	if p.sees("(") {
		hint.Args = parenList(p, func() HintArg {
			start := p.peek(0)
			arg := p.expr()
			return HintArg{Span: p.spanSince(start), Expr: arg}
		})
	}
	hint.Span = p.spanSince(first)
	return hint
}

func (p *parser) selectItem() SelectItem {
	item := SelectItem{Expr: p.expr()}
	explicit := p.accept("AS")
	switch {
	case p.sees("("):
		item.Aliases = parenList(p, p.ident)
	case explicit || p.peek(0).isName() && (!p.startsClause() || p.seesKeywordAsAlias()) && !p.seesPivotColumns():
		item.Aliases = []Ident{p.ident()}
	}
	return item
}

// seesKeywordAsAlias reports whether a word that may start a clause is followed by what ends an item instead.
func (p *parser) seesKeywordAsAlias() bool {
	next := p.peek(1).key
	return !p.dialect.ReservedKeywords && (next == "," || next == "FROM" && p.peek(2).isName() && !p.seesAny("UNION", "EXCEPT", "INTERSECT", "MINUS"))
}

func (p *parser) groupBy() *GroupBy {
	group := &GroupBy{Place: p.here()}
	p.expect("GROUP", "BY")
	group.Elements = list(p, func() GroupElement {
		if p.seesGroupingSets() {
			return p.groupingSet()
		}
		return GroupElement{Exprs: []Expr{p.expr()}}
	})
	switch {
	case p.accept("WITH", "ROLLUP"):
		group.Elements = []GroupElement{{Kind: GroupRollup, Children: p.plainGroups(group)}}
	case p.accept("WITH", "CUBE"):
		group.Elements = []GroupElement{{Kind: GroupCube, Children: p.plainGroups(group)}}
	case p.sees("GROUPING", "SETS"):
		sets := p.groupingSet()
		for _, element := range p.plainGroups(group) {
			sets.Keys = append(sets.Keys, element.Exprs...)
		}
		group.Elements = []GroupElement{sets}
	}
	return group
}

// plainGroups returns the elements before a trailing WITH ROLLUP or the like.
func (p *parser) plainGroups(group *GroupBy) []GroupElement {
	for _, element := range group.Elements {
		if element.Kind != GroupList {
			p.failAt(group.At, "a trailing ROLLUP, CUBE or GROUPING SETS must follow plain expressions")
		}
	}
	return group.Elements
}

func (p *parser) seesGroupingSets() bool {
	return p.sees("ROLLUP", "(") || p.sees("CUBE", "(") || p.sees("GROUPING", "SETS")
}

func (p *parser) groupingSet() GroupElement {
	defer p.descend()()
	switch {
	case p.accept("GROUPING", "SETS"):
		return GroupElement{Kind: GroupSets, Children: parenList(p, p.groupingSet)}
	case p.seesGroupingSets():
		kind := GroupCube
		if p.take().key == "ROLLUP" {
			kind = GroupRollup
		}
		return GroupElement{Kind: kind, Children: parenList(p, func() GroupElement {
			return GroupElement{Exprs: p.rowValues()}
		})}
	case p.accept("(", ")"):
		return GroupElement{}
	}
	return GroupElement{Exprs: p.rowValues()}
}

// rowValues reads an expression, and opens it up if it is a row.
func (p *parser) rowValues() []Expr {
	value := p.expr()
	row, ok := value.(*Row)
	if !ok || row.Items == nil {
		return []Expr{value}
	}
	values := make([]Expr, len(row.Items))
	for i, item := range row.Items {
		values[i] = item.Expr
	}
	return values
}
