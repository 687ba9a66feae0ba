package syntax

import (
	"github.com/tenon-sql/tenon/internal/data/types"
)

// CreateTable is CREATE TABLE, with a schema, a query, or a location.
type CreateTable struct {
	Place
	Storage
	Name                 *Name
	Replace, IfNotExists bool
	Schema               []types.Field
	Query                *Query
}

func (*CreateTable) statement() {}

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
