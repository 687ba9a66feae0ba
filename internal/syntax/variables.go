package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// DeclareVariables is DECLARE. It has a Type, a Default, or both.
type DeclareVariables struct {
	Place
	Names   []*Name
	Replace bool
	Type    *types.Type
	Default Expr
}

// SetVariables is SET VAR. A list of assignments arrives as a query of their values.
type SetVariables struct {
	Place
	Names []*Name
	Query *Query
	// ReadsTables says that the query has a plan worth a report.
	ReadsTables bool
}

// DropVariable is DROP TEMPORARY VARIABLE.
type DropVariable struct {
	Place
	Name     *Name
	IfExists bool
}

// ExecuteImmediate is EXECUTE IMMEDIATE. A session replaces it with the statement that it stands for.
type ExecuteImmediate struct {
	Place
	Text Expr
	Into []*Name
	// Using has at most one alias for each argument.
	Using []SelectItem
}

func (*DeclareVariables) statement() {}
func (*SetVariables) statement()     {}
func (*DropVariable) statement()     {}
func (*ExecuteImmediate) statement() {}

func (p *parser) declare() Statement {
	declare := &DeclareVariables{Place: p.here()}
	p.take()
	declare.Replace = p.accept("OR", "REPLACE")
	if p.peek(1).isName() {
		p.acceptAny("VAR", "VARIABLE")
	}
	declare.Names = list(p, p.name)
	if p.peek(0).isName() && !p.sees("DEFAULT") {
		if p.sees("NOT", "EXISTS") {
			p.unexpected("a type; DECLARE has OR REPLACE, but no IF NOT EXISTS")
		}
		declare.Type = new(p.dataType())
	}
	if p.acceptAny("DEFAULT", "=") != "" {
		declare.Default = p.expr()
	} else if declare.Type == nil && p.peek(0).kind == tokenEnd {
		p.raise(declare.At, diag.VariableTypeOrDefaultRequired.With(), "a variable needs a type or a value, as in DECLARE n INT or DECLARE n = 1")
	}
	return declare
}

func (p *parser) seesSetVariables() bool {
	return (p.sees("SET", "VAR") || p.sees("SET", "VARIABLE")) && (p.peek(2).isName() || p.peek(2).key == "(" && p.peek(3).isName())
}

// setVariables reads a statement that has so many words before its first variable.
func (p *parser) setVariables(words int) Statement {
	set := &SetVariables{Place: p.here()}
	p.at += words
	if p.sees("(") {
		set.Names = parenList(p, p.name)
		p.expect("=")
		set.Query = p.subquery()
	} else {
		var texts []string
		at := p.tag()
		values := list(p, func() SelectItem {
			name := p.name()
			p.expect("=")
			first, value := p.peek(0), SelectItem{Expr: p.expr()}
			text := p.text[first.start:max(first.start, p.token(p.at-1).end)]
			// Spark names a computed value after its variable, so later ones in the list see it as an alias.
			if _, isName := value.Expr.(*Name); !isName {
				value.Aliases, text = []Ident{{Place: name.Place, Name: name.Last()}}, text+" AS "+QuoteName(name.Last())
			}
			set.Names, texts = append(set.Names, name), append(texts, text)
			return value
		})
		set.Query = &Query{Place: at.Place, Root: &Project{Tag: at, Input: &OneRow{Tag: at}, Items: values}}
		set.Query.Text = "SELECT " + strings.Join(texts, ", ")
	}
	set.ReadsTables = len(p.parsed.Tables) > 0
	return set
}

func (p *parser) seesDropVariable() bool {
	return p.sees("DROP") && (p.peek(1).key == "TEMPORARY" || p.peek(1).key == "TEMP") && (p.peek(2).key == "VARIABLE" || p.peek(2).key == "VAR")
}

func (p *parser) dropVariable() Statement {
	drop := &DropVariable{Place: p.here()}
	p.at += 3
	drop.IfExists = p.accept("IF", "EXISTS")
	drop.Name = p.name()
	return drop
}

func (p *parser) executeImmediate() Statement {
	execute := &ExecuteImmediate{Place: p.here()}
	p.expect("EXECUTE", "IMMEDIATE")
	execute.Text = p.expr()
	if p.accept("INTO") {
		execute.Into = list(p, p.name)
	}
	if !p.accept("USING") {
		return execute
	}
	if p.sees("(") && !p.seesSubquery() && p.token(p.closer[p.at]+1).kind == tokenEnd {
		execute.Using = parenList(p, p.argument)
	} else {
		execute.Using = list(p, p.argument)
	}
	return execute
}

func (p *parser) argument() SelectItem {
	item := SelectItem{Expr: p.expr()}
	if p.accept("AS") || p.peek(0).isName() {
		item.Aliases = []Ident{p.ident()}
	}
	return item
}
