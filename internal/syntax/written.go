package syntax

// Written is an expression with its text, which is kept to be parsed again.
type Written struct {
	Expr Expr
	Text string
}

func (p *parser) writtenExpr(what string, read func() Expr) *Written {
	w := &Written{}
	w.Text = p.writtenText(what, func() { w.Expr = read() })
	return w
}

// writtenText returns the text that read takes. It outlasts the statement, so a parameter in it would have no value.
func (p *parser) writtenText(what string, read func()) string {
	first, params := p.peek(0), len(p.parsed.Params)
	if read(); len(p.parsed.Params) > params {
		p.failAt(p.parsed.Params[params].At, "a parameter in %s is not supported", what)
	}
	if p.err != nil {
		return ""
	}
	return p.text[first.start:p.token(p.at-1).end]
}
