// Package diag gives errors Spark's classes, ties them to places in SQL text, and suggests names.
package diag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Pos is a byte offset into a script, counted from 1. Zero means unknown.
// One that stands for a place in another text, such as a view's, is where that is named, and has a mark by which its maker knows the place.
type Pos int64

const markShift = 32

// Marked returns the same position in the script, with another mark. Zero is none.
func (p Pos) Marked(mark int) Pos { return p&(1<<markShift-1) | Pos(mark)<<markShift }

// Mark returns what Marked was given.
func (p Pos) Mark() int { return int(p >> markShift) }

// LineColumn returns the line and the character within it, both counted from 1.
func (p Pos) LineColumn(script string) (line, column int) {
	before := script[:p.offset(script)]
	start := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[start:]) + 1
}

func (p Pos) offset(script string) int { return max(0, min(int(p.Marked(0))-1, len(script))) }

// excerptReach is how many characters of a long line are shown on each side of the caret.
const excerptReach = 60

// Excerpt returns the line that holds p and, under it, a caret.
func (p Pos) Excerpt(script string) string {
	at := p.offset(script)
	before := []rune(script[strings.LastIndexByte(script[:at], '\n')+1 : at])
	rest, _, _ := strings.Cut(script[at:], "\n")
	after := []rune(strings.TrimRight(rest, "\r"))
	if len(before) > excerptReach {
		before = append([]rune("..."), before[len(before)-excerptReach:]...)
	}
	if len(after) > excerptReach {
		after = append(after[:excerptReach], []rune("...")...)
	}
	line := strings.Map(blankControl, string(before)+string(after))
	return "  " + line + "\n  " + strings.Repeat(" ", len(before)) + "^"
}

func blankControl(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// Error is a fault with a place in the SQL.
type Error struct {
	Pos Pos
	Err error
	// Script is the text that Pos counts into. Once it is set the message shows the line.
	Script string
}

// At returns an error at pos that has no class, unless it wraps one. The format is that of fmt.Errorf.
func At(pos Pos, format string, args ...any) error {
	return &Error{Pos: pos, Err: fmt.Errorf(format, args...)}
}

// Place gives an error, if there is one, a place in the SQL.
func Place(pos Pos, err error) error {
	if err == nil {
		return nil
	}
	return At(pos, "%w", err)
}

func (e *Error) Error() string {
	if e.Pos == 0 || e.Script == "" {
		return e.Err.Error()
	}
	line, column := e.Pos.LineColumn(e.Script)
	return fmt.Sprintf("line %d, column %d: %v\n%s", line, column, e.Err, e.Pos.Excerpt(e.Script))
}

func (e *Error) Unwrap() error { return e.Err }

// InScript tells err which text its position counts into, unless it knows already.
func InScript(err error, script string) error {
	if placed := (*Error)(nil); errors.As(err, &placed) && placed.Script == "" {
		placed.Script = script
	}
	return err
}

// Nearest returns up to three candidates, those spelled most like name first.
func Nearest(name string, candidates []string) []string {
	const most, longestCompared = 3, 128
	name = strings.ToLower(name[:min(len(name), longestCompared)])
	distances := make(map[string]int, len(candidates))
	var distinct []string
	for _, candidate := range candidates {
		if _, seen := distances[candidate]; !seen {
			distances[candidate] = levenshtein.ComputeDistance(name, strings.ToLower(candidate))
			distinct = append(distinct, candidate)
		}
	}
	slices.SortStableFunc(distinct, func(a, b string) int { return distances[a] - distances[b] })
	return distinct[:min(most, len(distinct))]
}

// Suggest returns an ending for a message that lists the candidates nearest to name, or "" if there are none.
func Suggest(name string, candidates []string) string {
	if len(candidates) == 0 {
		return ""
	}
	return "; nearest: " + strings.Join(Nearest(name, candidates), ", ")
}
