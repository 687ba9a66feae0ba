package syntax

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// AddColumns is ALTER TABLE ... ADD COLUMNS.
type AddColumns struct {
	Columns []Column
	// After has, by a column's position, the one that it is to follow, or nil for FIRST.
	After map[int]*Name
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
		return "RENAME COLUMN", p.renameColumn()
	case p.accept("DROP", "COLUMN"), p.accept("DROP", "COLUMNS"):
		return "DROP COLUMNS", p.dropColumns()
	case p.accept("REPLACE", "COLUMNS"):
		return "REPLACE COLUMNS", p.needsOtherCatalog("REPLACE COLUMNS", nil)
	case p.accept("DROP", "CONSTRAINT"):
		return "DROP CONSTRAINT", p.dropConstraint()
	case p.accept("DROP", "FEATURE"):
		return "DROP FEATURE", p.needsOtherCatalog("DROP FEATURE", nil)
	case p.accept("ADD"):
		if !p.seesTableConstraint() {
			p.unexpected("COLUMNS or PARTITION")
		}
		return "ADD CONSTRAINT", p.addConstraint()
	}
	p.unexpected("ADD, ALTER, DROP, RENAME, SET or UNSET, and what to change")
	return "", nil
}

// needsOtherCatalog passes over the rest of a statement that is bound to be refused.
func (p *parser) needsOtherCatalog(feature string, column *Name) TableAction {
	for p.peek(0).kind != tokenEnd {
		p.take()
	}
	return &NeedsOtherCatalog{Feature: feature, Column: column}
}

func (p *parser) addColumns(table *Name) TableAction {
	add, nested, enclosed := &AddColumns{After: map[int]*Name{}}, false, p.accept("(")
	for ok := true; ok; ok = p.accept(",") {
		name := p.name()
		nested = nested || len(name.Parts) > 1
		add.Columns = append(add.Columns, p.alteredColumn(name, table, "ADD"))
		if after, given := p.columnPosition(); given {
			add.After[len(add.Columns)-1] = after
		}
	}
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
func (p *parser) columnPosition() (after *Name, given bool) {
	if p.accept("AFTER") {
		column := p.ident()
		return &Name{Place: column.Place, Parts: []string{column.Name}}, true
	}
	return nil, p.accept("FIRST")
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
	case p.sees("SET", "NOT", "NULL"):
		return p.needsOtherCatalog("ALTER COLUMN ... SET NOT NULL", alter.Column)
	case p.accept("DROP", "NOT", "NULL"):
		return p.changing("ALTER COLUMN ... DROP NOT NULL", alter.Column, &DropNotNull{alter.Column})
	case !p.seesAny("FIRST", "AFTER"):
		p.changeColumn(alter, table)
	}
	switch _, moves := p.columnPosition(); {
	case moves:
		return p.needsOtherCatalog("ALTER COLUMN ... FIRST | AFTER", alter.Column)
	case p.sees(","):
		return p.needsOtherCatalog("ALTER COLUMN in bulk", alter.Column)
	case len(alter.Column.Parts) > 1:
		return &NeedsOtherCatalog{Feature: "ALTER COLUMN with qualified column", Column: alter.Column}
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
