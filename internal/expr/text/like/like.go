// Package like matches strings against the patterns of SQL's LIKE.
package like

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"
)

// The reasons for which a pattern is refused.
var (
	ErrEscapeAtEnd    = errors.New("it ends with the escape character")
	ErrEscapeInMiddle = errors.New("the escape character must come before %, _ or itself")
)

// Pattern is the pieces between a pattern's % signs.
type Pattern struct {
	pieces []piece
	// plain says that no piece has a _.
	plain bool
}

// piece is the runs of text between the _ signs.
type piece []string

// Compile reads a pattern.
func Compile(pattern string, escape rune) (*Pattern, error) {
	p := &Pattern{plain: true}
	var runs piece
	var run []byte
	for rest := pattern; rest != ""; {
		c, size := utf8.DecodeRuneInString(rest)
		switch c {
		case escape:
			rest = rest[size:]
			if c, size = utf8.DecodeRuneInString(rest); size == 0 {
				return nil, ErrEscapeAtEnd
			} else if c != '%' && c != '_' && c != escape {
				return nil, ErrEscapeInMiddle
			}
			run = append(run, rest[:size]...)
		case '%':
			p.pieces, runs, run = append(p.pieces, append(runs, string(run))), nil, run[:0]
		case '_':
			runs, run, p.plain = append(runs, string(run)), run[:0], false
		default:
			run = append(run, rest[:size]...)
		}
		rest = rest[size:]
	}
	p.pieces = append(p.pieces, append(runs, string(run)))
	return p, nil
}

// MapText changes each run of text between the wildcards.
func (p *Pattern) MapText(change func(string) string) {
	for _, runs := range p.pieces {
		for i, run := range runs {
			runs[i] = change(run)
		}
	}
}

// Needle returns the longest text that Match must search for, or nothing.
func (p *Pattern) Needle() (longest string) {
	for i := 1; i < len(p.pieces)-1; i++ {
		for _, run := range p.pieces[i] {
			if len(run) > len(longest) {
				longest = run
			}
		}
	}
	return longest
}

// Match reports whether all of s fits the pattern. Each piece takes its first place, so nothing is tried twice.
// A long search gives up once ctx is cancelled.
func (p *Pattern) Match(ctx context.Context, s string) bool {
	first, last := p.pieces[0], len(p.pieces)-1
	if !p.plain {
		s, ok := first.cutPrefix(s)
		if last == 0 || !ok {
			return ok && s == ""
		}
		s, ok = p.pieces[last].cutSuffix(s)
		for i := 1; ok && i < last; i++ {
			s, ok = p.pieces[i].cutThrough(ctx, s)
		}
		return ok
	}
	if last == 0 {
		return s == first[0]
	}
	prefix, suffix := first[0], p.pieces[last][0]
	if len(s) < len(prefix)+len(suffix) || prefix != "" && s[:len(prefix)] != prefix || suffix != "" && s[len(s)-len(suffix):] != suffix {
		return false
	}
	s = s[len(prefix) : len(s)-len(suffix)]
	for _, middle := range p.pieces[1:last] {
		at := strings.Index(s, middle[0])
		if at < 0 {
			return false
		}
		s = s[at+len(middle[0]):]
	}
	return true
}

func (p piece) cutPrefix(s string) (rest string, ok bool) {
	s, ok = strings.CutPrefix(s, p[0])
	for i := 1; ok && i < len(p); i++ {
		_, size := utf8.DecodeRuneInString(s)
		s, ok = strings.CutPrefix(s[size:], p[i])
		ok = ok && size > 0
	}
	return s, ok
}

func (p piece) cutSuffix(s string) (rest string, ok bool) {
	s, ok = strings.CutSuffix(s, p[len(p)-1])
	for i := len(p) - 2; ok && i >= 0; i-- {
		_, size := utf8.DecodeLastRuneInString(s)
		s, ok = strings.CutSuffix(s[:len(s)-size], p[i])
		ok = ok && size > 0
	}
	return s, ok
}

// cutThrough returns what follows the first place where the piece fits.
func (p piece) cutThrough(ctx context.Context, s string) (rest string, ok bool) {
	const triesPerPoll = 64
	for tries := 1; ; tries++ {
		at := strings.Index(s, p[0])
		if at < 0 || tries%triesPerPoll == 0 && ctx.Err() != nil {
			return "", false
		}
		if rest, ok = p.cutPrefix(s[at:]); ok || at == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		s = s[at+size:]
	}
}
