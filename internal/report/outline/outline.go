// Package outline divides a script into statements and clauses, to tell which join a comment or a finding stands at.
//
// It goes by the words as they were typed, and so also takes a statement that has variables in it or does not parse.
package outline

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/syntax"
)

// Script is the outline of a text.
type Script struct {
	text   string
	tokens []token
	// lines has the offset at which each starts, and blankLines those of the blank ones.
	lines, blankLines []int
	// reaches remembers what a statement has on a line, as that may have many comments.
	reaches map[statementLine]*Reach
}

type token struct {
	syntax.Span
	// key is the text in upper case.
	key string
	// clause is nil for a semicolon between statements.
	clause *Clause
}

// Statement is one of a script's statements.
type Statement struct {
	// first and last index its tokens.
	first, last int
}

// block is a SELECT, or whatever else makes up a statement or stands in a query's parentheses.
type block struct {
	// parent holds the parentheses.
	parent  *Clause
	clauses []*Clause
	// relation is the first that the block reads.
	relation *Clause
	hasJoin  bool
}

// Clause is a join with its condition, a hint, an item of a select list, a term of a WHERE, or another such part.
type Clause struct {
	Statement *Statement
	kind      kind
	block     *block
	// tokens leaves out those of the nested blocks.
	tokens []int
	nested []*block
}

type kind uint8

const (
	other kind = iota
	relation
	join
	setOperation
	hint
	item
	term
)

// makesJoin reports whether Spark may plan a join for the clause.
func (c *Clause) makesJoin() bool {
	return c.kind == join || c.kind == setOperation || (c.kind == item || c.kind == term) && len(c.nested) > 0
}

// New outlines a text.
func New(text string) *Script {
	s := &Script{text: text, lines: []int{0}, reaches: map[statementLine]*Reach{}}
	for i := range len(text) {
		if text[i] == '\n' {
			if start := s.lines[len(s.lines)-1]; strings.TrimSpace(text[start:i]) == "" {
				s.blankLines = append(s.blankLines, start)
			}
			s.lines = append(s.lines, i+1)
		}
	}
	for _, span := range syntax.Tokens(text) {
		s.tokens = append(s.tokens, token{Span: span, key: strings.ToUpper(text[span.Start:span.End])})
	}
	for _, source := range syntax.Split(text) {
		if first, last := s.tokenFrom(source.Offset), s.tokenFrom(source.Offset+len(source.Text))-1; syntax.IsBlock(source.Text) {
			s.divideBlock(first, last)
		} else {
			s.divide(&Statement{first: first, last: last})
		}
	}
	return s
}

// divideBlock takes each statement of a BEGIN ... END, and each head of a branch or a loop, for a statement of its own.
func (s *Script) divideBlock(first, last int) {
	heads := []string{"BEGIN", "NOT", "DECLARE", "IF", "ELSEIF", "ELSE", "CASE", "WHEN", "WHILE", "REPEAT", "LOOP", "FOR"}
	for at := first; at <= last; at++ {
		inHead := slices.Contains(heads, s.tokens[first].key) || at > first && s.tokens[first+1].key == ":"
		switch key := s.tokens[at].key; {
		case key == ";":
			if at > first {
				s.divide(&Statement{first: first, last: at - 1})
			}
			first = at + 1
		case at == last || inHead && slices.Contains([]string{"BEGIN", "ATOMIC", "THEN", "ELSE", "DO", "REPEAT", "LOOP"}, key):
			s.divide(&Statement{first: first, last: at})
			first = at + 1
		}
	}
}

// tokenFrom returns the index of the first token that starts at the offset or later.
func (s *Script) tokenFrom(offset int) int {
	return sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].Start >= offset })
}

// Line returns the line of an offset, counted from 1.
func (s *Script) Line(offset int) int {
	line, _ := slices.BinarySearch(s.lines, offset+1)
	return line
}

// tokenAt returns the index of the token at or before a line and a column, or -1.
func (s *Script) tokenAt(line, column int) int {
	if line < 1 || line > len(s.lines) {
		return -1
	}
	offset := s.lines[line-1]
	for ; column > 1 && offset < len(s.text) && s.text[offset] != '\n'; column-- {
		_, size := utf8.DecodeRuneInString(s.text[offset:])
		offset += size
	}
	at := s.tokenFrom(offset+1) - 1
	for at >= 0 && s.tokens[at].clause == nil {
		at--
	}
	return at
}

// At returns the clause at a line and a column, or nil.
func (s *Script) At(line, column int) *Clause {
	if at := s.tokenAt(line, column); at >= 0 {
		return s.tokens[at].clause
	}
	return nil
}
