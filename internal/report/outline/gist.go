package outline

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

// The gist of a part of a statement is its words, less all that a formatter may change, any select list, and each literal's value.

// JoinGist is that of the join at a place, after the first relation of its FROM.
func (s *Script) JoinGist(line, column int) string {
	c := s.At(line, column)
	if c == nil {
		return ""
	}
	for !c.makesJoin() && c.block.parent != nil {
		c = c.block.parent
	}
	return s.gist(c.block.relation, c)
}

// TermGist is that of the term of a WHERE at a place, or empty if there is none or it holds a subquery.
func (s *Script) TermGist(line, column int) string {
	if c := s.At(line, column); c != nil && c.kind == term && !c.makesJoin() {
		return s.gist(c)
	}
	return ""
}

// Gist is that of the hint at a place, or else of what the statement there reads and writes.
func (s *Script) Gist(line, column int) string {
	at := s.tokenAt(line, column)
	if at < 0 {
		return ""
	}
	c := s.tokens[at].clause
	if c.kind == hint {
		return strings.TrimSpace(s.hintGist(c, at) + " " + s.gist(c.block.relation))
	}
	var words []int
	head := s.tokens[c.Statement.first].clause
	for i := c.Statement.first; i <= c.Statement.last; i++ {
		if c := s.tokens[i].clause; c.kind == relation || c.kind == join || c == head && c.kind == other {
			words = append(words, i)
		}
	}
	return s.spell(words)
}

// hintGist is the hint's name, with the argument at the token if that is one.
func (s *Script) hintGist(c *Clause, at int) string {
	name := at
	for i := at; i > c.tokens[0] && s.tokens[i].key != ")"; i-- {
		if s.tokens[i].key == "(" {
			name = i - 1
			break
		}
	}
	return s.spell(slices.Compact([]int{name, at}))
}

func (s *Script) gist(clauses ...*Clause) string {
	var words []int
	for pending := slices.Clone(clauses); len(pending) > 0; pending = pending[1:] {
		c := pending[0]
		if c == nil {
			continue
		}
		words = append(words, c.tokens...)
		for _, b := range c.nested {
			for _, inner := range b.clauses {
				if inner.kind == relation || inner.kind == join {
					pending = append(pending, inner)
				}
			}
		}
	}
	slices.Sort(words)
	return s.spell(slices.Compact(words))
}

var (
	literal = lazyregexp.New(`^(R?['"]|\.?[0-9][0-9.]*(E[-+]?[0-9]+)?(BD|[DFLSY])?$)`)
	unsaid  = []string{"(", ")", ",", "AS", "INNER", "OUTER", "$", "{", "}"}
	// openers say only where in a list a clause stands.
	openers = []string{"SELECT", "WHERE", "AND", "OR"}
)

func (s *Script) spell(tokens []int) string {
	var text strings.Builder
	glued := true
	for _, i := range tokens {
		word := s.tokens[i].key
		switch {
		case slices.Contains(unsaid, word), slices.Contains(openers, word) && s.tokens[i].clause.tokens[0] == i:
			continue
		case literal().MatchString(word):
			word = "?"
		case word == "==":
			word = "="
		case word == "!=":
			word = "<>"
		}
		if !glued && word != "." {
			text.WriteByte(' ')
		}
		text.WriteString(strings.ToLower(strings.Trim(word, "`")))
		glued = word == "."
	}
	return text.String()
}
