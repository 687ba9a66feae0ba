package syntax

func (t token) isName() bool { return t.kind == tokenWord || t.kind == tokenQuotedWord }

func (p *parser) ident() Ident {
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

func (p *parser) name() *Name {
	if p.sees("IDENTIFIER", "(") {
		return p.identifierClause()
	}
	return p.dottedName()
}

// identifierClause reads IDENTIFIER('a.b'), which is the name in its string.
func (p *parser) identifierClause() *Name {
	at := p.here()
	p.expect("IDENTIFIER", "(")
	if p.peek(0).kind != tokenString || p.peek(1).key != ")" {
		p.unsupported("IDENTIFIER with anything but a string literal")
	}
	text := p.stringValue()
	p.expect(")")
	name, err := parseAll(p.dialect, text, (*parser).dottedName)
	if err != nil {
		p.raise(at.At, syntaxErrorAt(text), "%.60q is not a name", text)
		return &Name{Place: at, Parts: []string{text}}
	}
	name.Place = at
	return name
}

func (p *parser) dottedName() *Name {
	name := &Name{Place: p.here(), Parts: []string{p.ident().Name}}
	for p.sees(".") && p.peek(1).isName() {
		p.take()
		name.Parts = append(name.Parts, p.ident().Name)
	}
	return name
}
