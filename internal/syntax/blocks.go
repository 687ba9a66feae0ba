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
	// beforeStatements come before a BEGIN that is no name.
	beforeStatements = []string{";", ":", "BEGIN", "ATOMIC", "THEN", "ELSE", "DO", "LOOP", "REPEAT"}
)

func (p *parser) seesBlock() bool {
	labelled := p.peek(1).key == ":" && p.peek(2).key == "BEGIN"
	return labelled || p.sees("BEGIN") && (p.peek(1).isName() && p.peek(1).key == "" || !slices.Contains(transactionWords, p.peek(1).key))
}

// blockCounter follows the tokens of one statement.
type blockCounter struct {
	seen, depth int
	previous    string
	// mayEnd says that the previous token is an END at the start of a statement, and not that of a CASE.
	mayEnd bool
	// inHandler says that the declaration of a handler has yet to reach its body's first semicolon.
	inHandler bool
}

func (c *blockCounter) see(text string) {
	if c.seen++; c.depth == 0 && c.seen > 3 {
		return
	}
	word := strings.ToUpper(text)
	if c.mayEnd && !slices.Contains(otherEnds, word) || c.previous == "BEGIN" && c.depth > 0 && slices.Contains(transactionWords, word) {
		c.depth--
	}
	if word == "BEGIN" && (c.seen == 1 || c.previous == ":" && c.seen == 3 || c.depth > 0 && (c.inHandler || slices.Contains(beforeStatements, c.previous))) {
		c.depth++
	}
	c.mayEnd = c.depth > 0 && word == "END" && slices.Contains([]string{";", "BEGIN", "ATOMIC"}, c.previous)
	c.inHandler = word != ";" && (c.inHandler || word == "HANDLER" && (c.previous == "EXIT" || c.previous == "CONTINUE"))
	c.previous = word
}

// staysOpen reports whether a semicolon that comes next is within a block.
func (c *blockCounter) staysOpen() bool {
	after := *c
	after.see(";")
	return after.depth > 0
}
