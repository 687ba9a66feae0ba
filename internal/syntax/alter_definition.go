package syntax

// DefinitionChange is what ALTER TABLE does to a Delta table, and to no table of files.
type DefinitionChange interface{ definitionChange() }

// AddConstraint is ADD CONSTRAINT ... CHECK.
type AddConstraint struct {
	Name      Ident
	Condition *Written
}

// DropConstraint is DROP CONSTRAINT.
type DropConstraint struct {
	Name     Ident
	IfExists bool
}

// RenameColumn is RENAME COLUMN.
type RenameColumn struct {
	Column *Name
	To     Ident
}

// DropColumns is DROP COLUMN or DROP COLUMNS.
type DropColumns struct {
	Columns  []*Name
	IfExists bool
}

// DropNotNull is ALTER COLUMN ... DROP NOT NULL.
type DropNotNull struct{ Column *Name }

func (*AddConstraint) definitionChange()  {}
func (*DropConstraint) definitionChange() {}
func (*RenameColumn) definitionChange()   {}
func (*DropColumns) definitionChange()    {}
func (*DropNotNull) definitionChange()    {}

// changing ends a statement with the change that has been read. Any further clause is one that no table supports.
func (p *parser) changing(feature string, column *Name, change DefinitionChange) TableAction {
	if next := p.peek(0); next.kind != tokenEnd && !p.sees(";") {
		return p.needsOtherCatalog(feature+" ... "+p.textOf(next), column)
	}
	return &NeedsOtherCatalog{Feature: feature, Column: column, Change: change}
}

func (p *parser) addConstraint() TableAction {
	const feature = "ADD CONSTRAINT"
	if !p.sees("CONSTRAINT") || p.peek(2).key != "CHECK" {
		return p.needsOtherCatalog(feature, nil)
	}
	p.take()
	add := &AddConstraint{Name: p.ident()}
	p.expect("CHECK", "(")
	add.Condition = p.writtenExpr("a constraint", p.expr)
	p.expect(")")
	p.accept("ENFORCED")
	return p.changing(feature, nil, add)
}

func (p *parser) dropConstraint() TableAction {
	drop := &DropConstraint{IfExists: p.accept("IF", "EXISTS"), Name: p.ident()}
	return p.changing("DROP CONSTRAINT", nil, drop)
}

func (p *parser) renameColumn() TableAction {
	rename := &RenameColumn{Column: p.name()}
	p.expect("TO")
	rename.To = p.ident()
	return p.changing("RENAME COLUMN", rename.Column, rename)
}

func (p *parser) dropColumns() TableAction {
	drop := &DropColumns{IfExists: p.accept("IF", "EXISTS")}
	if p.sees("(") {
		drop.Columns = parenList(p, p.name)
	} else {
		drop.Columns = list(p, p.name)
	}
	if drop.IfExists || len(drop.Columns) == 0 {
		return p.changing("DROP COLUMN", nil, drop)
	}
	return p.changing("DROP COLUMN", drop.Columns[0], drop)
}
