package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

func (p blockParser) seesHandler() bool {
	return p.sees("DECLARE", "EXIT", "HANDLER") || p.sees("DECLARE", "CONTINUE", "HANDLER")
}

func (p blockParser) seesCondition() bool {
	return p.sees("DECLARE") && p.peek(2).key == "CONDITION" && (p.peek(3).key == ";" || p.peek(3).key == "FOR")
}

// refuseDeclaration fails at one that is not at the start of a block.
func (p blockParser) refuseDeclaration(in labelKind) {
	at := p.here().At
	switch {
	case p.seesHandler():
		p.raise(at, diag.MisplacedHandler.With(), "a handler is declared in a BEGIN ... END, after its variables and before its statements")
	case p.seesCondition():
		p.raise(at, diag.MisplacedCondition.With(strings.ToUpper(p.textOf(p.peek(1)))), "a condition is declared at the start of a BEGIN ... END")
	}
	declare := p.declare().(*DeclareVariables)
	if name := diag.Parts(declare.Names[0].Parts); in == ofBlock {
		p.raise(at, diag.VariableOnlyAtBeginning.With(name), "a variable is declared at the start of its BEGIN ... END, before any handler or statement")
	} else {
		p.raise(at, diag.VariableNotAllowedInScope.With(name), "a variable cannot be declared here: put a BEGIN ... END around it")
	}
}

// condition reads DECLARE name CONDITION, and returns the name. As in Spark 4.1, a handler goes by the name alone, not by its SQLSTATE.
func (p blockParser) condition() string {
	p.take()
	written := p.ident()
	name := strings.ToUpper(written.Name)
	if p.take(); p.accept("FOR") {
		p.sqlState()
	}
	if name == "" || !isAlphanumeric(strings.ReplaceAll(name, "_", "")) {
		p.raise(written.At, diag.SpecialCharInCondition.With(diag.Parts{written.Name}), "the name of a condition has only letters, digits and underscores")
	} else if p.conditions[name] {
		p.raise(written.At, diag.DuplicateConditionInScope.With(name), "the condition %s is declared already", written.Name)
	}
	p.conditions[name] = true
	return name
}

func isAlphanumeric(upper string) bool {
	return !strings.ContainsFunc(upper, func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
}

func (p blockParser) sqlState() string {
	p.expect("SQLSTATE")
	p.accept("VALUE")
	if p.peek(0).kind != tokenString {
		p.unexpected("a string")
		return ""
	}
	at, written := p.here().At, strings.Trim(p.textOf(p.take()), `'"`)
	state := strings.ToUpper(written)
	if len(state) != 5 || !isAlphanumeric(state) || slices.Contains([]string{"00", "01", "XX"}, state[:2]) {
		p.raise(at, diag.InvalidSQLState.With(written), "a SQLSTATE has five letters or digits, and does not start with 00, 01 or XX")
	}
	return state
}

// handler reads one. handled has what the earlier ones of its block take.
func (p blockParser) handler(handled map[string]bool) *Handler {
	at := p.here().At
	p.take()
	h := &Handler{Continues: p.take().key == "CONTINUE"}
	if h.Continues && !p.dialect.ContinueHandlers {
		p.raise(at, diag.ContinueHandlerIsOff.With(), "a CONTINUE handler needs spark.sql.scripting.continueHandlerEnabled")
	}
	p.expect("HANDLER", "FOR")
	for more := true; more; more = p.accept(",") {
		if p.sees("SQLSTATE") {
			p.handledState(h, handled)
		} else {
			p.handledCondition(h, handled)
		}
	}
	isGeneral := func(name string) bool { return name == AnyException || name == NotFound }
	if slices.ContainsFunc(h.Conditions, isGeneral) && (h.SQLStates != nil || slices.ContainsFunc(h.Conditions, func(name string) bool { return !isGeneral(name) })) {
		p.raise(at, diag.InvalidConditionsInHandler.With(), "a handler for SQLEXCEPTION or NOT FOUND takes no other condition")
	}
	if p.sees("BEGIN") || p.seesLabel() && p.peek(2).key == "BEGIN" || p.sees("DECLARE") {
		h.Body = p.step(ofLoop)
	} else {
		h.Body = p.simple()
	}
	return h
}

func (p blockParser) handledState(h *Handler, handled map[string]bool) {
	at, state := p.here().At, p.sqlState()
	key := "SQLSTATE " + state
	if handled[key] && slices.Contains(h.SQLStates, state) {
		p.raise(at, diag.SQLStateTwiceInHandler.With(state), "the handler lists SQLSTATE %s twice", state)
	} else if handled[key] {
		p.raise(at, diag.TwoHandlersForSQLState.With(state), "the block has a handler for SQLSTATE %s already", state)
	}
	h.SQLStates, handled[key] = append(h.SQLStates, state), true
}

func (p blockParser) handledCondition(h *Handler, handled map[string]bool) {
	at, name := p.here().At, NotFound
	if !p.accept("NOT", "FOUND") {
		name = strings.ToUpper(p.name().String())
	}
	switch {
	case handled[name] && slices.Contains(h.Conditions, name):
		p.raise(at, diag.ConditionTwiceInHandler.With(name), "the handler lists %s twice", name)
	case handled[name]:
		p.raise(at, diag.TwoHandlersForCondition.With(name), "the block has a handler for %s already", name)
	case name != NotFound && name != AnyException && !p.conditions[name] && !diag.IsSparkCondition(name):
		p.raise(at, diag.HandledConditionNotFound.With(name), "%s is neither one of Spark's error conditions nor declared", name)
	}
	h.Conditions, handled[name] = append(h.Conditions, name), true
}
