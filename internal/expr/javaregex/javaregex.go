// Package javaregex runs regular expressions that are written for Java.
package javaregex

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	longestPattern = 1 << 16
	// patience is how long one search by a risky pattern may take.
	patience = 5 * time.Second
)

// Regex is a pattern, for one goroutine.
type Regex struct {
	engine *regexp2.Regexp
	// Groups is the number of groups, without the whole match.
	Groups int
	// literal is the one string that the pattern matches, if that is plain to see.
	literal string
	match   Match
}

// Compile reads a pattern.
func Compile(pattern string) (*Regex, error) {
	if len(pattern) > longestPattern {
		return nil, fmt.Errorf("it has more than %d bytes", longestPattern)
	}
	if literal := strings.ReplaceAll(pattern, `\`, ""); literal != "" && regexp.QuoteMeta(literal) == pattern {
		return &Regex{literal: literal}, nil
	}
	t := translator{rest: pattern}
	if err := t.pattern(); err != nil {
		return nil, err
	}
	engine, err := regexp2.Compile(t.out.String(), regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(1<<22))
	if err != nil {
		// The rest of the message shows the pattern as it was translated.
		reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, errors.New(reason)
	}
	if t.risky {
		engine.MatchTimeout = patience
	}
	return &Regex{engine: engine, Groups: len(engine.GetGroupNumbers()) - 1}, nil
}

// Match is one place where a pattern fits. It lasts until the next.
type Match struct {
	// Start and End are offsets of bytes.
	Start, End int

	text    string
	runes   []rune
	offsets []int // of each rune, and then the end
	view    regexp2.MatchView
}

// Group returns what a group matched, or nothing. Group 0 is the whole match.
func (m *Match) Group(n int) string {
	if n == 0 {
		return m.text[m.Start:m.End]
	}
	at, length, _ := m.view.GroupRange(n)
	return m.text[m.offsets[at]:m.offsets[at+length]]
}

// Each passes the matches to visit, until it returns false.
func (r *Regex) Each(s string, visit func(*Match) bool) error {
	m := &r.match
	if m.text = s; r.engine == nil {
		for m.End = 0; ; {
			at := strings.Index(s[m.End:], r.literal)
			if m.Start, m.End = m.End+at, m.End+at+len(r.literal); at < 0 || !visit(m) {
				return nil
			}
		}
	}
	m.runes, m.offsets = m.runes[:0], m.offsets[:0]
	for at, c := range s {
		m.runes, m.offsets = append(m.runes, c), append(m.offsets, at)
	}
	m.offsets = append(m.offsets, len(s))
	err := r.engine.FindRunesMatches(m.runes, 0, func(view regexp2.MatchView) bool {
		at, length, _ := view.GroupRange(0)
		m.Start, m.End, m.view = m.offsets[at], m.offsets[at+length], view
		return visit(m)
	})
	if err != nil {
		// The library's message holds all of the text.
		return errors.New("it backtracks too much")
	}
	return nil
}

// Expand appends a replacement, in which $1 and ${name} stand for groups and a backslash quotes the next character.
func (r *Regex) Expand(dst []byte, replacement string, m *Match) ([]byte, error) {
	for {
		at := strings.IndexAny(replacement, `\$`)
		if at < 0 {
			return append(dst, replacement...), nil
		}
		special, rest := replacement[at], replacement[at+1:]
		if dst = append(dst, replacement[:at]...); rest == "" {
			return nil, fmt.Errorf("it ends with %c", special)
		}
		if special == '\\' {
			dst, replacement = append(dst, rest[0]), rest[1:]
			continue
		}
		var group int
		if group, replacement = r.cutGroup(rest); group < 0 {
			return nil, errors.New("a $ names no group of the pattern")
		}
		dst = append(dst, m.Group(group)...)
	}
}

// cutGroup reads {name}, or as many digits as name a group. It returns -1 if there is no such group.
func (r *Regex) cutGroup(s string) (group int, rest string) {
	if name, rest, closed := strings.Cut(s, "}"); closed && s[0] == '{' && r.engine != nil {
		return r.engine.GroupNumberFromName(name[1:]), rest
	}
	for group = -1; s != "" && s[0]-'0' <= 9; s = s[1:] {
		next := 10*max(group, 0) + int(s[0]-'0')
		if next > r.Groups {
			break
		}
		group = next
	}
	return group, s
}
