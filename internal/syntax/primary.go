package syntax

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

func (p *parser) primary() Expr {
	at := p.here()
	switch t := p.peek(0); {
	case t.kind == tokenNumber:
		return p.number(at, "")
	case t.kind == tokenString:
		return p.stringLiteral()
	case t.isName() && p.peek(1).key == "->", t.key == "(" && p.token(p.closer[p.at]+1).key == "->":
		lambda := &Lambda{Place: at, Params: oneOrList(p, p.ident)}
		p.expect("->")
		lambda.Body = p.expr()
		return lambda
	case t.isName():
		return p.word()
	case p.seesSubquery():
		return &Subquery{Place: at, Query: p.subquery()}
	case p.sees("("):
		items := parenList(p, p.selectItem)
		if len(items) == 1 && items[0].Aliases == nil {
			return items[0].Expr
		}
		if len(items) == 1 {
			p.raise(items[0].Aliases[0].At, syntaxErrorAt(items[0].Aliases[0].Name), "syntax error at %q: expected an operator or ')'", items[0].Aliases[0].Name)
		}
		return &Row{Place: at, Items: items}
	case p.sees("*"):
		return p.star(at, nil)
	case p.seesAny("?", ":"):
		return p.param()
	case p.sees("$", "{"):
		p.fail("this ${variable} has no value")
	}
	p.unexpected("an expression")
	return &Literal{Place: at}
}

func (p *parser) number(at Place, sign string) Expr {
	text := strings.ToUpper(p.textOf(p.take()))
	if p.dialect.ExponentIsDecimal && strings.Contains(text, "E") && !strings.ContainsAny(text, "DF") {
		text += "BD"
	}
	return &Literal{Place: at, Kind: NumberLiteral, Text: sign + text}
}

func (p *parser) stringLiteral() *Literal {
	return &Literal{Place: p.here(), Kind: StringLiteral, Text: p.stringValue()}
}

func (p *parser) param() *Param {
	param := &Param{Place: p.here()}
	if p.take().key == ":" {
		param.Name = p.plainIdent().Name
	} else {
		param.Index = p.positionals
		p.positionals++
	}
	if p.positionals > 0 && p.positionals <= len(p.parsed.Params) {
		p.raise(param.At, diag.MixedQueryParameters.With(), "a statement cannot mix ? and :name parameters")
	}
	p.parsed.Params = append(p.parsed.Params, param)
	return param
}

func (p *parser) star(at Place, qualifier []string) *Star {
	p.expect("*")
	star := &Star{Place: at, Qualifier: qualifier}
	if p.sees("EXCEPT", "(") && !p.queryAt(p.at+2) {
		p.take()
		star.Except = parenList(p, p.name)
	}
	return star
}

// word reads an expression that begins with a name or a keyword.
func (p *parser) word() Expr {
	at := p.here()
	if e := p.keywordExpr(at); e != nil {
		return e
	}
	if p.seesCall() {
		return p.call()
	}
	if p.peek(0).kind == tokenIdentifierClause && p.peek(1).key == "." && p.peek(2).isName() { // a whole name, before a field
		return &Name{Place: at, Parts: p.nameParts()}
	}
	for i := 1; p.peek(i).key == "." && p.peek(i+1).isName(); i += 2 {
		if p.peek(i+1).kind == tokenIdentifierClause { // Spark reads it as a call
			c := diag.UnresolvedRoutine.With(diag.Parts{p.textOf(p.peek(i - 1)), "IDENTIFIER"})
			p.raise(at.At, c, "IDENTIFIER cannot follow a name and a dot here: give it the whole name, as in IDENTIFIER('t.a')")
		}
	}
	name := p.name()
	if p.sees(".", "*") {
		p.take()
		return p.star(at, name.Parts)
	}
	if star := p.columnPattern(name); star != nil {
		return star
	}
	return name
}

// keywordExpr returns nil when the next word is an ordinary name.
func (p *parser) keywordExpr(at Place) Expr {
	if p.peek(1).key == "." {
		return nil
	}
	switch key := p.peek(0).key; {
	case p.accept("NULL"):
		return &Literal{Place: at}
	case key == "TRUE" || key == "FALSE":
		return &Literal{Place: at, Kind: BoolLiteral, Text: strings.ToLower(p.take().key)}
	case p.dialect.ReservedKeywords && slices.Contains(bareFunctions, key) && p.peek(1).key != "(":
		return &Call{Place: at, Name: strings.ToLower(p.take().key)}
	case key == "CASE" && p.startsOperand(1):
		return p.caseExpr()
	case key == "INTERVAL" && p.seesIntervalValue(1):
		return p.interval()
	case key == "EXISTS" && p.peek(1).key == "(" && p.queryAt(p.at+2):
		p.take()
		return &Exists{Place: at, Query: p.subquery()}
	case key == "SELECT" || (key == "FROM" || key == "WHERE") && p.startsOperand(1):
		p.unexpected("an expression")
	case p.peek(1).kind == tokenString:
		return p.typedLiteral(at)
	}
	return nil
}

func (p *parser) typedLiteral(at Place) Expr {
	var kind LiteralKind
	switch p.peek(0).key {
	case "DATE":
		kind = DateLiteral
	case "TIME":
		kind = TimeLiteral
	case "TIMESTAMP":
		kind = TimestampLiteral
	case "TIMESTAMP_LTZ":
		kind = TimestampLTZLiteral
	case "TIMESTAMP_NTZ":
		kind = TimestampNTZLiteral
	case "X":
		return p.binaryLiteral(at)
	default:
		p.raise(p.here().At, diag.UnsupportedTypedLiteral.With(p.peek(0).key, literalTypes), "a literal of type %s is not supported; an alias cannot be in single or double quotes", p.textOf(p.peek(0)))
	}
	p.take()
	return &Literal{Place: at, Kind: kind, Text: p.str()}
}

const literalTypes = `"DATE", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "TIMESTAMP", "INTERVAL", "X", "TIME"`

func (p *parser) binaryLiteral(at Place) Expr {
	p.take()
	digits := p.str()
	bytes, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
	if err != nil {
		p.raise(at.At, diag.InvalidTypedLiteral.With(`"X"`, digits), "a binary literal takes hexadecimal digits, not %.40q", digits)
	}
	return &Literal{Place: at, Kind: BinaryLiteral, Text: string(bytes)}
}

func (p *parser) caseExpr() Expr {
	c := &Case{Place: p.here()}
	p.take()
	if !p.sees("WHEN") {
		c.Operand = p.expr()
	}
	for p.expect("WHEN"); p.err == nil; p.take() {
		condition := p.expr()
		p.expect("THEN")
		c.Branches = append(c.Branches, When{condition, p.expr()})
		if !p.sees("WHEN") {
			break
		}
	}
	if p.accept("ELSE") {
		c.Else = p.expr()
	}
	p.expect("END")
	return c
}
