package bind

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// unaliasedTable binds a table that goes by its own name.
func (b *binder) unaliasedTable(table *syntax.Table, in enclosing) (*relation, error) {
	r, own, err := b.countedTable(table, in)
	if err != nil {
		return nil, err
	}
	return b.underHints(qualified(r, own), in.hints, table.Name.Parts...), nil
}

func (b *binder) countedTable(table *syntax.Table, in enclosing) (*relation, qualifier, error) {
	if err := b.spendRelation(table); err != nil {
		return nil, qualifier{}, err
	}
	return b.table(table, in)
}

func (b *binder) alias(alias *syntax.Alias, in enclosing) (*relation, error) {
	r, err := b.aliasInput(alias, in.sealed())
	if function, ok := alias.Input.(*syntax.TableFunction); ok && err == nil && alias.Columns != nil && len(alias.Columns) != len(r.slots) {
		c := diag.TableValueAliasMismatch.With(function.Call.Name, len(alias.Columns), len(r.slots))
		return nil, b.raise(alias.Name, c, "%s names %d columns, but there are %d", alias.Name.Name, len(alias.Columns), len(r.slots))
	}
	if err == nil {
		r, err = b.aliased(r, alias.Name, alias.Columns)
	}
	if err != nil {
		return nil, err
	}
	if table, ok := alias.Input.(*syntax.Table); ok && in.hints != nil {
		name := strings.ToLower(table.Name.Last())
		in.hints.aliases[name] = append(in.hints.aliases[name], alias.Name.Name)
	}
	return b.underHints(r, in.hints, alias.Name.Name), nil
}

// aliasInput counts a subquery or a nested join against the limits, and keeps a table's own name off its columns.
func (b *binder) aliasInput(alias *syntax.Alias, in enclosing) (*relation, error) {
	switch input := alias.Input.(type) {
	case *syntax.Table:
		r, _, err := b.countedTable(input, in)
		b.inputs = withLineage(nil, input, r, nil)
		return r, err
	case *syntax.TableFunction:
		if alias.Columns != nil && b.isUnknownTable(input.Call) {
			g, err := b.opaqueGenerator(input.Call, alias.Columns, in.within(tableArgument, nil))
			if err != nil {
				return nil, err
			}
			return relationOf(g.over(&logical.OneRow{})), nil
		}
		return b.relation(input, in)
	case *syntax.Values, *syntax.Join, *syntax.Sample, *syntax.Pivot, *syntax.Unpivot, *syntax.Alias:
	default:
		defer func() { b.depth-- }()
		if err := b.spendLevel(input); err != nil {
			return nil, err
		}
	}
	if err := b.spendRelation(alias); err != nil {
		return nil, err
	}
	return b.relation(alias.Input, in)
}

// aliased puts a relation's columns under one table name, and renames them unless columns is nil.
func (b *binder) aliased(r *relation, name syntax.Ident, columns []syntax.Ident) (*relation, error) {
	if columns != nil {
		if count := len(visible(r.slots)); len(columns) != count {
			return nil, b.raise(name, diag.AssignmentArityMismatch.With(len(columns), count), "%s names %d columns, but there are %d", name.Name, len(columns), count)
		}
		r = renamed(r, identNames(columns))
	}
	return qualified(r, qualifier{name: name.Name}), nil
}

// qualified puts a relation's columns under one table name and hides what else it had.
// A plan shows a column under the first name that it is given.
func qualified(r *relation, table qualifier) *relation {
	slots := visible(r.slots)
	var copies []logical.Column
	var replacements map[*logical.Column]*logical.Column
	for i, s := range slots {
		slots[i].table = table
		if s.column.Qualifier != "" || table.name == "" {
			continue
		}
		if copies == nil {
			copies, replacements = make([]logical.Column, len(slots)), make(map[*logical.Column]*logical.Column, len(slots))
		}
		if replacements[s.column] == nil {
			copies[i], replacements[s.column] = *s.column, &copies[i]
			copies[i].Qualifier = table.name
		}
		slots[i].column = replacements[s.column]
	}
	return &relation{node: replaceColumns(r.node, replacements), slots: slots}
}
