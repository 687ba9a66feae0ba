package syntax

// Insert is INSERT INTO or INSERT OVERWRITE a table.
type Insert struct {
	Place
	Table     *Name
	Overwrite bool
	// Options are those of WITH (...), which hide the table's own.
	Options   []Option
	Partition *PartitionSpec
	// IfNotExists leaves a partition that exists as it is.
	IfNotExists bool
	// Columns is the target column list, if any.
	Columns []Ident
	// ByName matches the query's columns to the table's by name.
	ByName       bool
	ReplaceWhere *Written
	Query        *Query
}

// InsertDirectory is INSERT OVERWRITE DIRECTORY. The path is in Location, or
// else in the option "path".
type InsertDirectory struct {
	Place
	Storage
	Query *Query
}

// MultiInsert is FROM ... INSERT ... INSERT, with two branches or more.
type MultiInsert struct {
	Place
	// Inserts has an *Insert or an *InsertDirectory for each branch, with the FROM and any WITH in its query.
	Inserts []Statement
	// Query stands for all of theirs in a report. Its root is a *Branches.
	Query *Query
}

// Branches is the queries of a MultiInsert, whose columns have nothing to do with each other.
type Branches struct {
	Tag
	Queries []*Query
}

func (*Insert) statement()          {}
func (*InsertDirectory) statement() {}
func (*MultiInsert) statement()     {}

// InsertsIn returns each *Insert and *InsertDirectory that a statement is or holds.
func InsertsIn(tree Statement) []Statement {
	switch tree := tree.(type) {
	case *Insert, *InsertDirectory:
		return []Statement{tree}
	case *MultiInsert:
		return tree.Inserts
	}
	return nil
}

// queryOrInsert reads a statement that may start with WITH.
func (p *parser) queryOrInsert() Statement {
	at, with := p.here(), p.with()
	p.parsed.InsertStart = at.At
	switch {
	case p.sees("INSERT"):
		return p.insert(with, p.query)
	case p.seesEdit():
		return p.edit(with)
	case p.sees("FROM") && p.insertFollows():
		return p.multiInsert(at, with)
	}
	return p.queryAfter(at, with)
}

func (p *parser) seesInsert() bool { return p.sees("INSERT", "INTO") || p.sees("INSERT", "OVERWRITE") }

// insertFollows reports whether an INSERT comes later in the statement.
func (p *parser) insertFollows() bool {
	for ahead := 0; p.peek(ahead).kind != tokenEnd; ahead++ {
		if next := p.peek(ahead + 1).key; p.peek(ahead).key == "INSERT" && (next == "INTO" || next == "OVERWRITE") {
			return true
		}
	}
	return false
}

func (p *parser) multiInsert(at Place, with []*CTE) Statement {
	p.expect("FROM")
	from := p.from()
	branch := func() *Query {
		tag := p.tag()
		return &Query{Place: tag.Place, Root: p.limits(tag, p.windows(tag, p.ordering(tag, p.selectClause(from))))}
	}
	branches := &Branches{Tag: Tag{Place: at}}
	multi := &MultiInsert{Place: at, Query: &Query{Place: at, Root: branches}}
	for len(multi.Inserts) == 0 || p.sees("INSERT") {
		p.lengthen()
		insert := p.insert(with, branch)
		multi.Inserts, branches.Queries = append(multi.Inserts, insert), append(branches.Queries, QueryIn(insert))
	}
	if len(multi.Inserts) == 1 {
		return multi.Inserts[0]
	}
	return multi
}

// insert reads one INSERT. Its query is read by rows, and comes under the WITH written before.
func (p *parser) insert(with []*CTE, rows func() *Query) Statement {
	at := p.here()
	query := func() *Query {
		query := rows()
		query.Root = under(with, Tag{Place: query.Place}, query.Root)
		return query
	}
	p.expect("INSERT")
	overwrite := p.expectAny("INTO", "OVERWRITE") == "OVERWRITE"
	if overwrite && (p.accept("DIRECTORY") || p.accept("LOCAL", "DIRECTORY")) {
		directory := p.directoryTarget(at)
		directory.Query = query()
		return directory
	}
	insert := p.tableTarget(at, overwrite)
	insert.Query = query()
	insert.Query.Inserted = true
	return insert
}

func (p *parser) directoryTarget(at Place) *InsertDirectory {
	directory := &InsertDirectory{Place: at}
	if p.peek(0).kind == tokenString {
		directory.Location = p.str()
	}
	if p.sees("ROW", "FORMAT") || p.sees("STORED", "AS", "TEXTFILE") {
		p.fail("Hive's text files (ROW FORMAT, STORED AS TEXTFILE) are not supported: write USING csv OPTIONS (sep ',', header false) in their place")
	}
	if columns := p.storage(&directory.Storage, p.str); columns != nil {
		p.failAt(directory.At, "PARTITIONED BY takes the names of the query's columns, without types")
	}
	return directory
}

func (p *parser) tableTarget(at Place, overwrite bool) *Insert {
	p.accept("TABLE")
	insert := &Insert{Place: at, Overwrite: overwrite, Table: p.name()}
	if p.sees("WITH", "(") {
		p.take()
		insert.Options = p.options(p.str)
	}
	if !overwrite && p.accept("REPLACE", "WHERE") {
		insert.ReplaceWhere = p.spelledExpr()
		return insert
	}
	insert.Partition = p.openPartitionSpec()
	if p.sees("IF", "NOT", "EXISTS") && (insert.Partition != nil || !overwrite) {
		insert.IfNotExists = true
		p.checkIfNotExists(insert)
		p.expect("IF", "NOT", "EXISTS")
	}
	if p.sees("(") && !p.seesSubquery() {
		insert.Columns = parenList(p, p.ident)
	} else {
		insert.ByName = p.accept("BY", "NAME")
	}
	return insert
}

func (p *parser) checkIfNotExists(insert *Insert) {
	if !insert.Overwrite {
		p.fail("IF NOT EXISTS goes with INSERT OVERWRITE of a partition, and not with INSERT INTO")
		return
	}
	for _, entry := range insert.Partition.Entries {
		if entry.Value == nil {
			p.fail("IF NOT EXISTS needs a value for the partition column %s", entry.Column.Name)
		}
	}
}
