package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// pipeline reads a query up to its ORDER BY. A |> takes all that is on its left, and a set operation may follow its operator.
func (p *parser) pipeline() Node {
	start, startsAtTables, firstTable := p.here(), p.seesAny("FROM", "TABLE"), len(p.parsed.Tables)
	node := p.unions(p.queryPrimary())
	if !p.sees("|>") {
		return node
	}
	if p.dialect.NoPipes {
		p.fail("the pipe operator |> needs spark.sql.operatorPipeSyntaxEnabled")
	}
	if all, ok := node.(*Project); ok && startsAtTables && all.Place == start {
		node = all.Input // no select list is written
	}
	for p.accept("|>") {
		p.lengthen()
		node = p.unions(p.pipeOperator(node))
	}
	p.offerHintsAround(node, p.parsed.Tables[firstTable:])
	return node
}

func (p *parser) pipeOperator(left Node) Node {
	at := p.tag()
	input := &Piped{Tag: at, Input: left}
	switch {
	case p.sees("SELECT"):
		return p.pipeSelect(input)
	case p.accept("EXTEND"):
		return extended(at, "EXTEND", input, list(p, p.pipeItem)...)
	case p.accept("SET"):
		return p.pipeSet(at, left)
	case p.accept("DROP"):
		dropped := list(p, func() *Name { return nameOf(p.ident()) })
		return &Project{Tag: at, Input: input, Items: []SelectItem{{Expr: &Star{Place: at.Place, Except: dropped}}}}
	case p.accept("AS"):
		return &Alias{Tag: at, Input: input, Name: p.ident()}
	case p.accept("WHERE"):
		input.Uncorrelated = true
		filter := &Filter{Tag: at, Input: input, Condition: p.expr()}
		if p.sees("WINDOW") {
			p.raise(p.here().At, diag.WindowClauseInPipeWhere.With(), "|> WHERE takes no WINDOW clause")
		}
		return filter
	case p.accept("AGGREGATE"):
		return p.pipeAggregate(at, input)
	case p.seesPivot():
		return p.pivot(input)
	case p.sees("TABLESAMPLE", "("):
		return p.tableSample()(input)
	case p.startsJoin() && !p.seesAny("ON", "USING"):
		return p.join(input)
	case p.seesAny("UNION", "EXCEPT", "MINUS", "INTERSECT"):
		return p.setOp(left, p.queryPrimary)
	case p.seesAny("ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "WINDOW", "LIMIT", "OFFSET"):
		input.Uncorrelated = true
		return p.pipeArrangement(at, input)
	case p.peek(0).kind != tokenEnd && !p.sees(")"): // Spark takes a last |> for nothing
		p.unexpected("a pipe operator, such as SELECT, WHERE, EXTEND, AGGREGATE or JOIN")
	}
	return input
}

func nameOf(id Ident) *Name { return &Name{Place: id.Place, Parts: []string{id.Name}} }

// extended is the input's columns and then some more.
func extended(at Tag, operator string, input Node, items ...SelectItem) *PipeProject {
	items = slices.Insert(items, 0, SelectItem{Expr: &Star{Place: at.Place}})
	return &PipeProject{Project{Tag: at, Input: input, Items: items}, operator}
}

func (p *parser) pipeSelect(input *Piped) Node {
	at := p.tag()
	text, hints, distinct, items := p.selectList()
	text.From = input
	var node Node = &PipeProject{Project{Tag: at, Input: input, Items: items}, "SELECT"}
	if distinct {
		node = &Distinct{Tag: at, Input: node}
	}
	if windows := p.namedWindows(); windows != nil {
		node, input.OwnWindows = &WithWindows{Tag: at, Input: node, Windows: windows}, len(windows)
	}
	if hints != nil {
		node = &Hinted{Tag: at, Input: node, Hints: hints}
	}
	return node
}

// pipeItem reads an item that makes one column.
func (p *parser) pipeItem() SelectItem {
	item := p.selectItem()
	if star, ok := item.Expr.(*Star); ok {
		p.raise(star.At, diag.InvalidUsageOfStarOrRegex.With("'*'", "expression `pipeexpression`"), "among the pipe operators, only SELECT takes a *")
	} else if len(item.Aliases) > 1 {
		p.raise(item.Aliases[0].At, diag.NestedGenerator.With("pipeexpression"), "among the pipe operators, only SELECT takes several aliases for an item")
	}
	return item
}

// pipeSet reads assignments, each of which sees those before it.
func (p *parser) pipeSet(at Tag, node Node) Node {
	for more := true; more; more = p.accept(",") {
		p.lengthen()
		column := p.ident()
		if p.sees(".") {
			p.failAt(column.At, "|> SET takes a column's name alone, without a table or a field")
		}
		p.expectAny("=", "==")
		node = extended(at, "SET", &Piped{Tag: at, Input: node}, SelectItem{Expr: p.expr(), Aliases: []Ident{column}})
	}
	return node
}

func (p *parser) pipeAggregate(at Tag, input Node) Node {
	aggregate := &PipeAggregate{Tag: at, Input: input}
	if p.peek(0).kind == tokenEnd || p.seesAny(")", "|>") {
		p.failAt(at.At, "|> AGGREGATE needs aggregate functions, a GROUP BY, or both")
	}
	if !p.sees("GROUP", "BY") {
		aggregate.Items = list(p, p.pipeItem)
	}
	for _, item := range aggregate.Items {
		if call, ok := item.Expr.(*Call); ok && (call.Name == "grouping" || call.Name == "grouping_id") {
			p.refuseInAggregate(call.At, strings.ToUpper(call.Name))
		}
	}
	if !p.accept("GROUP", "BY") {
		return aggregate
	}
	const groupingSets = "ROLLUP, CUBE or GROUPING SETS"
	aggregate.Keys = list(p, func() SelectItem {
		if p.seesGroupingSets() {
			p.refuseInAggregate(p.here().At, groupingSets)
		} else if p.sees("ALL") && p.peek(1).key != "," && p.token(p.at-1).key == "BY" {
			p.refuseInAggregate(p.here().At, "GROUP BY ALL")
		}
		return p.pipeItem()
	})
	if p.seesAny("WITH", "ROLLUP", "CUBE", "GROUPING", "SETS") { // a WITH or a GROUPING may have been taken for an alias
		p.refuseInAggregate(p.here().At, groupingSets)
	}
	return aggregate
}

func (p *parser) refuseInAggregate(at diag.Pos, what string) {
	p.raise(at, diag.UnsupportedPipeAggregate.With(what), "|> AGGREGATE does not take %s", what)
}

// pipeArrangement reads one way to order rows, or LIMIT and OFFSET.
func (p *parser) pipeArrangement(at Tag, input Node) Node {
	if p.seesAny("LIMIT", "OFFSET") {
		return p.limits(at, input)
	}
	clause := p.peek(0).key + " BY"
	node := p.ordering(at, input)
	switch next := p.peek(0).key; {
	case next == "WINDOW":
		p.raise(p.here().At, diag.ClauseWithPipe.With("the WINDOW clause"), "a WINDOW clause goes after the list of a |> SELECT")
	case node == input:
		p.expect(next, "BY")
	case next == "LIMIT" || next == "OFFSET":
		p.raise(p.here().At, diag.TwoClausesInPipe.With(clause, next), "%s needs a |> of its own after %s", next, clause)
	case clause != "SORT BY" && p.seesAny("CLUSTER", "DISTRIBUTE", "SORT"):
		p.raise(p.here().At, diag.CombinedResultClauses.With(), "%s BY cannot follow %s", next, clause)
	}
	return node
}

// offerHintsAround gives each table a place for a hint, which comes after that of any SELECT.
func (p *parser) offerHintsAround(node Node, uses []TableUse) {
	var visit func(node Node)
	visit = func(node Node) {
		table, _ := node.(*Table)
		switch n := node.(type) {
		case *Piped:
			visit(n.Source())
		case *Join:
			visit(n.Left)
			visit(n.Right)
		case *Alias:
			table, _ = n.Input.(*Table)
		}
		if table == nil || table.AsOf != nil {
			return
		}
		i, found := slices.BinarySearchFunc(uses, table.Name.At, func(use TableUse, at diag.Pos) int { return int(use.Name.At - at) })
		if found && (uses[i].AliasAt != 0 || node != Node(table)) { // TABLE t takes no subquery in t's place
			p.parsed.Selects = append(p.parsed.Selects, &SelectText{From: table, Around: new(uses[i])})
		}
	}
	visit(&Piped{Input: node})
}
