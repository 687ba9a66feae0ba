package syntax

import (
	"slices"
	"strings"
)

// Source is one statement's text, where it starts in its script, and how it is read.
type Source struct {
	Text    string
	Offset  int
	Dialect Dialect
	Role    Role
}

// Split cuts a script at each semicolon outside quotes, comments and BEGIN ... END, and drops
// the pieces that hold only comments. As in spark-sql, exit or quit ends it. It never fails: a fault is reported when
// its statement is parsed, after the earlier statements have run.
func Split(script string) []Source {
	sources, _ := split(script)
	return sources
}

// IsComplete reports whether text leaves no statement, string or comment open,
// so that a shell may run it rather than ask for another line.
func IsComplete(text string) bool {
	_, complete := split(text)
	return complete
}

func split(script string) (sources []Source, complete bool) {
	l := lexer{text: script}
	start, end := -1, 0
	var blocks blockCounter
	for {
		t := l.next()
		switch {
		case t.kind == tokenComment:
		case t.kind == tokenEnd || t.kind == tokenSymbol && script[t.start] == ';' && !blocks.staysOpen():
			if start >= 0 {
				if strings.EqualFold(script[start:end], "exit") || strings.EqualFold(script[start:end], "quit") {
					return sources, true
				}
				sources = append(sources, Source{Text: script[start:end], Offset: start})
			}
			if t.kind == tokenEnd {
				return sources, start < 0
			}
			start, l.inHint, blocks = -1, false, blockCounter{}
		default:
			if start < 0 {
				start = t.start
			}
			end = t.end
			blocks.see(script[t.start:t.end])
		}
	}
}

// SameTokens reports whether two texts differ only in spaces, comments and the case of unquoted words.
// A text with a ? is like no other, since each ? has its own value.
func SameTokens(a, b string) bool {
	x, y := newParser(Source{Text: a}), newParser(Source{Text: b})
	return slices.EqualFunc(x.tokens, y.tokens, func(s, t token) bool {
		return s.key == t.key && s.key != "?" && (s.key != "" || x.textOf(s) == y.textOf(t))
	})
}

// IsQuery reports whether a statement is written as a query. One with a fault counts, so that the fault is what is reported.
func IsQuery(source Source) bool {
	switch newParser(source).statement().(type) {
	case nil, *Query:
		return true
	}
	return false
}

// NamesFolder reports whether a statement has the words OVERWRITE [LOCAL] DIRECTORY, a LOCATION or OPTIONS.
func NamesFolder(source Source) bool {
	for p := newParser(source); p.peek(0).kind != tokenEnd; p.take() {
		if p.sees("OVERWRITE", "DIRECTORY") || p.sees("OVERWRITE", "LOCAL", "DIRECTORY") ||
			p.sees("LOCATION") && p.peek(1).kind == tokenString || p.sees("OPTIONS", "(") {
			return true
		}
	}
	return false
}
