package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func (p *parser) create() Statement {
	at := p.here()
	p.take()
	replace := p.accept("OR", "REPLACE")
	if p.sees("GLOBAL") {
		p.unsupported("a GLOBAL TEMPORARY view")
	}
	temporary := p.acceptAny("TEMP", "TEMPORARY") != ""
	p.accept("EXTERNAL")
	kind := p.objectKind("CREATE", "TABLE", "VIEW")
	ifNotExists := p.accept("IF", "NOT", "EXISTS")
	if replace && ifNotExists {
		p.failAt(at.At, "OR REPLACE and IF NOT EXISTS cannot be used together")
	}
	name := p.name()
	switch {
	case kind == "TABLE":
		return p.createTable(&CreateTable{Place: at, Name: name, Replace: replace, IfNotExists: ifNotExists})
	case p.sees("USING") || p.sees("(") && p.token(p.closer[p.at]+1).key == "USING":
		view := &CreateFileView{Place: at, Name: name, Replace: replace}
		if p.sees("(") {
			view.Schema = parenList(p, p.field)
		}
		view.Schema = append(view.Schema, p.storage(&view.Storage, p.str)...)
		return view
	}
	return p.createView(&CreateView{Place: at, Name: name, Replace: replace, Temporary: temporary, IfNotExists: ifNotExists})
}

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

func (p *parser) createTable(table *CreateTable) Statement {
	if p.sees("LIKE") {
		p.unsupported("CREATE TABLE LIKE")
	}
	if p.sees("(") && !p.seesSubquery() {
		table.Schema = parenList(p, p.field)
	}
	table.Schema = append(table.Schema, p.storage(&table.Storage, p.stringValue)...)
	if p.accept("AS") || p.queryAt(p.at) {
		if table.Schema != nil {
			p.failAt(table.At, "CREATE TABLE AS takes its columns from the query, so it cannot list them")
		}
		table.Query = p.query()
	}
	return table
}

// storage reads USING, OPTIONS and the like, in any order. It returns the
// partition columns that were declared with a type. value reads an option's string.
func (p *parser) storage(storage *Storage, value func() string) (declared []types.Field) {
	for {
		switch {
		case p.accept("USING"), p.accept("STORED", "AS"):
			storage.Format = strings.ToLower(p.name().String())
		case p.accept("OPTIONS"):
			storage.Options = append(storage.Options, p.options(value)...)
		case p.accept("LOCATION"):
			storage.Location = p.str()
		case p.accept("PARTITIONED", "BY"):
			storage.PartitionedBy = parenList(p, func() Ident {
				if !p.peek(1).isName() {
					return p.ident()
				}
				at, field := p.here(), p.field()
				declared = append(declared, field)
				return Ident{Place: at, Name: field.Name}
			})
		case p.sees("CLUSTERED", "BY"), p.sees("CLUSTER", "BY"), p.sees("SKEWED", "BY"), p.sees("ROW", "FORMAT"):
			p.unsupported(p.peek(0).key + " " + p.peek(1).key)
		case !p.skipDescription():
			return declared
		}
	}
}

func (p *parser) options(value func() string) []Option {
	return parenList(p, func() Option { return p.option(value) })
}

func (p *parser) option(value func() string) Option {
	option := Option{Place: p.here()}
	if p.peek(0).kind == tokenString {
		option.Key = p.unquote(p.textOf(p.take()))
	} else {
		option.Key = p.name().String()
	}
	p.accept("=")
	switch {
	case p.seesAny("TRUE", "FALSE"):
		option.Value = strings.ToLower(p.take().key)
	case p.peek(0).kind == tokenNumber:
		option.Value = p.textOf(p.take())
	default:
		option.Value = value()
	}
	return option
}
