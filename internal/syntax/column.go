package syntax

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Column is one that CREATE TABLE or ALTER TABLE declares.
type Column struct {
	Place
	types.Field
	Default *Written
}

var constraintWords = []string{"PRIMARY", "UNIQUE", "CHECK", "REFERENCES", "CONSTRAINT"}

// columnAfter reads what follows the name of a table's column. repeated gives the error for a clause that comes twice.
func (p *parser) columnAfter(name Ident, table *Name, repeated func(clause string) diag.Condition) Column {
	p.accept(":")
	column := Column{Place: name.Place, Field: types.Field{Name: name.Name, Type: p.dataType()}}
	for seen := map[string]bool{}; ; {
		at, clause := p.here(), p.peek(0).key
		switch {
		case p.accept("NOT", "NULL"):
			clause, column.NotNull = "NOT NULL", true
		case p.sees("COMMENT"):
			column.Metadata = p.comment()
		case p.accept("DEFAULT"):
			column.Default = p.columnDefault()
		case p.sees("GENERATED", "ALWAYS", "AS", "("):
			p.refuseForTable(table, "generated columns")
		case p.sees("GENERATED"):
			p.refuseForTable(table, "identity columns")
		case p.seesAny(constraintWords...):
			p.refuseForTable(table, "CONSTRAINT")
		default:
			return column
		}
		if seen[clause] {
			p.raise(at.At, repeated(clause), "the column %s has %s twice", column.Name, clause)
		}
		seen[clause] = true
	}
}

func (p *parser) columnDefault() *Written { return p.writtenExpr("a column's DEFAULT", p.expr) }

// seesTableConstraint tells a constraint from a column that is named like one.
func (p *parser) seesTableConstraint() bool {
	if p.sees("CONSTRAINT") {
		third := p.peek(2).key
		return third == "PRIMARY" || third == "FOREIGN" || third == "UNIQUE" || third == "CHECK"
	}
	return p.sees("PRIMARY", "KEY") || p.sees("FOREIGN", "KEY") || p.sees("UNIQUE", "(") || p.sees("CHECK", "(")
}

func (p *parser) refuseForTable(table *Name, feature string) {
	remedy := ""
	if feature == "CONSTRAINT" {
		remedy = ": a Delta table takes a CHECK by ALTER TABLE ... ADD CONSTRAINT"
	}
	p.raise(p.here().At, diag.UnsupportedTableOperation.With(diag.Parts(table.Parts), feature), "a table declared with %s is not supported%s", feature, remedy)
}
