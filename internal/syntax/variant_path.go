package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/variant"
)

// VariantPath is operand:a.b[0], a part of a variant.
type VariantPath struct {
	Place
	Operand Expr
	// Path is as variant_get takes it.
	Path string
	// Key is the last key in the path, if HasKey. It names the column.
	Key    string
	HasKey bool
}

func (*VariantPath) expr() {}

func (p *parser) seesVariantPath() bool {
	next := p.peek(1)
	return p.sees(":") && !p.seesMarkerInLiteral() && (next.kind == tokenWord || next.kind == tokenQuotedWord || next.key == "[" && p.seesBracketedStep(1))
}

// seesMarkerInLiteral reports whether the colon is that of a parameter which goes on with a literal, as in DATE :day or 'a' :rest.
func (p *parser) seesMarkerInLiteral() bool {
	before := p.token(p.at - 1)
	return !p.beginsVariantPath(p.at) && (before.kind == tokenString || p.at > 1 && p.token(p.at-2).key == ":" ||
		slices.Contains([]string{"DATE", "TIME", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ", "INTERVAL"}, before.key))
}

func (p *parser) seesBracketedStep(ahead int) bool {
	inner := p.peek(ahead + 1)
	return p.peek(ahead).key == "[" && p.peek(ahead+2).key == "]" && (inner.kind == tokenString || inner.kind == tokenNumber)
}

// variantPath joins the steps as they are written, as Spark does. So a dot within backquotes parts two keys, and a string has no escapes.
func (p *parser) variantPath(operand Expr) Expr {
	e := &VariantPath{Place: p.here(), Operand: operand}
	p.expect(":")
	var text strings.Builder
	text.WriteByte('$')
	for first := true; ; first = false {
		if p.seesBracketedStep(0) {
			if inner := p.textOf(p.peek(1)); inner[0] == '"' {
				p.raise(p.here().At, syntaxErrorAt(inner), "a key in a path takes single quotes")
			}
			text.WriteString(p.textOf(p.take()) + p.textOf(p.take()) + p.textOf(p.take()))
		} else if first || p.accept(".") {
			text.WriteString("." + p.plainIdent().Name)
		} else {
			break
		}
	}
	e.Path = text.String()
	path, ok := variant.ParsePath(e.Path)
	if !ok {
		p.raise(e.At, syntaxErrorAt(e.Path), "%s is not a path in a variant", e.Path)
	}
	e.Key, e.HasKey = path.LastKey()
	return e
}

// beginsVariantPath guesses, without parsing, whether the colon that is token i follows an operand, and so is no parameter's.
func (p *parser) beginsVariantPath(i int) bool {
	if i == 0 {
		return false
	}
	before, colon := p.token(i-1), p.token(i)
	switch before.key {
	case ")", "]":
		return true
	case "SELECT", "DISTINCT", "ALL", "WHERE", "HAVING", "ON", "BY", "AND", "OR", "NOT", "CASE", "WHEN", "THEN", "ELSE", "BETWEEN", "DIV",
		"LIKE", "ILIKE", "RLIKE", "REGEXP", "ESCAPE", "FROM", "LIMIT", "OFFSET", "VALUES", "INTERVAL", "DEFAULT", "RETURN":
		return false
	}
	return before.isName() && (before.end == colon.start || colon.end != p.token(i+1).start)
}
