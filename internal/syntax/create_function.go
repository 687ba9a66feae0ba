package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// ParseFunctionBody reads the text of a function's body, or of a parameter's default.
func (d Dialect) ParseFunctionBody(text string) (Expr, error) {
	return parseAll(d, text, (*parser).functionBody)
}

func (p *parser) createFunction() Statement {
	create := &CreateFunction{Place: p.here()}
	p.take()
	create.Replace = p.accept("OR", "REPLACE")
	create.Temporary = p.acceptAny("TEMP", "TEMPORARY") != ""
	p.expect("FUNCTION")
	create.IfNotExists = p.accept("IF", "NOT", "EXISTS")
	create.Name = p.name()
	if p.accept("AS") {
		p.javaFunction(create)
	} else {
		p.sqlFunction(create)
	}
	switch parts := create.Name.Parts; {
	case create.Replace && create.IfNotExists:
		p.raise(create.At, diag.RoutineReplacedIfNotExists.With(), "OR REPLACE and IF NOT EXISTS cannot be used together")
	case create.Temporary && create.IfNotExists:
		p.raise(create.At, diag.TempFunctionIfNotExists.With(), "a temporary function cannot have IF NOT EXISTS; use OR REPLACE")
	case create.Temporary && len(parts) == 2:
		p.raise(create.Name.At, diag.TempFunctionWithDatabase.With(parts[0]), "a temporary function is in no database")
	case create.Temporary && len(parts) > 2:
		p.raise(create.Name.At, diag.MultiPartName.With("CREATE TEMPORARY FUNCTION", diag.Parts(parts)), "a temporary function is in no database")
	}
	return create
}

func (p *parser) javaFunction(create *CreateFunction) {
	at := p.here()
	if create.Class = p.str(); create.Class == "" {
		p.failAt(at.At, "the name of the class is empty")
	}
	if p.accept("USING") {
		create.Resources = list(p, func() Resource { return Resource{Kind: p.expectAny("JAR", "FILE", "ARCHIVE"), Path: p.str()} })
	}
}

func (p *parser) sqlFunction(create *CreateFunction) {
	if !p.accept("(", ")") {
		create.Parameters = parenList(p, func() Parameter { return p.parameter(true) })
	}
	switch {
	case p.accept("RETURNS", "TABLE"):
		if create.Table = true; p.sees("(") {
			create.Columns = parenList(p, func() Parameter { return p.parameter(false) })
		}
	case !p.sees("RETURNS", "NULL") && p.accept("RETURNS"):
		create.Returns = new(p.dataType())
	}
	for seen := map[string]bool{}; p.err == nil && !p.accept("RETURN"); {
		at, kind := p.here(), p.characteristic(create)
		if seen[kind] {
			p.raise(at.At, diag.DuplicateClauses.With(kind), "the function has two %s clauses", kind)
		}
		seen[kind] = true
	}
	create.Body = p.writtenExpr("a function's definition", p.functionBody)
}

func (p *parser) parameter(takesDefault bool) Parameter {
	parameter := Parameter{Ident: p.ident(), Type: p.dataType()}
	for commented := false; ; {
		switch at := p.here(); {
		case !commented && p.accept("COMMENT"):
			parameter.Comment, commented = p.str(), true
		case takesDefault && parameter.Default == nil && p.accept("DEFAULT"):
			parameter.Default = p.writtenExpr("a function's definition", p.expr)
		case p.accept("NOT", "NULL"):
			p.raise(at.At, diag.NotNullParameter.With(parameter.Name), "a function's parameters and columns cannot be NOT NULL")
		case takesDefault && p.accept("GENERATED"):
			p.raise(at.At, diag.GeneratedParameter.With(), "a parameter cannot be generated")
		case takesDefault && p.acceptAny("CONSTRAINT", "CHECK", "UNIQUE", "PRIMARY", "REFERENCES") != "":
			p.raise(at.At, diag.ParameterWithConstraint.With(), "a parameter cannot have a constraint")
		default:
			return parameter
		}
	}
}

// characteristic reads one clause between the result's type and RETURN, and returns Spark's name for its kind.
func (p *parser) characteristic(create *CreateFunction) string {
	at := p.here()
	switch {
	case p.accept("COMMENT"):
		create.Comment = p.str()
		return "COMMENT"
	case p.accept("LANGUAGE"):
		if language := p.ident(); !strings.EqualFold(language.Name, "SQL") {
			p.failAt(language.At, "a function in the language %s is not supported", language.Name)
		}
		return "LANGUAGE"
	case p.accept("DETERMINISTIC"), p.accept("NOT", "DETERMINISTIC"): // the body decides
		return "DETERMINISTIC"
	case p.accept("CONTAINS", "SQL"):
		create.DataAccess = ContainsSQL
		return "SQL DATA ACCESS"
	case p.accept("READS", "SQL", "DATA"):
		create.DataAccess = ReadsSQLData
		return "SQL DATA ACCESS"
	case p.accept("CALLED", "ON", "NULL", "INPUT"):
		return "NULL CALL"
	case p.accept("SQL", "SECURITY", "DEFINER"):
		return "SQL SECURITY RIGHTS"
	}
	for _, clause := range [...]string{"SPECIFIC", "NO SQL", "MODIFIES SQL DATA", "RETURNS NULL ON NULL INPUT", "SQL SECURITY INVOKER"} {
		if p.sees(strings.Fields(clause)...) {
			p.failAt(at.At, "%s is not allowed for a SQL function", clause)
		}
	}
	p.unexpected("RETURN")
	return ""
}

func (p *parser) functionBody() Expr {
	if !p.queryAt(p.at) {
		return p.expr()
	}
	at, start := p.here(), p.peek(0).start
	query := p.query()
	query.Text = p.text[start:p.peek(0).start]
	return &Subquery{Place: at, Query: query}
}
