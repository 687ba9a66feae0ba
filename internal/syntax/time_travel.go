package syntax

import "strings"

// AsOf is the clause of time travel after a table's name. It has a Timestamp or else a Version.
type AsOf struct {
	Place
	Span      Span
	Version   string
	Timestamp Expr
}

// DescribeHistory is DESCRIBE HISTORY.
type DescribeHistory struct {
	Place
	Table *Name
	// Limit is nil if there is none.
	Limit Expr
}

func (*DescribeHistory) statement() {}

// asOf reads the clause, or returns nil if none comes next.
func (p *parser) asOf() *AsOf {
	if !p.seesAsOf() {
		return nil
	}
	clause, first := &AsOf{Place: p.here()}, p.peek(0)
	p.accept("FOR")
	kind := p.take().key
	p.expect("AS", "OF")
	switch t := p.peek(0); {
	case kind == "TIMESTAMP" || kind == "SYSTEM_TIME":
		clause.Timestamp = p.exprAbove(precPredicate)
	case t.kind == tokenString:
		if clause.Version = p.str(); clause.Version == "" {
			p.failAt(clause.At, "the version is empty")
		}
	case t.kind == tokenNumber && strings.Trim(p.textOf(t), "0123456789") == "":
		clause.Version = p.textOf(p.take())
	default:
		p.unexpected("a version, as a whole number or a string")
	}
	clause.Span = p.spanSince(first)
	return clause
}

func (p *parser) seesAsOf() bool {
	ahead := 0
	if p.sees("FOR") {
		ahead = 1
	}
	switch p.peek(ahead).key {
	case "VERSION", "SYSTEM_VERSION", "TIMESTAMP", "SYSTEM_TIME":
		return p.peek(ahead+1).key == "AS" && p.peek(ahead+2).key == "OF"
	}
	return false
}

// seesBeforeTable tells the likes of DESCRIBE HISTORY t from the description of a table named history.
func (p *parser) seesBeforeTable(word string) bool {
	next := p.peek(1)
	return p.sees(word) && (next.kind == tokenString || next.isName() && next.key != "PARTITION" && !p.sees(word, "AS", "JSON"))
}

func (p *parser) describeHistory(at Place) Statement {
	history := &DescribeHistory{Place: at}
	p.expect("HISTORY")
	if history.Table = p.nameOrDeltaPath(); p.accept("LIMIT") {
		history.Limit = p.expr()
	}
	return history
}

func (p *parser) nameOrDeltaPath() *Name {
	if p.peek(0).kind == tokenString {
		return &Name{Place: p.here(), Parts: []string{"delta", p.str()}}
	}
	return p.tableName()
}
