package syntax

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// blockParser reads the control flow of a block, and has a parser of its own check each ordinary statement.
type blockParser struct {
	*parser
	// labels has those that are in scope, and conditions the declared names of errors.
	labels     map[string]labelKind
	conditions map[string]bool
}

type labelKind uint8

const (
	ofBlock labelKind = iota + 1
	ofLoop
	ofRow
)

// outermostBlock reads a statement that is a block.
func (p *parser) outermostBlock() Statement {
	const setting = "spark.sql.scripting.enabled"
	switch {
	case p.at > 0:
		p.unexpected("a statement that is no block")
	case !p.sees("BEGIN"):
		p.raise(p.here().At, p.syntaxError(), "syntax error: the outermost BEGIN ... END takes no label; put another around it")
	case p.dialect.NoScripting:
		p.raise(p.here().At, diag.ScriptingIsOff.With(setting), "a BEGIN ... END block needs %s", setting)
	}
	return blockParser{p, map[string]labelKind{}, map[string]bool{}}.compound("")
}

// inRole reads the text as what its Source says that it is.
func (p *parser) inRole() Statement {
	switch role := p.parsed.Source.Role; {
	case role == BlockValue:
		at := p.tag()
		return &Query{Place: at.Place, Root: &Project{Tag: at, Input: &OneRow{Tag: at}, Items: []SelectItem{{Expr: p.expr()}}}}
	case role == OwnStatement, p.sees("SET", "CATALOG") && p.peek(2).key != "=":
	case p.seesSetVariables() && p.peek(2).key != "=":
		p.take()
		p.raise(p.here().At, p.syntaxError(), "syntax error: in a block, write SET without %s", p.peek(0).key)
	case p.sees("SET"):
		return p.setVariables(1)
	case p.sees("RESET"):
		p.raise(p.here().At, p.syntaxError(), "syntax error: in a block, only EXECUTE IMMEDIATE changes a setting")
	}
	return p.statement()
}

func (p blockParser) compound(label string) *Compound {
	block := &Compound{Place: p.here(), Label: label}
	p.expect("BEGIN")
	p.accept("NOT", "ATOMIC")
	var conditions []string
	for p.sees("DECLARE") && !p.seesHandler() {
		if p.seesCondition() {
			conditions = append(conditions, p.condition())
		} else {
			block.Declarations = append(block.Declarations, p.simple())
		}
		p.expect(";")
	}
	for handled := map[string]bool{}; p.seesHandler(); p.expect(";") {
		block.Handlers = append(block.Handlers, p.handler(handled))
	}
	for !p.seesEndOfBody() {
		block.Body = append(block.Body, p.step(ofBlock))
		p.expect(";")
	}
	p.expect("END")
	for _, name := range conditions {
		delete(p.conditions, name)
	}
	return block
}

func (p blockParser) seesEndOfBody() bool {
	return p.peek(0).kind == tokenEnd || p.seesAny("END", "ELSE", "ELSEIF", "WHEN", "UNTIL")
}

// body reads the one or more statements of a branch or a loop.
func (p blockParser) body() (steps []Step) {
	for more := true; more; more = !p.seesEndOfBody() {
		steps = append(steps, p.step(ofLoop))
		p.expect(";")
	}
	return steps
}

// step reads a statement that comes after any declarations. It is directly in a block, or else in a branch or a loop.
func (p blockParser) step(in labelKind) Step {
	defer p.descend()()
	switch {
	case p.seesLabel() || p.seesAny("BEGIN", "WHILE", "REPEAT", "LOOP", "FOR"):
		return p.labelled()
	case p.sees("IF"):
		return p.choice("IF", "IF", "ELSEIF")
	case p.sees("CASE"):
		return p.choice("CASE", "WHEN", "WHEN")
	case p.seesAny("LEAVE", "ITERATE"):
		return p.jump()
	case p.sees("DECLARE"):
		p.refuseDeclaration(in)
	}
	return p.simple()
}

// simple reads an ordinary statement, up to its semicolon.
func (p blockParser) simple() *Simple {
	return &Simple{p.checked(BlockStatement, func() bool { return p.sees(";") })}
}

// checked reads tokens until ends reports true, and fails unless they parse by themselves.
func (p blockParser) checked(role Role, ends func() bool) Source {
	first := p.peek(0)
	if ends() || first.kind == tokenEnd {
		p.unexpected("a statement")
	}
	for p.peek(0).kind != tokenEnd && !ends() {
		p.take()
	}
	source := p.sourceSince(first, role)
	if p.err != nil {
		return source
	}
	inner := newParser(source)
	_, err := inner.whole()
	// What IDENTIFIER computes, and a parameter in the place of a literal, can be parsed only when the statement runs.
	if err != nil && !errors.As(err, new(ComputedNames)) && Markers(source) == nil {
		p.err = err
	} else if err == nil {
		p.parsed.Tables = append(p.parsed.Tables, inner.parsed.Tables...)
	}
	return source
}

func (p blockParser) sourceSince(first token, role Role) Source {
	if p.err != nil {
		return Source{}
	}
	source := Source{Text: p.text[first.start:p.token(p.at-1).end], Offset: p.spanSince(first).Start, Dialect: p.dialect, Role: role}
	p.parsed.Inner = append(p.parsed.Inner, source)
	return source
}

// value reads an expression. Its IDENTIFIER clauses are computed when it is, not when the block starts.
func (p blockParser) value() *Source {
	first, computed := p.peek(0), p.computed
	p.expr()
	p.computed, p.joins = computed, 0
	return new(p.sourceSince(first, BlockValue))
}

// choice reads IF or CASE, whose branches start with the words first and later.
func (p blockParser) choice(keyword, first, later string) *Choice {
	choice := &Choice{}
	if keyword != first {
		if p.take(); !p.sees(first) {
			choice.Operand = p.value()
		}
	}
	p.expect(first)
	for more := true; more; more = p.accept(later) {
		test := p.value()
		p.expect("THEN")
		choice.Branches = append(choice.Branches, Branch{*test, p.body()})
	}
	if p.accept("ELSE") {
		choice.Else = p.body()
	}
	p.expect("END", keyword)
	return choice
}
