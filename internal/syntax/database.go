package syntax

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// CreateDatabase is CREATE DATABASE, SCHEMA or NAMESPACE.
type CreateDatabase struct {
	Place
	Name        *Name
	IfNotExists bool
	DatabaseEdit
}

// AlterDatabase is ALTER DATABASE or COMMENT ON DATABASE.
type AlterDatabase struct {
	Place
	Name *Name
	DatabaseEdit
}

// DatabaseEdit is what a statement says about a database.
type DatabaseEdit struct {
	// Location is empty if the statement gives none.
	Location string
	// Set has the comment too, as a property.
	Set   []Option
	Unset []Option
}

// DropDatabase is DROP DATABASE.
type DropDatabase struct {
	Place
	Name              *Name
	IfExists, Cascade bool
}

func (*CreateDatabase) statement() {}
func (*AlterDatabase) statement()  {}
func (*DropDatabase) statement()   {}

var databaseWords = []string{"DATABASE", "SCHEMA", "NAMESPACE"}

// seesDatabaseStatement reports whether databaseStatement is to read what follows.
func (p *parser) seesDatabaseStatement() bool {
	return p.seesAny("CREATE", "ALTER", "DROP") && slices.Contains(databaseWords, p.peek(1).key) ||
		p.sees("COMMENT", "ON") && slices.Contains(databaseWords, p.peek(2).key)
}

func (p *parser) databaseStatement() Statement {
	at, verb := p.here(), p.take().key
	p.accept("ON")
	p.take()
	switch verb {
	case "CREATE":
		return p.createDatabase(at)
	case "ALTER":
		return p.alterDatabase(at)
	case "DROP":
		return &DropDatabase{Place: at, IfExists: p.accept("IF", "EXISTS"), Name: p.name(), Cascade: p.acceptAny("RESTRICT", "CASCADE") == "CASCADE"}
	}
	alter, comment := &AlterDatabase{Place: at, Name: p.name()}, Option{Place: at, Key: "comment"}
	if p.expect("IS"); !p.accept("NULL") {
		comment.Value = p.str()
	}
	alter.Set = []Option{comment}
	return alter
}

func (p *parser) createDatabase(at Place) Statement {
	create := &CreateDatabase{Place: at, IfNotExists: p.accept("IF", "NOT", "EXISTS"), Name: p.name()}
	var comment []Option
	var seen []string
	for p.seesAny("COMMENT", "LOCATION", "WITH") {
		here, clause := p.here(), p.take().key
		switch clause {
		case "COMMENT":
			comment = []Option{{Place: here, Key: "comment", Value: p.str()}}
		case "LOCATION":
			create.Location = p.tableLocation()
		default:
			clause = "WITH " + p.expectAny("DBPROPERTIES", "PROPERTIES")
			create.Set = p.properties()
		}
		if slices.Contains(seen, clause) {
			p.raise(here.At, diag.DuplicateClauses.With(clause), "%s is given twice", clause)
		}
		if seen = append(seen, clause); slices.Contains(seen, "WITH DBPROPERTIES") && slices.Contains(seen, "WITH PROPERTIES") {
			p.raise(here.At, diag.PropertiesAndDBProperties.With(), "PROPERTIES and DBPROPERTIES are one clause, which is given twice")
		}
	}
	p.refuseDatabaseCollation()
	create.Set = append(create.Set, comment...)
	return create
}

func (p *parser) alterDatabase(at Place) Statement {
	alter := &AlterDatabase{Place: at, Name: p.name()}
	if p.accept("SET", "LOCATION") {
		alter.Location = p.tableLocation()
		return alter
	}
	p.refuseDatabaseCollation()
	verb := p.expectAny("SET", "UNSET")
	if p.expectAny("DBPROPERTIES", "PROPERTIES"); verb == "SET" {
		alter.Set = p.properties()
	} else {
		alter.Unset = parenList(p, p.optionKey)
	}
	return alter
}
