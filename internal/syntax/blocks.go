package syntax

import (
	"slices"
	"strings"
)

// A BEGIN ... END block is one statement of its script, whatever semicolons it holds.

// IsBlock reports whether a statement is a BEGIN ... END block.
func IsBlock(text string) bool { return newParser(Source{Text: text}).seesBlock() }

var (
	transactionWords = []string{"", ";", "TRANSACTION", "WORK"}
	// otherEnds follow an END that closes something else than a block.
	otherEnds = []string{"IF", "WHILE", "LOOP", "REPEAT", "FOR", "CASE"}
	// beforeValues start a statement or a test, so a colon after one is a parameter's rather than a label's.
	beforeValues = []string{"SELECT", "VALUES", "IF", "ELSEIF", "CASE", "WHEN", "WHILE", "UNTIL"}
	// beforeNames come before a DO or an END that is a name.
	beforeNames = []string{".", ",", "(", ":", "=", "<", "<=", ">=", "AS", "SELECT", "BY", "WHERE", "AND", "OR", "ON", "FROM", "JOIN", "CASE", "WHEN", "THEN", "ELSE"}
	// beforeConditions come before a word that is still part of what a handler takes.
	beforeConditions = []string{"HANDLER", "FOR", ",", ".", "SQLSTATE", "VALUE", "NOT"}
)

func (p *parser) seesBlock() bool {
	labelled := p.seesLabel() && p.peek(2).key == "BEGIN"
	return labelled || p.sees("BEGIN") && (p.peek(1).isName() && p.peek(1).key == "" || !slices.Contains(transactionWords, p.peek(1).key))
}

// seesLabel tells one from a keyword before a :name parameter.
func (p *parser) seesLabel() bool {
	return p.peek(1).key == ":" && !slices.Contains(beforeValues, p.peek(0).key) &&
		slices.Contains([]string{"BEGIN", "WHILE", "REPEAT", "LOOP", "FOR"}, p.peek(2).key)
}

// blockCounter follows the tokens of one statement. No word is reserved, so BEGIN and END count only where a statement of a block starts.
type blockCounter struct {
	seen, depth int
	previous    string
	inner       innerStatement
}

// innerStatement is what has been seen of a statement in a block, or of the head of a branch, a loop or a handler.
type innerStatement struct {
	first  string
	length int
	// cases counts the CASE expressions that are open.
	cases     int
	isHandler bool
}

func (c *blockCounter) see(text string) {
	if c.seen++; c.depth == 0 && c.seen > 3 {
		return
	}
	word, in := strings.ToUpper(text), &c.inner
	if in.isHandler && word != "," && word != "." && !slices.Contains(beforeConditions, c.previous) {
		*in = innerStatement{}
	}
	if in.length++; in.length == 1 {
		in.first = word
	}
	switch {
	case in.length == 1 && word == "BEGIN" && (c.depth > 0 || c.seen == 1 || c.previous == ":"):
		c.depth++
	case c.depth == 0:
	case in.length == 2 && in.first == "END" && !slices.Contains(otherEnds, word),
		in.length == 1 && c.previous == "BEGIN" && slices.Contains(transactionWords, word):
		c.depth--
	case in.length == 3 && in.first == "DECLARE" && word == "HANDLER":
		in.isHandler = c.previous == "EXIT" || c.previous == "CONTINUE"
	case in.length > 1 && word == "CASE" && c.previous != ".":
		in.cases++
	case in.cases > 0 && word == "END" && !slices.Contains(beforeNames, c.previous):
		in.cases--
	}
	if c.isBeforeStatement(word) {
		*in = innerStatement{}
	}
	c.previous = word
}

// isBeforeStatement reports whether a statement starts after the word, which is the last that c.inner counts.
func (c *blockCounter) isBeforeStatement(word string) bool {
	switch in := c.inner; word {
	case ";":
		return true
	case "BEGIN", "ELSE", "LOOP", "REPEAT":
		return in.length == 1
	case "ATOMIC":
		return in.length <= 2 && (in.first == "NOT" || c.previous == "BEGIN")
	case ":":
		return in.length <= 2 && !slices.Contains(beforeValues, in.first)
	case "THEN":
		return in.cases == 0 && slices.Contains([]string{"IF", "ELSEIF", "CASE", "WHEN"}, in.first)
	case "DO":
		return in.length == 1 || (in.first == "WHILE" || in.first == "FOR") && !slices.Contains(beforeNames, c.previous)
	}
	return false
}

// staysOpen reports whether a semicolon that comes next is within a block.
func (c *blockCounter) staysOpen() bool {
	after := *c
	after.see(";")
	return after.depth > 0
}
