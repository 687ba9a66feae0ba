package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// labelled reads a block or a loop, with any labels around it.
func (p blockParser) labelled() (step Step) {
	var label string
	if p.seesLabel() {
		kind := ofLoop
		if p.peek(2).key == "BEGIN" {
			kind = ofBlock
		}
		label = p.enterLabel(kind)
		defer delete(p.labels, label)
		p.take()
	}
	switch {
	case p.sees("BEGIN"):
		step = p.compound(label)
	case p.sees("FOR"):
		step = p.forLoop(label)
	default:
		step = p.loop(label)
	}
	if !p.peek(0).isName() {
		return step
	}
	if at, end := p.here().At, p.labelName(); label == "" {
		p.raise(at, diag.EndLabelWithoutBeginLabel.With(diag.Parts{end}), "the label %s ends what starts with none", end)
	} else if end != label {
		p.raise(at, diag.LabelsMismatch.With(diag.Parts{label}, diag.Parts{end}), "the label %s ends what starts as %s", end, label)
	}
	return step
}

func (p blockParser) labelName() string {
	name := p.name()
	if len(name.Parts) > 1 {
		p.raise(name.At, diag.QualifiedLabel.With(strings.ToUpper(name.String())), "a label has one part, unlike %s", name)
	}
	return strings.ToLower(name.Last())
}

// enterLabel reads a label or the variable of a FOR. The caller takes it out of scope again.
func (p blockParser) enterLabel(kind labelKind) string {
	at, label := p.here().At, p.labelName()
	if label == "builtin" || label == "session" || strings.HasPrefix(label, "sys") {
		p.raise(at, diag.LabelNameForbidden.With(diag.Parts{label}), "a label cannot be builtin or session, or start with sys")
	} else if p.labels[label] != 0 {
		p.raise(at, diag.LabelAlreadyExists.With(diag.Parts{label}), "%s already names a block, a loop or a row around this one", label)
	}
	p.labels[label] = kind
	return label
}

func (p blockParser) loop(label string) *Loop {
	loop := &Loop{Label: label}
	keyword := p.expectAny("WHILE", "REPEAT", "LOOP")
	if keyword == "WHILE" {
		loop.While = p.value()
		p.expect("DO")
	}
	if loop.Body = p.body(); keyword == "REPEAT" {
		p.expect("UNTIL")
		loop.Until = p.value()
	}
	p.expect("END", keyword)
	return loop
}

func (p blockParser) forLoop(label string) *For {
	loop := &For{Label: label}
	if p.take(); p.peek(1).key == "AS" {
		loop.Variable = p.enterLabel(ofRow)
		defer delete(p.labels, loop.Variable)
		p.take()
	}
	if !p.sees("(") && !p.queryAt(p.at) {
		p.unexpected("a query")
	}
	start := p.here().At
	if loop.Query = p.checked(BlockStatement, p.seesDo); p.err == nil && !IsQuery(loop.Query) {
		p.raise(start, syntaxErrorAt(loop.Query.Text), "syntax error: FOR takes a query")
	}
	p.expect("DO")
	loop.Body = p.body()
	p.expect("END", "FOR")
	return loop
}

// seesDo tells the DO after a query from a name in it, since the word is not reserved.
func (p blockParser) seesDo() bool {
	before, after := p.token(p.at-1).key, p.peek(1)
	return p.sees(";") || p.sees("DO") && !slices.Contains(beforeNames, before) &&
		(after.key == "(" || p.peek(2).key == ":" || slices.Contains(statementWords, after.key))
}

// statementWords start the statements of a block.
var statementWords = strings.Fields(`ADD ALTER ANALYZE BEGIN CACHE CALL CASE CLEAR COMMENT CREATE DECLARE DELETE DESC DESCRIBE DROP EXECUTE EXPLAIN FOR FROM
	IF INSERT ITERATE LEAVE LIST LOAD LOOP MERGE MSCK REFRESH REPAIR REPEAT REPLACE SELECT SET SHOW TABLE TRUNCATE UNCACHE UPDATE USE VALUES WHILE WITH`)

func (p blockParser) jump() *Jump {
	verb := p.take().key
	at, label := p.here().At, p.labelName()
	switch kind, shown := p.labels[label], strings.ToUpper(label); {
	case kind != ofBlock && kind != ofLoop:
		p.raise(at, diag.LabelDoesNotExist.With(shown, verb), "no block or loop around this %s has the label %s", verb, label)
	case kind == ofBlock && verb == "ITERATE":
		p.raise(at, diag.IterateInCompound.With(shown), "ITERATE takes the label of a loop, and %s is that of a block", label)
	}
	return &Jump{Label: label, Iterates: verb == "ITERATE"}
}
