package syntax

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/diag"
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

// SetCollation is ALTER TABLE ... DEFAULT COLLATION.
type SetCollation struct{ Collation types.Collation }

func (*SetCollation) tableAction() {}

// collation reads the name of a collation in a declaration. It returns StatedBinary for UTF8_BINARY.
func (p *parser) collation() types.Collation {
	at := p.here()
	return cmp.Or(p.collationNamed(at, p.nameParts()), types.StatedBinary)
}

func (p *parser) refuseDatabaseCollation() {
	if p.sees("DEFAULT", "COLLATION") {
		p.raise(p.here().At, diag.SchemaLevelCollations.With(), "a database has no default collation, here or in Spark: give one to each table")
	}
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
	return types.Collated(p.collation())
}
