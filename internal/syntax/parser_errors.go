package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// raise fails with one of Spark's classes. The other ways to fail are for what has none.
func (p *parser) raise(pos diag.Pos, c diag.Condition, format string, args ...any) {
	if p.err == nil {
		p.err = c.At(pos, format, args...)
	}
}

func (p *parser) failAt(pos diag.Pos, format string, args ...any) {
	if p.err == nil {
		p.err = diag.At(pos, format, args...)
	}
}

func (p *parser) fail(format string, args ...any) { p.failAt(p.here().At, format, args...) }

func (p *parser) unsupported(feature string) { p.fail("%s is not supported", feature) }

func (p *parser) unexpected(wanted string) {
	switch t := p.peek(0); t.kind {
	case tokenEnd:
		p.raise(p.here().At, p.syntaxError(), "syntax error at the end of the statement: expected %s", wanted)
	case tokenUnclosed:
		p.raise(p.here().At, p.syntaxError(), "syntax error: this %s is never closed", unclosedName(p.text[t.start]))
	default:
		p.raise(p.here().At, p.syntaxError(), "syntax error at %.40q: expected %s%s", p.textOf(t), wanted, p.misspelling())
	}
}

// syntaxError is what Spark calls a next token that fits no rule.
func (p *parser) syntaxError() diag.Condition {
	switch t := p.peek(0); {
	case strings.TrimSpace(p.text) == "":
		return diag.ParseEmptyStatement.With()
	case t.kind == tokenEnd:
		return diag.ParseSyntaxError.With("end of input", "")
	case t.kind == tokenUnclosed && p.text[t.start] == '/':
		return diag.UnclosedBracketedComment.With()
	case t.kind == tokenUnclosed:
		return syntaxErrorAt(p.text[t.start : t.start+1])
	case t.key == "-" && p.at > 0 && p.token(p.at-1).kind == tokenWord && p.peek(1).kind == tokenWord:
		return diag.InvalidIdentifier.With(p.text[p.token(p.at-1).start:p.peek(1).end])
	default:
		return syntaxErrorAt(p.textOf(t))
	}
}

func syntaxErrorAt(text string) diag.Condition { return diag.ParseSyntaxError.With("'"+text+"'", "") }

func unclosedName(first byte) string {
	switch first {
	case '/':
		return "comment"
	case '`':
		return "quoted name"
	}
	return "string"
}

// misspelling suggests a keyword for the word at fault or the one before it,
// which was taken for an alias: "FORM t" fails at t.
func (p *parser) misspelling() string {
	for _, index := range []int{p.at, p.at - 1} {
		if index < 0 {
			break
		}
		t := p.token(index)
		if t.kind != tokenWord || len(t.key) < 4 || slices.Contains(keywords, t.key) {
			continue
		}
		if near := diag.Nearest(t.key, clauseKeywords)[0]; isSlip(t.key, near) {
			return fmt.Sprintf("; is %s meant to be %s?", p.textOf(t), near)
		}
	}
	return ""
}
