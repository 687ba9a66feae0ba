package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

func (t token) isName() bool {
	return t.kind == tokenWord || t.kind == tokenQuotedWord || t.kind == tokenIdentifierClause
}

// ident reads a name of one part.
func (p *parser) ident() Ident {
	if p.peek(0).kind != tokenIdentifierClause {
		return p.plainIdent()
	}
	at, parts := p.here(), p.identifierClause()
	if len(parts) > 1 {
		p.raise(at.At, diag.IdentifierTooManyNameParts.With(diag.Parts(parts), 1), "%s has %d parts, but a name here has one", strings.Join(parts, "."), len(parts))
	}
	return Ident{Place: at, Name: parts[0]}
}

// plainIdent is ident for a word that names no object, so that IDENTIFIER cannot stand for it.
func (p *parser) plainIdent() Ident {
	id := Ident{Place: p.here()}
	switch p.peek(0).kind {
	case tokenWord:
		p.refuseReserved()
		id.Name = p.textOf(p.take())
	case tokenQuotedWord:
		id.Name = unquoteName(p.textOf(p.take()))
	default:
		p.unexpected("a name")
	}
	return id
}

// name reads a dotted name.
func (p *parser) name() *Name {
	name := &Name{Place: p.here(), Parts: p.nameParts()}
	for p.sees(".") && p.peek(1).isName() {
		p.take()
		name.Parts = append(name.Parts, p.nameParts()...)
	}
	return name
}

func (p *parser) nameParts() []string {
	if p.peek(0).kind == tokenIdentifierClause {
		return p.identifierClause()
	}
	return []string{p.plainIdent().Name}
}
