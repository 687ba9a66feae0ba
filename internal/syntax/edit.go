package syntax

import "github.com/tenon-sql/tenon/internal/base/diag"

// Edit is a *Delete, an *Update or a *Merge. It is a node too, which yields the rows that change.
type Edit interface {
	Statement
	Node
	Head() *EditHead
}

// EditHead is what every Edit has.
type EditHead struct {
	Tag
	// Verb is DELETE, UPDATE or MERGE.
	Verb string
	// With has the queries that are named before the statement.
	With  []*CTE
	Table *Name
	// Alias has no name if none is written.
	Alias Ident
}

// Head implements Edit.
func (h *EditHead) Head() *EditHead { return h }

func (*EditHead) statement() {}

// Delete is DELETE FROM. Where is nil for all rows.
type Delete struct {
	EditHead
	Where *Written
}

// Update is UPDATE ... SET. Where is nil for all rows.
type Update struct {
	EditHead
	Set   []Assignment
	Where *Written
}

// Assignment gives a value to a column, or to a field of one.
type Assignment struct {
	Column *Name
	Value  Expr
}

// seesEdit goes by the first word alone, so that a slip after it gets an error about this statement.
func (p *parser) seesEdit() bool { return p.seesAny("DELETE", "UPDATE", "MERGE") }

func (p *parser) edit(with []*CTE) Edit {
	head := EditHead{Tag: p.tag(), Verb: p.take().key, With: with}
	switch head.Verb {
	case "DELETE":
		p.expect("FROM")
		p.editTarget(&head)
		return &Delete{EditHead: head, Where: p.conditionAfter("WHERE")}
	case "UPDATE":
		p.editTarget(&head)
		p.expect("SET")
		return &Update{EditHead: head, Set: list(p, p.assignment), Where: p.conditionAfter("WHERE")}
	}
	return p.merge(head)
}

func (p *parser) editTarget(head *EditHead) {
	use := len(p.parsed.Tables)
	head.Table = p.tableName()
	// Spark does not reserve SET, so it is an alias if another follows.
	if head.Verb != "UPDATE" || !p.sees("SET") || p.sees("SET", "SET") && p.peek(2).key != "=" {
		head.Alias = p.editAlias(head.Verb)
	}
	if head.Alias.Name == "" {
		p.parsed.Tables[use].AliasAt = p.parsed.Tables[use].Span.End
	}
}

func (p *parser) editAlias(verb string) Ident {
	alias := p.alias(p.tag(), nil)
	if alias.Columns != nil {
		p.raise(alias.Columns[0].At, diag.ColumnAliasesNotAllowed.With(verb), "an alias in %s cannot rename columns: name them in a subquery", verb)
	}
	return alias.Name
}

func (p *parser) assignment() Assignment {
	column := p.name()
	p.expectAny("=", "==")
	return Assignment{Column: column, Value: p.expr()}
}

// conditionAfter reads a keyword and a condition, or returns nil if the keyword is not next.
func (p *parser) conditionAfter(keyword string) *Written {
	if !p.accept(keyword) {
		return nil
	}
	return p.spelledExpr()
}

// spelledExpr reads an expression whose text is only for show, and so may have parameters.
func (p *parser) spelledExpr() *Written {
	first, e := p.peek(0), p.expr()
	if p.err != nil {
		return &Written{Expr: e}
	}
	return &Written{Expr: e, Text: p.text[first.start:p.token(p.at-1).end]}
}
