package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// IDENTIFIER(...) is one token, so that each statement takes it wherever it takes a name. The parser reads the name out of
// a string literal. Any other expression is left to the caller of Parse, who writes the name in its place. So the text
// that a view or a function keeps can be parsed again with no session at hand.

// ComputedName is an IDENTIFIER clause whose argument has yet to be computed.
type ComputedName struct {
	Span     Span
	Argument Expr
}

// ComputedNames is the error of a statement that can be parsed only once its clauses, listed in order, are replaced.
type ComputedNames []ComputedName

func (ComputedNames) Error() string { return "IDENTIFIER takes only a string literal here" }

// Respell returns the name in a string with each part in quotes. Its error has no place.
func (d Dialect) Respell(text string) (string, error) {
	parts, err := d.splitName(text)
	for i, part := range parts {
		parts[i] = QuoteName(part)
	}
	return strings.Join(parts, "."), err
}

func (d Dialect) splitName(text string) ([]string, error) {
	parts, err := parseAll(d, text, func(p *parser) []string {
		parts := []string{p.plainIdent().Name}
		for p.accept(".") {
			parts = append(parts, p.plainIdent().Name)
		}
		return parts
	})
	switch {
	case err == nil:
		return parts, nil
	case strings.TrimSpace(text) == "":
		return nil, diag.ParseEmptyStatement.With().Errorf("an empty string is not a name")
	}
	return nil, syntaxErrorAt(text).Errorf("%.60q is not a name", text)
}

// joinIdentifierClause is called at a ")" that closes the token at open. It makes one token of the whole, if that is a clause.
func (p *parser) joinIdentifierClause(open int) {
	last := len(p.tokens) - 1
	if open == 0 || p.tokens[open-1].key != "IDENTIFIER" || last == open+1 {
		return
	}
	clause := token{kind: tokenIdentifierClause, start: p.tokens[open-1].start, end: p.tokens[last].end}
	if p.clauses == nil {
		p.clauses = map[int][]token{}
	}
	p.clauses[clause.start] = slices.Clone(p.tokens[open+1:])
	p.tokens = append(p.tokens[:open-1], clause)
}

// identifierClause returns the parts of the name that the next token stands for, or a stand-in if it is not yet known.
func (p *parser) identifierClause() []string {
	at, clause := p.here(), p.take()
	tokens, closer, next, known := p.tokens, p.closer, p.at, len(p.computed)
	p.tokens, p.closer, p.at = p.clauses[clause.start], closersOf(p.clauses[clause.start]), 0
	argument := p.expr()
	p.expect(")")
	p.tokens, p.closer, p.at = tokens, closer, next

	if literal, ok := argument.(*Literal); ok && literal.Kind == StringLiteral && p.err == nil {
		parts, err := p.dialect.splitName(literal.Text)
		if err == nil {
			return parts
		}
		p.err = diag.Place(at.At, err)
	} else if p.err == nil && len(p.computed) == known { // those within it come first
		p.computed = append(p.computed, ComputedName{Span: p.spanOf(clause.start, clause.end), Argument: argument})
	}
	return []string{"_"}
}
