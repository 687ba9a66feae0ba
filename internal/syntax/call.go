package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// plainCall reads name(arguments) and nothing after it.
func (p *parser) plainCall() *Call {
	call := p.openCall()
	if !p.sees(")") {
		call.Args = list(p, func() Expr {
			p.refuseTableArgument(call)
			return p.callArgument()
		})
	}
	p.expect(")")
	return call
}

// refuseTableArgument refuses [name =>] TABLE (...), which only a table function in Python takes.
func (p *parser) refuseTableArgument(call *Call) {
	at := 0
	if p.peek(1).key == "=>" {
		at = 2
	}
	const text = "an argument that is a TABLE is not supported: only a table function in Python takes one"
	switch next := p.peek(at + 1); {
	case p.peek(at).key != "TABLE":
	case next.key == "(":
		p.raise(p.here().At, diag.UnexpectedInputType.With(call.Name, len(call.Args)+1, "a value", "TABLE", "a table"), text)
	case next.isName():
		p.raise(p.here().At, diag.TableArgumentUnenclosed.With(p.textOf(next)), text)
	}
}

// seesCall reports whether a name of any number of parts comes next, and then a parenthesis.
func (p *parser) seesCall() bool {
	after := 1
	for p.peek(after).key == "." && p.peek(after+1).isName() {
		after += 2
	}
	return p.peek(after).key == "("
}

func (p *parser) openCall() *Call {
	call := &Call{Place: p.here()}
	// These are functions even where they are reserved words.
	if p.peek(1).key == "(" {
		call.Name = p.acceptAny("CAST", "FILTER", "LEFT", "RIGHT")
	}
	if call.Name == "" {
		name := p.name()
		if call.Name = name.Last(); len(name.Parts) > 1 {
			call.Qualifier = name.Parts[:len(name.Parts)-1]
		}
	}
	call.Name = strings.ToLower(call.Name)
	p.expect("(")
	return call
}

// Unqualified returns the function's name, or "" if the call names a database, and so no built-in function.
func (c *Call) Unqualified() string {
	if c.Qualifier != nil {
		return ""
	}
	return c.Name
}

// FullName returns the function's name with its qualifier.
func (c *Call) FullName() *Name {
	return &Name{Place: c.Place, Parts: append(slices.Clone(c.Qualifier), c.Name)}
}

func (p *parser) callArgument() Expr {
	if !p.peek(0).isName() || p.peek(1).key != "=>" {
		return p.expr()
	}
	name := p.ident()
	p.take()
	return &NamedArgument{Ident: name, Value: p.expr()}
}

func (p *parser) call() Expr {
	call := p.openCall()
	switch call.Unqualified() {
	case "cast", "try_cast":
		cast := &Cast{Place: call.Place, Operand: p.expr(), Try: call.Name == "try_cast"}
		p.expect("AS")
		cast.Type = p.dataType()
		p.expect(")")
		return cast
	case "struct":
		row := &Row{Place: call.Place}
		if !p.sees(")") {
			row.Items = list(p, p.selectItem)
		}
		p.expect(")")
		return row
	case "any", "some", "all":
		if p.queryAt(p.at) {
			p.failAt(call.At, "a comparison with ANY, SOME or ALL of a subquery is not supported; use IN or EXISTS")
		}
	}
	if !p.sees(")") {
		p.arguments(call)
	}
	call.IgnoreNulls = p.accept("IGNORE", "NULLS")
	p.expect(")")
	p.callSuffixes(call)
	if call.Name == "transform" && p.sees("USING") {
		p.failAt(call.At, "TRANSFORM with a script is not supported")
	}
	return call
}

func (p *parser) arguments(call *Call) {
	switch {
	case call.Qualifier != nil && !p.sees("DISTINCT"), p.peek(1).key == "=>":
		call.Args = []Expr{p.callArgument()}
	case call.Name == "trim":
		p.trimArguments(call)
	case call.Name == "extract" && p.peek(1).key == "FROM":
		call.Args = []Expr{p.unitName()}
		p.keywordArguments(call, "FROM")
	case call.Name == "position":
		call.Args = []Expr{p.value()}
		p.keywordArguments(call, "IN")
	case p.seesUnitArgument(call.Name):
		if unit := p.peek(0); unit.kind == tokenString {
			p.raise(p.here().At, diag.InvalidDatetimeUnit.With("unit", call.Name, p.textOf(unit)), "write the unit of %s without quotes", call.Name)
		}
		call.Name, call.Args = unitFunctions[call.Name], []Expr{p.unitName()}
	default:
		if p.startsOperand(1) {
			call.Distinct = p.acceptAny("DISTINCT", "ALL") == "DISTINCT"
		}
		call.Args = []Expr{p.expr()}
		switch call.Name {
		case "substring", "substr":
			p.keywordArguments(call, "FROM", "FOR")
		case "overlay":
			p.keywordArguments(call, "PLACING", "FROM", "FOR")
		}
	}
	for p.accept(",") {
		call.Args = append(call.Args, p.callArgument())
	}
}

