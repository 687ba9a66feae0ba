// Package javaregex runs regular expressions that are written for Java.
package javaregex

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/tenon-sql/tenon/internal/expr/chars"
)

const (
	longestPattern = 1 << 16
	// patience is how long one search by a risky pattern may take.
	patience = 5 * time.Second
	// quickSteps is how many steps a search may take with no look at the clock.
	quickSteps = 2e8
)

// Regex is a pattern, for one goroutine.
type Regex struct {
	engine *regexp2.Regexp
	// Groups is the number of groups, without the whole match.
	Groups int
	// literal is the one string that the pattern matches, if that is plain to see.
	literal string
	match   Match
	// watchedFrom is the length of text from which a search may take long.
	watchedFrom int
	// patience is how long one search may take, or zero for as long as it needs.
	patience time.Duration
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
	r := &Regex{engine: engine, Groups: len(engine.GetGroupNumbers()) - 1}
	if t.risky {
		r.patience = patience
	} else {
		// Each repeat, and the start of the match, may be tried at every character.
		r.watchedFrom = int(math.Pow(quickSteps, 1/float64(t.repeats+1)))
	}
	return r, nil
}

// Match is one place where a pattern fits. It lasts until the next.
type Match struct {
	// Start and End are offsets of bytes.
	Start, End int

	text    string
	runes   []rune
	offsets []int32 // of each rune, and then the end; empty if each is one byte
	view    regexp2.MatchView
}

// Group returns what a group matched, or nothing. Group 0 is the whole match.
func (m *Match) Group(n int) string {
	if n == 0 {
		return m.text[m.Start:m.End]
	}
	at, length, _ := m.view.GroupRange(n)
	return m.text[m.offset(at):m.offset(at+length)]
}

func (m *Match) offset(char int) int {
	if len(m.offsets) == 0 {
		return char
	}
	return int(m.offsets[char])
}

// read prepares the text for the engine.
func (m *Match) read() {
	if text := m.text; chars.IsASCII(text) {
		runes := slices.Grow(m.runes[:0], len(text))[:len(text)]
		for i := range runes {
			runes[i] = rune(text[i])
		}
		m.runes, m.offsets = runes, m.offsets[:0]
		return
	}
	count := utf8.RuneCountInString(m.text)
	m.runes, m.offsets = slices.Grow(m.runes[:0], count), m.offsets[:0]
	for _, c := range m.text {
		m.runes = append(m.runes, c)
	}
	if count < len(m.text) {
		m.offsets = slices.Grow(m.offsets, count+1)
		for at := range m.text {
			m.offsets = append(m.offsets, int32(at))
		}
		m.offsets = append(m.offsets, int32(len(m.text)))
	}
}

func (m *Match) moveTo(view regexp2.MatchView) *Match {
	at, length, _ := view.GroupRange(0)
	m.Start, m.End, m.view = m.offset(at), m.offset(at+length), view
	return m
}

// Footprint returns the bytes that a search of s needs.
func (r *Regex) Footprint(s string) int64 {
	chars := int64(utf8.RuneCountInString(s))
	switch {
	case r.engine == nil:
		return 0
	case chars < int64(len(s)):
		return 8 * chars
	}
	return 4 * chars
}

// Each passes the matches to visit, until it returns false.
func (r *Regex) Each(ctx context.Context, s string, visit func(*Match) bool) error {
	m := &r.match
	if m.text = s; r.engine == nil {
		for m.End = 0; ; {
			at := strings.Index(s[m.End:], r.literal)
			if m.Start, m.End = m.End+at, m.End+at+len(r.literal); at < 0 || !visit(m) {
				return nil
			}
		}
	}
	// After a cancellation the engine and the runes may still be in use.
	if err := ctx.Err(); err != nil {
		return err
	}
	if m.read(); len(s) >= r.watchedFrom {
		return r.watched(ctx, visit)
	}
	r.engine.MatchTimeout = regexp2.DefaultMatchTimeout
	if r.engine.FindRunesMatches(m.runes, 0, func(view regexp2.MatchView) bool { return visit(m.moveTo(view)) }) != nil {
		return errBacktracks
	}
	return nil
}

// errBacktracks stands for the library's errors, whose messages hold all of the text.
var errBacktracks = errors.New("it backtracks too much")

// Replacement is the parts of what stands for a match.
type Replacement []part

// part is some text, and then a group unless that is negative.
type part struct {
	text  string
	group int
}

// Replacement reads a text in which $1 and ${name} stand for groups and a backslash quotes the next character.
// It reuses room.
func (r *Regex) Replacement(room Replacement, text string) (Replacement, error) {
	for parts := room[:0]; ; {
		at := strings.IndexAny(text, `\$`)
		if at < 0 {
			return append(parts, part{text, -1}), nil
		}
		next, special, rest := part{text[:at], -1}, text[at], text[at+1:]
		switch {
		case rest == "":
			return nil, fmt.Errorf("it ends with %c", special)
		case special == '\\':
			parts, next.text, text = append(parts, next), rest[:1], rest[1:]
		default:
			if next.group, text = r.cutGroup(rest); next.group < 0 {
				return nil, errors.New("a $ names no group of the pattern")
			}
		}
		parts = append(parts, next)
	}
}

// Len returns the length of what Append adds.
func (r Replacement) Len(m *Match) (n int64) {
	for _, p := range r {
		if n += int64(len(p.text)); p.group >= 0 {
			n += int64(len(m.Group(p.group)))
		}
	}
	return n
}

// Append appends the replacement of a match.
func (r Replacement) Append(dst []byte, m *Match) []byte {
	for _, p := range r {
		if dst = append(dst, p.text...); p.group >= 0 {
			dst = append(dst, m.Group(p.group)...)
		}
	}
	return dst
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
