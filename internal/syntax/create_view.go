package syntax

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// CreateView is CREATE VIEW ... AS query.
type CreateView struct {
	Place
	Name                            *Name
	Replace, Temporary, IfNotExists bool
	Global                          bool
	Columns                         []Ident
	Comments                        []types.Metadata // one for each of Columns
	Comment                         string
	Properties                      []Option
	// Collation is what follows DEFAULT COLLATION, or zero.
	Collation types.Collation
	// Mode is what follows WITH SCHEMA, or empty.
	Mode string
	ViewQuery
}

// ViewQuery is a view's query, with its text as written.
type ViewQuery struct {
	Query *Query
	Text  string
}

// AlterView is ALTER VIEW with either a query or WITH SCHEMA.
type AlterView struct {
	Place
	Name *Name
	Mode string
	ViewQuery
}

// CreateFileView is CREATE TEMPORARY VIEW name [(schema)] USING format OPTIONS (...).
type CreateFileView struct {
	Place
	Storage
	Name            *Name
	Replace, Global bool
	// Schema is nil unless the statement gives one.
	Schema []types.Field
}

func (*AlterView) statement()      {}
func (*CreateView) statement()     {}
func (*CreateFileView) statement() {}

func (p *parser) createView(view *CreateView) Statement {
	if p.sees("(") {
		view.Columns = parenList(p, func() Ident {
			name := p.ident()
			view.Comments = append(view.Comments, p.comment())
			return name
		})
	}
	for seen := map[string]bool{}; !p.sees("AS") && p.err == nil; {
		at, clause := p.here().At, p.viewClause(view)
		if seen[clause] {
			p.raise(at, diag.DuplicateClauses.With(clause), "%s is given twice", clause)
		}
		seen[clause] = true
	}
	view.ViewQuery = p.viewQuery()
	return view
}

// viewClause reads one of the clauses before AS, and returns its name.
func (p *parser) viewClause(view *CreateView) string {
	switch at := p.here().At; {
	case p.accept("COMMENT"):
		view.Comment = p.str()
		return "COMMENT"
	case p.accept("TBLPROPERTIES"):
		view.Properties = p.properties()
		return "TBLPROPERTIES"
	case p.accept("WITH", "SCHEMA"):
		if view.Temporary {
			p.raise(at, diag.TemporaryViewWithSchemaMode.With(), "a temporary view cannot have WITH SCHEMA")
		}
		view.Mode = p.schemaMode()
		return "WITH SCHEMA"
	case p.accept("DEFAULT", "COLLATION"):
		view.Collation = p.collation()
		return "DEFAULT COLLATION"
	}
	p.unexpected("AS")
	return ""
}

func (p *parser) schemaMode() string {
	if p.accept("TYPE", "EVOLUTION") {
		return "TYPE EVOLUTION"
	}
	return p.expectAny("BINDING", "COMPENSATION", "EVOLUTION")
}

func (p *parser) viewQuery() (view ViewQuery) {
	p.accept("AS")
	view.Text = p.writtenText("a view's query", func() { view.Query = p.query() })
	return view
}

func (p *parser) alterView() Statement {
	alter := &AlterView{Place: p.here()}
	p.expect("ALTER", "VIEW")
	alter.Name = p.name()
	if shared := p.alterRelation(alter.Place, alter.Name, true); shared != nil {
		return shared
	}
	if p.accept("WITH", "SCHEMA") {
		alter.Mode = p.schemaMode()
	} else {
		alter.ViewQuery = p.viewQuery()
	}
	return alter
}
