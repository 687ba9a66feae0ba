package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// The limits on one statement. They bound the time and stack of every later stage.
const (
	// MaxLength is in bytes.
	MaxLength = 8 << 20
	// MaxNesting bounds parentheses, subqueries, calls and types within each other.
	MaxNesting = 256
	// MaxChain bounds operators in a row, as in a OR b OR c, and set operations.
	MaxChain = 10_000
	// MaxJoins bounds the joins written in a statement.
	MaxJoins = 1000
)

// Parse reads one statement, as cut by Split. Its error is a *diag.Error.
func Parse(source Source) (*Parsed, error) { return newParser(source).whole() }

func (p *parser) whole() (*Parsed, error) {
	p.parsed.Statement = p.inRole()
	for p.accept(";") {
		continue
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return &p.parsed, nil
}

// ParseQuery reads text that must be one query.
func ParseQuery(text string) (*Query, error) { return Dialect{}.ParseQuery(text) }

// ParseQuery reads text that must be one query.
func (d Dialect) ParseQuery(text string) (*Query, error) { return parseAll(d, text, (*parser).query) }

func parseAll[T any](dialect Dialect, text string, read func(*parser) T) (T, error) {
	p := newParser(Source{Text: text, Dialect: dialect})
	result := read(p)
	if err := p.finish(); err != nil {
		var none T
		return none, err
	}
	return result, nil
}

// parser keeps its first error and then sees only the end of input, so the
// grammar's functions need no error paths: every loop stops by itself.
type parser struct {
	parsed  Parsed
	layout  *Layout // nil unless it is asked for
	text    string
	dialect Dialect
	tokens  []token
	// closer maps the index of each "(" to that of its ")".
	closer map[int]int
	// clauses has what follows the "(" of each IDENTIFIER clause, by the start of its token.
	clauses  map[int][]token
	computed ComputedNames
	at       int
	err      error

	nesting, chain, joins, positionals int
	// selectLists counts those that are open.
	selectLists int
	// definitions names the queries of WITH that are in scope.
	definitions []string
}

func newParser(source Source) *parser {
	p := &parser{parsed: Parsed{Source: source}, text: source.Text, dialect: source.Dialect}
	if len(source.Text) > MaxLength {
		p.failAt(0, "the statement is %d bytes long, over the limit of %d", len(source.Text), MaxLength)
		return p
	}
	p.tokenize()
	return p
}

func (p *parser) tokenize() {
	var open []int
	l := lexer{text: p.text}
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		if t.kind == tokenComment {
			p.parsed.Comments = append(p.parsed.Comments, p.spanOf(t.start, t.end))
			continue
		}
		p.dialect.classify(&t, p.textOf(t))
		p.tokens = append(p.tokens, t)
		if t.key == "(" {
			open = append(open, len(p.tokens)-1)
		} else if last := len(open) - 1; t.key == ")" && last >= 0 {
			p.joinIdentifierClause(open[last])
			open = open[:last]
		}
	}
	p.closer = closersOf(p.tokens)
}

func closersOf(tokens []token) map[int]int {
	var open []int
	closer := map[int]int{}
	for i, t := range tokens {
		if t.key == "(" {
			open = append(open, i)
		} else if last := len(open) - 1; t.key == ")" && last >= 0 {
			closer[open[last]], open = i, open[:last]
		}
	}
	return closer
}

func (p *parser) finish() error {
	if p.peek(0).kind != tokenEnd {
		p.unexpected("the end of the statement")
	}
	if p.computed != nil { // their stand-ins may be what caused an error
		return diag.Place(p.computed[0].Argument.Pos(), p.computed)
	}
	return p.err
}

func (p *parser) token(index int) token {
	if index >= len(p.tokens) || p.err != nil {
		return token{kind: tokenEnd, start: len(p.text), end: len(p.text)}
	}
	return p.tokens[index]
}

func (p *parser) peek(ahead int) token { return p.token(p.at + ahead) }

func (p *parser) take() token {
	t := p.peek(0)
	p.at++
	return t
}

func (p *parser) textOf(t token) string { return p.text[t.start:t.end] }

func (p *parser) spanOf(start, end int) Span {
	return Span{p.parsed.Source.Offset + start, p.parsed.Source.Offset + end}
}

// spanSince covers first and every token read after it.
func (p *parser) spanSince(first token) Span {
	return p.spanOf(first.start, p.token(p.at-1).end)
}

func (p *parser) here() Place {
	return Place{diag.Pos(p.parsed.Source.Offset + p.peek(0).start + 1)}
}

func (p *parser) tag() Tag { return Tag{Place: p.here()} }

// sees reports whether the next tokens are keys, in order.
func (p *parser) sees(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	return true
}

func (p *parser) seesAny(keys ...string) bool { return slices.Contains(keys, p.peek(0).key) }

// accept reads keys if all of them come next.
func (p *parser) accept(keys ...string) bool {
	if !p.sees(keys...) {
		return false
	}
	p.at += len(keys)
	return true
}

// acceptAny reads one of keys and returns it, or returns "".
func (p *parser) acceptAny(keys ...string) string {
	if !p.seesAny(keys...) {
		return ""
	}
	return p.take().key
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		p.expectAny(key)
	}
}

func (p *parser) expectAny(keys ...string) string {
	key := p.acceptAny(keys...)
	if key == "" {
		wanted := strings.Join(keys, " or ")
		if wordLength(wanted) == 0 {
			wanted = "'" + strings.Join(keys, "' or '") + "'"
		}
		p.unexpected(wanted)
	}
	return key
}

// descend counts one level of nesting until the returned function is called.
func (p *parser) descend() (ascend func()) {
	chain := p.chain
	if p.nesting++; p.nesting > MaxNesting {
		p.fail("the statement is nested more than %d levels deep", MaxNesting)
	}
	return func() { p.nesting, p.chain = p.nesting-1, chain }
}

// lengthen counts one link of a left-deep chain.
func (p *parser) lengthen() {
	if p.chain++; p.chain > MaxChain {
		p.fail("the statement chains more than %d operators", MaxChain)
	}
}

// list reads one or more items separated by commas.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// parenList reads a list in parentheses.
func parenList[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	p.expect(")")
	return items
}
