package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

// functionStatement reads a statement about functions or their resources, and returns nil if the next is of another kind.
func (p *parser) functionStatement() Statement {
	switch first := p.peek(0).key; {
	case first == "CREATE" && p.seesFunctionAfter("OR", "REPLACE", "TEMP", "TEMPORARY"):
		return p.createFunction()
	case first == "DROP" && p.seesFunctionAfter("TEMP", "TEMPORARY"):
		return p.dropFunction()
	case first == "REFRESH" && p.seesFunctionAfter() && p.peek(2).isName():
		at := p.here()
		p.expect("REFRESH", "FUNCTION")
		return &RefreshFunction{Place: at, Name: p.name()}
	case (first == "DESCRIBE" || first == "DESC") && p.seesFunctionAfter() && p.peek(2).kind != tokenEnd:
		return p.describeFunction()
	case p.sees("SHOW", "FUNCTIONS"), first == "SHOW" && p.peek(2).key == "FUNCTIONS" && !listsByPattern(p.peek(1).key):
		return p.showFunctions()
	case first == "ADD":
		return p.resources()
	case first == "LIST":
		return (*ListResources)(p.resources())
	}
	return nil
}

// listsByPattern reports whether a name after SHOW what is a pattern.
func listsByPattern(what string) bool {
	return what == "TABLES" || what == "VIEWS" || what == "DATABASES" || what == "SCHEMAS" || what == "NAMESPACES" ||
		what == "CATALOGS" || what == "PARTITIONS" || what == "TBLPROPERTIES"
}

// seesFunctionAfter reports whether FUNCTION follows the next word and any of the optional ones.
func (p *parser) seesFunctionAfter(optional ...string) bool {
	ahead := 1
	for _, key := range optional {
		if p.peek(ahead).key == key {
			ahead++
		}
	}
	return p.peek(ahead).key == "FUNCTION"
}

func (p *parser) dropFunction() Statement {
	drop := &DropFunction{Place: p.here()}
	p.take()
	drop.Temporary = p.acceptAny("TEMP", "TEMPORARY") != ""
	p.expect("FUNCTION")
	drop.IfExists = p.accept("IF", "EXISTS")
	if drop.Name = p.name(); drop.Temporary && len(drop.Name.Parts) > 1 {
		c := diag.MultiPartName.With("DROP TEMPORARY FUNCTION", diag.Parts(drop.Name.Parts))
		p.raise(drop.Name.At, c, "a temporary function is in no database")
	}
	return drop
}

func (p *parser) describeFunction() Statement {
	describe := &DescribeFunction{Place: p.here()}
	p.take()
	p.take()
	describe.Extended = p.peek(1).kind != tokenEnd && p.peek(1).key != "." && p.accept("EXTENDED")
	switch at := p.here(); p.peek(0).kind {
	case tokenString:
		describe.Name = &Name{Place: at, Parts: []string{p.str()}}
	case tokenSymbol:
		describe.Name = &Name{Place: at, Parts: []string{p.take().key}}
	default:
		describe.Name = p.name()
	}
	return describe
}

func (p *parser) showFunctions() Statement {
	show := &ShowFunctions{Place: p.here(), User: true, System: true, Pattern: "*"}
	p.take()
	if !p.sees("FUNCTIONS") {
		switch scope := p.ident(); strings.ToUpper(scope.Name) {
		case "USER":
			show.System = false
		case "SYSTEM":
			show.User = false
		case "ALL":
		default:
			p.raise(scope.At, diag.ShowFunctionsInvalidScope.With(scope.Name), "SHOW FUNCTIONS takes USER, SYSTEM or ALL, not %s", scope.Name)
		}
	}
	p.expect("FUNCTIONS")
	if p.acceptAny("FROM", "IN") != "" {
		show.Database = p.name()
	}
	switch like := p.accept("LIKE"); {
	case p.peek(0).kind == tokenString:
		show.Pattern = p.str()
	case like || p.peek(0).isName():
		name := p.name()
		if show.Database != nil {
			p.raise(name.At, diag.ShowFunctionsInvalidPattern.With(name.String()), "after a database, the pattern must be a string")
		}
		if show.Pattern = name.Last(); len(name.Parts) > 1 {
			show.Database = &Name{Place: name.Place, Parts: name.Parts[:len(name.Parts)-1]}
		}
	}
	return show
}

// resourcePath is a path in quotes, or one without spaces.
var resourcePath = lazyregexp.New(`"([^"]*)"|'([^']*)'|(\S+)`)

// resources reads ADD or LIST with its paths, which are not made of SQL's tokens.
func (p *parser) resources() *AddResources {
	statement, adds := &AddResources{Place: p.here()}, p.take().key == "ADD"
	if !p.seesAny("JAR", "JARS", "FILE", "FILES", "ARCHIVE", "ARCHIVES") {
		p.unexpected("JAR, FILE or ARCHIVE")
	}
	statement.Kind = strings.TrimSuffix(p.peek(0).key, "S")
	for _, match := range resourcePath().FindAllStringSubmatch(p.restAfterWord(), -1) {
		statement.Paths = append(statement.Paths, match[1]+match[2]+match[3])
	}
	if adds && statement.Paths == nil {
		p.unexpected("a path")
	}
	return statement
}
