package syntax

import (
	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// collate reads the name after an operand's COLLATE, and returns the call that the two stand for.
func (p *parser) collate(at Place, operand Expr) Expr {
	name := &Literal{Place: p.here(), Kind: StringLiteral}
	parts := p.nameParts()
	p.collationNamed(name.Place, parts)
	if p.err == nil {
		name.Text = parts[len(parts)-1]
	}
	return &Call{Place: at, Name: "collate", Args: []Expr{operand, name}}
}

// collation reads the name of a collation.
func (p *parser) collation() types.Collation {
	at := p.here()
	return p.collationNamed(at, p.nameParts())
}

func (p *parser) collationNamed(at Place, parts []string) types.Collation {
	if p.err != nil {
		return types.UTF8Binary
	}
	c, err := collation.Resolve(parts, at.At)
	p.err = err
	return c
}

// stringType reads what follows STRING.
func (p *parser) stringType() types.Type {
	if !p.sees("COLLATE") || !p.startsOperand(1) {
		return types.String
	}
	p.take()
	if c := p.collation(); !c.IsBinary() {
		return types.Collated(c)
	}
	return types.Collated(types.StatedBinary)
}
