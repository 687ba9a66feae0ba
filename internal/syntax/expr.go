package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Binding strengths, weakest first.
const (
	precNone = iota
	precOr
	precAnd
	precNot
	precPredicate
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precAdd
	precMultiply
	precUnary
)

// binaryOperator returns the strength and the usual spelling of an operator.
func binaryOperator(key string) (prec int, op string) {
	switch key {
	case "OR":
		return precOr, "or"
	case "AND":
		return precAnd, "and"
	case "=", "<", "<=", ">", ">=", "!=", "<=>":
		return precCompare, key
	case "==":
		return precCompare, "="
	case "<>":
		return precCompare, "!="
	case "!<":
		return precCompare, ">="
	case "!>":
		return precCompare, "<="
	case "|":
		return precBitOr, key
	case "^":
		return precBitXor, key
	case "&":
		return precBitAnd, key
	case "<<", ">>", ">>>":
		return precShift, key
	case "+", "-", "||":
		return precAdd, key
	case "*", "/", "%", "DIV":
		return precMultiply, strings.ToLower(key)
	}
	return precNone, ""
}

func (p *parser) expr() Expr { return p.exprAbove(precNone) }

// value reads an expression without predicates, AND, OR or NOT.
func (p *parser) value() Expr { return p.exprAbove(precPredicate) }

// exprAbove reads an expression whose operators bind more tightly than floor.
func (p *parser) exprAbove(floor int) Expr {
	defer p.descend()()
	first := p.peek(0)
	left := p.prefixed()
	for {
		p.cover(left, first)
		if floor < precPredicate && p.seesPredicate() {
			p.lengthen()
			left = p.predicate(left)
			continue
		}
		prec, op := binaryOperator(p.peek(0).key)
		if prec <= floor || op == "div" && !p.startsOperand(1) {
			return left
		}
		p.lengthen()
		at := p.here()
		p.take()
		left = &Binary{Place: at, Op: op, Left: left, Right: p.exprAbove(prec)}
	}
}

// startsOperand tells an operator word from an alias by the token after it.
func (p *parser) startsOperand(ahead int) bool {
	t := p.peek(ahead)
	return t.kind != tokenEnd && t.key != "," && t.key != ")" && t.key != "FROM"
}

func (p *parser) prefixed() Expr {
	at := p.here()
	switch {
	case p.acceptAny("NOT", "!") != "":
		return &Unary{Place: at, Op: "not", Operand: p.exprAbove(precNot)}
	case p.sees("-") && p.peek(1).kind == tokenNumber:
		// One literal, so that the smallest INT is an INT.
		p.take()
		return p.suffixed(p.number(at, "-"))
	case p.seesAny("-", "+", "~"):
		return &Unary{Place: at, Op: p.take().key, Operand: p.exprAbove(precUnary)}
	}
	return p.suffixed(p.primary())
}

func (p *parser) suffixed(operand Expr) Expr {
	for {
		at := p.here()
		switch {
		case p.accept("["):
			operand = &Index{Place: at, Operand: operand, Index: p.value()}
			p.expect("]")
		case p.accept("."):
			operand = &Field{Place: p.here(), Operand: operand, Name: p.ident().Name}
		case p.seesVariantPath():
			operand = p.variantPath(operand)
		case p.accept("::"):
			operand = &Cast{Place: at, Operand: operand, Type: p.dataType()}
		case p.sees("COLLATE") && p.startsOperand(1):
			p.take()
			operand = p.collate(at, operand)
		default:
			return operand
		}
		p.lengthen()
	}
}

func (p *parser) seesPredicate() bool {
	ahead := 0
	if p.seesAny("NOT", "!") {
		ahead = 1
	}
	switch p.peek(ahead).key {
	case "IS":
		return ahead == 0
	case "IN", "BETWEEN", "LIKE", "ILIKE":
		return true
	case "RLIKE", "REGEXP":
		return p.startsOperand(ahead + 1)
	}
	return false
}

func (p *parser) predicate(operand Expr) Expr {
	at := p.here()
	not := p.acceptNot()
	switch key := p.take().key; key {
	case "IS":
		return p.is(at, operand)
	case "IN":
		return negated(not, p.in(at, operand))
	case "BETWEEN":
		low := p.value()
		p.expect("AND")
		return negated(not, &Between{Place: at, Operand: operand, Low: low, High: p.value()})
	case "REGEXP":
		return p.like(&Like{Place: at, Op: "rlike", Operand: operand, Not: not})
	default:
		return p.like(&Like{Place: at, Op: strings.ToLower(key), Operand: operand, Not: not})
	}
}

func negated(not bool, e Expr) Expr {
	if !not {
		return e
	}
	return &Unary{Place: Place{e.Pos()}, Op: "not", Operand: e}
}

func (p *parser) is(at Place, operand Expr) Expr {
	not := p.acceptNot()
	what := p.expectAny("NULL", "TRUE", "FALSE", "UNKNOWN", "DISTINCT")
	switch what {
	case "DISTINCT":
		p.expect("FROM")
		return negated(!not, &Binary{Place: at, Op: "<=>", Left: operand, Right: p.value()})
	case "UNKNOWN":
		what = "NULL"
	}
	return &Is{Place: at, Operand: operand, Not: not, What: strings.ToLower(what)}
}

func (p *parser) in(at Place, operand Expr) Expr {
	// IN ((SELECT ...)) is a list of one scalar subquery.
	wrapped := p.peek(1).key == "(" && p.closer[p.at+1]+1 == p.closer[p.at]
	if p.seesSubquery() && !wrapped {
		return &InQuery{Place: at, Operand: operand, Query: p.subquery()}
	}
	return &InList{Place: at, Operand: operand, List: parenList(p, p.expr)}
}

func (p *parser) like(like *Like) Expr {
	if like.Op != "rlike" && p.peek(1).key == "(" && p.seesAny("ANY", "SOME", "ALL") {
		like.All = p.take().key == "ALL"
		like.Patterns = parenList(p, func() Expr {
			p.lengthen()
			return p.expr()
		})
		return like
	}
	like.Patterns = []Expr{p.value()}
	if like.Op != "rlike" && p.peek(1).kind == tokenString && p.accept("ESCAPE") {
		like.Escape = &Literal{Place: p.here(), Kind: StringLiteral, Text: p.str()}
		if utf8.RuneCountInString(like.Escape.Text) != 1 {
			p.raise(like.Escape.At, diag.InvalidEsc.With(like.Escape.Text), "ESCAPE takes exactly one character")
		}
	}
	return like
}

// ParseExpr reads text that must be one expression.
func (d Dialect) ParseExpr(text string) (Expr, error) { return parseAll(d, text, (*parser).expr) }
