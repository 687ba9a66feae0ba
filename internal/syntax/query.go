package syntax

import "slices"

// queryAt reports whether a query starts at the token index. After "((" only
// what follows the inner ")" tells a query from an expression or a join.
func (p *parser) queryAt(index int) bool {
	for limit := index + MaxNesting; p.token(index).key == "(" && index < limit; index++ {
		closer, closed := p.closer[index]
		if !closed {
			continue
		}
		switch after := p.token(closer + 1); after.key {
		case ")", "UNION", "EXCEPT", "INTERSECT", "MINUS", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET", "|>":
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
	outer := p.definitions
	query := p.queryAfter(p.here(), p.with())
	if len(p.definitions) > len(outer) { // uses in the query share the longer list
		p.definitions = slices.Clip(outer)
	}
	return query
}

func (p *parser) queryAfter(start Place, with []*CTE) *Query {
	at := Tag{Place: start}
	unordered := p.pipeline()
	root := p.limits(at, p.windows(at, p.ordering(at, unordered)))
	p.extendBlock(unordered)
	if p.sees("|>") {
		p.raise(p.here().At, p.syntaxError(), "syntax error: |> cannot follow a query's own ORDER BY or LIMIT; put |> before that clause too")
	}
	return &Query{Place: start, Root: under(with, at, root)}
}

func under(with []*CTE, at Tag, input Node) Node {
	if with == nil {
		return input
	}
	return &With{Tag: at, Definitions: with, Input: input}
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
			if cte.MaxLevels = p.count(); !recursive {
				p.failAt(cte.Name.At, "MAX RECURSION LEVEL needs WITH RECURSIVE")
			}
		}
		p.accept("AS")
		if recursive {
			p.definitions = append(p.definitions, cte.Name.Name)
		}
		if cte.Query = p.subquery(); !recursive {
			p.definitions = append(p.definitions, cte.Name.Name)
		}
		return cte
	})
}

func (p *parser) ordering(at Tag, node Node) Node {
	if p.accept("ORDER", "BY") {
		return &Sort{Tag: at, Input: node, Keys: list(p, p.sortItem), Global: true}
	}
	if p.accept("CLUSTER", "BY") {
		keys := list(p, p.expr)
		sort := &Sort{Tag: at, Input: &Repartition{Tag: at, Input: node, Keys: keys}}
		for _, key := range keys {
			sort.Keys = append(sort.Keys, SortItem{Expr: key, NullsFirst: true})
		}
		return sort
	}
	if p.accept("DISTRIBUTE", "BY") {
		node = &Repartition{Tag: at, Input: node, Keys: list(p, p.expr)}
	}
	if p.accept("SORT", "BY") {
		node = &Sort{Tag: at, Input: node, Keys: list(p, p.sortItem)}
	}
	return node
}

func (p *parser) windows(at Tag, node Node) Node {
	if windows := p.namedWindows(); windows != nil {
		return &WithWindows{Tag: at, Input: node, Windows: windows}
	}
	return node
}

// limits reads LIMIT and OFFSET, which applies first.
func (p *parser) limits(at Tag, node Node) Node {
	var count Expr
	limited := p.accept("LIMIT")
	if limited && !p.accept("ALL") {
		count = p.expr()
	}
	if p.accept("OFFSET") {
		skipped := p.expr()
		node = &Offset{Tag: Tag{Place: Place{skipped.Pos()}}, Input: node, Count: skipped}
	}
	if limited {
		node = &Limit{Tag: at, Input: node, Count: count}
	}
	return node
}

func (p *parser) sortItem() SortItem {
	item := SortItem{Expr: p.expr(), Descending: p.acceptAny("ASC", "DESC") == "DESC"}
	item.NullsFirst = !item.Descending
	if p.accept("NULLS") {
		item.NullsFirst = p.expectAny("FIRST", "LAST") == "FIRST"
	}
	return item
}

// unions reads the set operations that follow a first operand. UNION and EXCEPT bind less tightly than INTERSECT.
func (p *parser) unions(first Node) Node {
	if p.dialect.flatSetOps {
		return p.setOps(first, p.queryPrimary, "UNION", "EXCEPT", "MINUS", "INTERSECT")
	}
	intersections := func(left Node) Node { return p.setOps(left, p.queryPrimary, "INTERSECT") }
	return p.setOps(intersections(first), func() Node { return intersections(p.queryPrimary()) }, "UNION", "EXCEPT", "MINUS")
}

func (p *parser) setOps(left Node, operand func() Node, keys ...string) Node {
	for p.seesAny(keys...) {
		p.lengthen()
		left = p.setOp(left, operand)
	}
	return left
}

func (p *parser) setOp(left Node, operand func() Node) Node {
	op := &SetOp{Tag: p.tag(), Kind: SetOpKind(p.take().key), Left: left}
	if op.Kind == "MINUS" {
		op.Kind = Except
	}
	op.All = p.acceptAny("ALL", "DISTINCT") == "ALL"
	op.Right = operand()
	return op
}

// selectsFrom reads the SELECTs that follow one FROM, whose rows are united.
func (p *parser) selectsFrom(from Node) Node {
	rows := p.selectClause(from)
	for p.sees("SELECT") {
		p.lengthen()
		rows = &SetOp{Tag: p.tag(), Kind: Union, All: true, Left: rows, Right: p.selectClause(from)}
	}
	return rows
}

func (p *parser) queryPrimary() Node {
	start := p.tag()
	switch {
	case p.sees("("):
		return p.subquery().Root
	case p.sees("VALUES"):
		return p.values()
	case p.accept("TABLE"):
		return selectAll(start, tableCalled(p.tableName()))
	case p.accept("FROM"):
		from := p.from()
		if p.sees("SELECT") {
			return p.selectsFrom(from)
		}
		return selectAll(start, from)
	}
	return p.selectClause(nil)
}