// keywordArguments reads the arguments introduced by keys, as far as they go.
func (p *parser) keywordArguments(call *Call, keys ...string) {
	for _, key := range keys {
		if !p.accept(key) {
			return
		}
		call.Args = append(call.Args, p.value())
	}
}

// unitFunctions may take a bare unit, such as DAY, before two more arguments.
var unitFunctions = map[string]string{
	"timestampadd": "timestampadd", "dateadd": "timestampadd", "date_add": "timestampadd",
	"timestampdiff": "timestampdiff", "datediff": "timestampdiff", "date_diff": "timestampdiff", "timediff": "timestampdiff",
}

func (p *parser) seesUnitArgument(function string) bool {
	if unitFunctions[function] == "" || p.peek(0).kind != tokenWord && p.peek(0).kind != tokenString || p.peek(1).key != "," {
		return false
	}
	commas := 0
	for i, end := p.at, p.closer[p.at-1]; i < end; i = max(i, p.closer[i]) + 1 {
		if p.token(i).key == "," {
			commas++
		}
	}
	return commas == 2
}

func (p *parser) unitName() Expr {
	return &Literal{Place: p.here(), Kind: StringLiteral, Text: p.plainIdent().Name}
}

// trimArguments reads [BOTH | LEADING | TRAILING] [characters] FROM text. The
// call gets the characters first, as the two-argument trim functions take them.
func (p *parser) trimArguments(call *Call) {
	side := ""
	if p.peek(1).key != ")" && p.peek(1).key != "," {
		side = p.acceptAny("BOTH", "LEADING", "TRAILING")
	}
	switch side {
	case "LEADING":
		call.Name = "ltrim"
	case "TRAILING":
		call.Name = "rtrim"
	}
	if !p.sees("FROM") {
		call.Args = []Expr{p.expr()}
	}
	p.keywordArguments(call, "FROM")
}

func (p *parser) callSuffixes(call *Call) {
	if p.accept("WITHIN", "GROUP") {
		p.expect("(", "ORDER", "BY")
		call.WithinGroup = list(p, p.sortItem)
		p.expect(")")
	}
	if p.accept("FILTER", "(") {
		p.expect("WHERE")
		call.Filter = p.expr()
		p.expect(")")
	}
	if !p.accept("RESPECT", "NULLS") && p.accept("IGNORE", "NULLS") {
		call.IgnoreNulls = true
	}
	if p.startsOperand(1) && p.accept("OVER") {
		call.Over = p.window()
	}
}

func (p *parser) namedWindows() []NamedWindow {
	if !p.accept("WINDOW") {
		return nil
	}
	return list(p, func() NamedWindow {
		name := p.ident()
		p.expect("AS")
		return NamedWindow{Name: name, Window: p.window()}
	})
}

func (p *parser) window() *Window {
	window := &Window{Place: p.here()}
	if !p.accept("(") {
		window.Name = p.ident().Name
		return window
	}
	switch {
	case p.peek(0).isName() && p.peek(1).key == ")":
		window.Name = p.ident().Name
	case p.accept("PARTITION", "BY"), p.accept("DISTRIBUTE", "BY"), p.accept("CLUSTER", "BY"):
		window.PartitionBy = list(p, p.expr)
	}
	if p.accept("ORDER", "BY") || p.accept("SORT", "BY") {
		window.OrderBy = list(p, p.sortItem)
	}
	if p.seesAny("ROWS", "RANGE") {
		window.Frame = p.frame()
	}
	p.expect(")")
	return window
}

func (p *parser) frame() *Frame {
	frame := &Frame{Place: p.here(), Range: p.take().key == "RANGE", End: Bound{Kind: CurrentRow}}
	between := p.accept("BETWEEN")
	frame.Start = p.bound()
	if between {
		p.expect("AND")
		frame.End = p.bound()
	}
	return frame
}

func (p *parser) bound() Bound {
	switch {
	case p.accept("CURRENT", "ROW"):
		return Bound{Kind: CurrentRow}
	case p.accept("UNBOUNDED", "PRECEDING"):
		return Bound{Kind: UnboundedPreceding}
	case p.accept("UNBOUNDED", "FOLLOWING"):
		return Bound{Kind: UnboundedFollowing}
	}
	bound := Bound{Kind: Following, Offset: p.value()}
	if p.expectAny("PRECEDING", "FOLLOWING") == "PRECEDING" {
		bound.Kind = Preceding
	}
	return bound
}
