package syntax

import (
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
	Query                           *Query
	// Text is the query as written.
	Text string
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
	p.skipDescription()
	p.expect("AS")
	first, params := p.peek(0), len(p.parsed.Params)
	view.Query = p.query()
	if len(p.parsed.Params) > params {
		p.failAt(p.parsed.Params[params].At, "a parameter in a view's query is not supported")
	}
	if p.err == nil {
		view.Text = p.text[first.start:p.token(p.at-1).end]
	}
	return view
}

// skipDescription reads the clauses that describe an object and change no result.
func (p *parser) skipDescription() bool {
	start := p.at
	for {
		switch {
		case p.accept("COMMENT"):
			p.str()
		case p.accept("TBLPROPERTIES"):
			p.options(p.str)
		default:
			return p.at > start
		}
	}
}
