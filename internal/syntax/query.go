package syntax

import "strings"

// queryAt reports whether a query starts at the token index. After "((" only
// what follows the inner ")" tells a query from an expression or a join.
func (p *parser) queryAt(index int) bool {
	for limit := index + MaxNesting; p.token(index).key == "(" && index < limit; index++ {
		closer, closed := p.closer[index]
		if !closed {
			continue
		}
		switch after := p.token(closer + 1); after.key {
		case ")", "UNION", "EXCEPT", "INTERSECT", "MINUS", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET":
		default:
			if after.kind != tokenEnd {
				return false
			}
		}
	}
	switch next := p.token(index + 1); p.token(index).key {
	case "SELECT":
		return true
	case "WITH", "TABLE":
		return next.isName()
	case "VALUES", "FROM":
		return next.key != ")" && next.key != "," && next.key != "."
	}
	return false
}

func (p *parser) seesSubquery() bool { return p.sees("(") && p.queryAt(p.at+1) }

func (p *parser) subquery() *Query {
	p.expect("(")
	start := p.peek(0).start
	query := p.query()
	query.Text = p.text[start:p.peek(0).start]
	p.expect(")")
	return query
}

func (p *parser) query() *Query {
	defer p.descend()()
	return p.queryAfter(p.here(), p.with())
}

func (p *parser) queryAfter(start Place, with []*CTE) *Query {
	query := &Query{Place: start, With: with, Body: p.unions()}
	p.ordering(query)
	if p.sees("WINDOW") {
		if sel, ok := query.Body.(*Select); ok {
			sel.Windows = append(sel.Windows, p.namedWindows()...)
		}
	}
	if query.LimitAll = p.accept("LIMIT", "ALL"); !query.LimitAll && p.accept("LIMIT") {
		query.Limit = p.expr()
	}
	if p.accept("OFFSET") {
		query.Offset = p.expr()
	}
	if p.sees("|>") {
		p.unsupported("the pipe operator |>")
	}
	return query
}

func (p *parser) with() []*CTE {
	if !p.accept("WITH") {
		return nil
	}
	recursive := p.peek(1).isName() && p.peek(1).key != "AS" && p.accept("RECURSIVE")
	return list(p, func() *CTE {
		cte := &CTE{Name: p.ident(), Recursive: recursive}
		if p.sees("(") && !p.seesSubquery() {
			cte.Columns = parenList(p, p.ident)
		}
		if p.accept("MAX", "RECURSION", "LEVEL") {
			cte.MaxLevels = p.count()
		}
		p.accept("AS")
		cte.Query = p.subquery()
		return cte
	})
}

func (p *parser) ordering(query *Query) {
	if p.accept("ORDER", "BY") {
		query.OrderBy = list(p, p.sortItem)
		return
	}
	if p.accept("CLUSTER", "BY") {
		query.DistributeBy = list(p, p.expr)
		for _, key := range query.DistributeBy {
			query.OrderBy = append(query.OrderBy, SortItem{Expr: key, NullsFirst: true})
		}
		return
	}
	if p.accept("DISTRIBUTE", "BY") {
		query.DistributeBy = list(p, p.expr)
	}
	if p.accept("SORT", "BY") {
		query.OrderBy = list(p, p.sortItem)
	}
}

func (p *parser) sortItem() SortItem {
	item := SortItem{Expr: p.expr(), Descending: p.acceptAny("ASC", "DESC") == "DESC"}
	item.NullsFirst = !item.Descending
	if p.accept("NULLS") {
		item.NullsFirst = p.expectAny("FIRST", "LAST") == "FIRST"
	}
	return item
}

// unions reads UNION and EXCEPT, which bind less tightly than INTERSECT.
func (p *parser) unions() Body {
	return p.setOps(func() Body { return p.setOps(p.queryPrimary, "INTERSECT") }, "UNION", "EXCEPT", "MINUS")
}

func (p *parser) setOps(operand func() Body, keys ...string) Body {
	left := operand()
	for p.seesAny(keys...) {
		p.lengthen()
		op := &SetOp{Place: p.here(), Kind: SetOpKind(p.take().key), Left: left}
		if op.Kind == "MINUS" {
			op.Kind = Except
		}
		op.All = p.acceptAny("ALL", "DISTINCT") == "ALL"
		op.Right = operand()
		left = op
	}
	return left
}

func (p *parser) queryPrimary() Body {
	start := p.here()
	switch {
	case p.sees("("):
		return p.subquery()
	case p.sees("VALUES"):
		return p.values()
	case p.accept("TABLE"):
		name := p.tableName()
		return selectAll(start, &Table{Place: name.Place, Name: name})
	case p.accept("FROM"):
		from := p.from()
		if p.sees("SELECT") {
			return p.selectClause(from)
		}
		return selectAll(start, from)
	}
	return p.selectClause(nil)
}

func selectAll(at Place, from Relation) *Select {
	return &Select{Place: at, Items: []SelectItem{{Expr: &Star{Place: at}}}, From: from}
}

// selectClause reads a SELECT. from is set when FROM was written before it.
func (p *parser) selectClause(from Relation) *Select {
	sel := &Select{Place: p.here(), Keyword: p.spanOf(p.peek(0).start, p.peek(0).end), From: from}
	p.expect("SELECT")
	p.parsed.Selects = append(p.parsed.Selects, sel)
	for p.sees("/*+") {
		sel.Hints = append(sel.Hints, p.hintComment())
	}
	if next := p.peek(1).key; next != "," && next != "FROM" {
		sel.Distinct = p.acceptAny("DISTINCT", "ALL") == "DISTINCT"
	}
	p.selectLists++
	sel.Items = list(p, p.selectItem)
	p.selectLists--
	if from == nil && p.accept("FROM") {
		sel.From = p.from()
	}
	for p.sees("LATERAL", "VIEW") {
		sel.From = p.lateralView(sel.From)
	}
	if p.accept("WHERE") {
		sel.Where = p.expr()
	}
	if p.sees("GROUP") {
		sel.GroupBy = p.groupBy()
	}
	if p.accept("HAVING") {
		sel.Having = p.expr()
	}
	sel.Windows = p.namedWindows()
	if p.sees("QUALIFY") {
		p.unsupported("QUALIFY")
	}
	return sel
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
	hint := Hint{Place: p.here(), Name: strings.ToUpper(p.ident().Name)}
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
	case explicit || p.peek(0).isName() && !p.startsClause() && !p.seesPivotColumns():
		item.Aliases = []Ident{p.ident()}
	}
	return item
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
