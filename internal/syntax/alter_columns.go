package syntax

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// AddColumns is ALTER TABLE ... ADD COLUMNS.
type AddColumns struct {
	Columns []Column
	// Positioned says that one has FIRST or AFTER.
	Positioned bool
}

// AlterColumn is ALTER TABLE ... ALTER COLUMN or CHANGE COLUMN. What stays as it is, is nil.
type AlterColumn struct {
	Column      *Name
	Type        *types.Type
	Comment     *string
	Default     *Written
	DropDefault bool
}

func (*AddColumns) tableAction()  {}
func (*AlterColumn) tableAction() {}

func (p *parser) columnAction(table *Name) (operation string, _ TableAction) {
	switch {
	case p.accept("ADD", "COLUMN"), p.accept("ADD", "COLUMNS"):
		return "ADD COLUMN", p.addColumns(table)
	case p.acceptAny("ALTER", "CHANGE") != "":
		p.accept("COLUMN")
		return "ALTER COLUMN", p.alterColumn(table)
	case p.accept("RENAME", "COLUMN"):
		return "RENAME COLUMN", p.needsOtherCatalog("RENAME COLUMN", p.name())
	case p.accept("DROP", "COLUMN"), p.accept("DROP", "COLUMNS"):
		if p.sees("IF", "EXISTS") {
			return "DROP COLUMNS", p.needsOtherCatalog("DROP COLUMN", nil)
		}
		p.accept("(")
		return "DROP COLUMNS", p.needsOtherCatalog("DROP COLUMN", p.name())
	case p.accept("REPLACE", "COLUMNS"):
		return "REPLACE COLUMNS", p.needsOtherCatalog("REPLACE COLUMNS", nil)
	case p.accept("DROP", "CONSTRAINT"):
		return "DROP CONSTRAINT", p.needsOtherCatalog("DROP CONSTRAINT", nil)
	case p.accept("ADD"):
		if !p.seesTableConstraint() {
			p.unexpected("COLUMNS or PARTITION")
		}
		return "ADD CONSTRAINT", p.needsOtherCatalog("ADD CONSTRAINT", nil)
	}
	p.unexpected("ADD, ALTER, DROP, RENAME, SET or UNSET, and what to change")
	return "", nil
}

// needsOtherCatalog passes over the rest of a statement that is bound to be refused.
func (p *parser) needsOtherCatalog(feature string, column *Name) TableAction {
	for p.peek(0).kind != tokenEnd {
		p.take()
	}
	return &NeedsOtherCatalog{feature, column}
}

func (p *parser) addColumns(table *Name) TableAction {
	add, nested, enclosed := &AddColumns{}, false, p.accept("(")
	add.Columns = list(p, func() Column {
		name := p.name()
		nested = nested || len(name.Parts) > 1
		column := p.alteredColumn(name, table, "ADD")
		add.Positioned = p.columnPosition() || add.Positioned
		return column
	})
	if enclosed {
		p.expect(")")
	}
	if nested {
		return &NeedsOtherCatalog{Feature: "ADD COLUMN with qualified column"}
	}
	return add
}

func (p *parser) alteredColumn(name, table *Name, verb string) Column {
	return p.columnAfter(Ident{Place: name.Place, Name: name.Last()}, table, func(clause string) diag.Condition {
		return diag.AlterColumnClauseTwice.With(verb, name.Last(), clause)
	})
}

// columnPosition reads FIRST or AFTER a column, if one comes next.
func (p *parser) columnPosition() bool {
	if p.accept("AFTER") {
		p.ident()
		return true
	}
	return p.accept("FIRST")
}

func (p *parser) alterColumn(table *Name) TableAction {
	alter := &AlterColumn{Column: p.name()}
	switch {
	case p.sees("TYPE") && p.textOf(p.peek(0)) != alter.Column.Last(): // in Hive's form, a column named type is named twice
		p.take()
		alter.Type = new(p.dataType())
	case p.sees("COMMENT") && p.peek(1).kind == tokenString:
		p.take()
		alter.Comment = new(p.str())
	case p.accept("SET", "DEFAULT"):
		alter.Default = p.columnDefault()
	case p.accept("DROP", "DEFAULT"):
		alter.DropDefault = true
	case p.sees("SET", "NOT", "NULL"), p.sees("DROP", "NOT", "NULL"):
		return p.needsOtherCatalog("ALTER COLUMN ... "+p.peek(0).key+" NOT NULL", alter.Column)
	case !p.seesAny("FIRST", "AFTER"):
		p.changeColumn(alter, table)
	}
	switch {
	case p.columnPosition():
		return p.needsOtherCatalog("ALTER COLUMN ... FIRST | AFTER", alter.Column)
	case p.sees(","):
		return p.needsOtherCatalog("ALTER COLUMN in bulk", alter.Column)
	case len(alter.Column.Parts) > 1:
		return &NeedsOtherCatalog{"ALTER COLUMN with qualified column", alter.Column}
	}
	return alter
}

// changeColumn reads Hive's form, which declares the column again.
func (p *parser) changeColumn(alter *AlterColumn, table *Name) {
	column := p.alteredColumn(p.name(), table, "CHANGE")
	if column.Name != alter.Column.Last() || column.NotNull || column.Default != nil {
		p.failAt(column.At, "CHANGE COLUMN can change only a comment, here and in Spark: give the column's own name and type")
	}
	alter.Type = &column.Type
	if comment, ok := column.Metadata.Text(types.CommentKey); ok {
		alter.Comment = &comment
	}
}
