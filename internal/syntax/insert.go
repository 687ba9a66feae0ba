package syntax

// Insert is INSERT INTO or INSERT OVERWRITE a table.
type Insert struct {
	Place
	Table     *Name
	Overwrite bool
	// Columns is the target column list, if any.
	Columns []Ident
	// ByName matches the query's columns to the table's by name.
	ByName bool
	Query  *Query
}

// InsertDirectory is INSERT OVERWRITE DIRECTORY. The path is in Location, or
// else in the option "path".
type InsertDirectory struct {
	Place
	Storage
	Query *Query
}

func (*Insert) statement()          {}
func (*InsertDirectory) statement() {}

func (p *parser) insert(with []*CTE) Statement {
	insert := &Insert{Place: p.here()}
	p.take()
	insert.Overwrite = p.expectAny("INTO", "OVERWRITE") == "OVERWRITE"
	if insert.Overwrite && (p.accept("DIRECTORY") || p.accept("LOCAL", "DIRECTORY")) {
		directory := &InsertDirectory{Place: insert.Place}
		if p.peek(0).kind == tokenString {
			directory.Location = p.str()
		}
		if columns := p.storage(&directory.Storage, p.str); columns != nil {
			p.failAt(directory.At, "PARTITIONED BY takes the names of the query's columns, without types")
		}
		directory.Query = p.insertQuery(with)
		return directory
	}
	p.accept("TABLE")
	insert.Table = p.name()
	if p.sees("PARTITION", "(") {
		p.unsupported("INSERT with a PARTITION clause")
	}
	if p.sees("(") && !p.seesSubquery() {
		insert.Columns = parenList(p, p.ident)
	} else {
		insert.ByName = p.accept("BY", "NAME")
	}
	insert.Query = p.insertQuery(with)
	return insert
}

// insertQuery reads an INSERT's query, under the WITH written before INSERT.
func (p *parser) insertQuery(with []*CTE) *Query {
	query := p.query()
	query.Root = under(with, Tag{Place: query.Place}, query.Root)
	return query
}
