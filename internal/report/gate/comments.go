package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/outline"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// script is the outline of a file, with its ignore comments.
type script struct {
	*outline.Script
	comments map[*outline.Statement][]*comment
	faults   []string
}

// comment is one code of a "tenon: ignore".
type comment struct {
	*outline.Reach
	line int
	code finding.Code
	used bool
	// missed is a finding of the code that the statement has out of the comment's reach.
	missed *finding.Place
}

var (
	opening = lazyregexp.New(`(?i)^(?:--+|/\*[\s*]*)\s*tenon\s*:\s*ignore\b:?`)
	// laterOpening lets another comment come first at the end of a line. Alone on a line, that is code which was commented out.
	laterOpening = lazyregexp.New(`(?i)--\s*tenon\s*:\s*ignore\b:?`)
	listed       = lazyregexp.New(`^\s*[\[(]?(\w+(?:-\w+)*)[\])]?(\s*,|[ \t]+\[?\w)?`)
)

func readScript(text string) *script {
	s := &script{Script: outline.New(text), comments: map[*outline.Statement][]*comment{}}
	for _, span := range syntax.Comments(text) {
		body := text[span.Start:span.End]
		found := opening().FindStringIndex(body)
		if found == nil && s.FollowsCode(span) {
			found = laterOpening().FindStringIndex(body)
		}
		if found != nil {
			s.add(span, namesIn(body[found[1]:]))
		}
	}
	return s
}

func (s *script) add(span syntax.Span, names []string) {
	line, reach := s.Line(span.Start), s.ReachOf(span)
	if len(names) == 0 {
		s.faults = append(s.faults, fmt.Sprintf("line %d: tenon: ignore needs a code, as in -- tenon: ignore skew", line))
	}
	for _, name := range names {
		if code := finding.Code(name); finding.Summaries[code] != "" {
			s.comments[reach.Statement] = append(s.comments[reach.Statement], &comment{Reach: reach, line: line, code: code})
		} else {
			s.faults = append(s.faults, fmt.Sprintf("line %d: tenon: ignore names the unknown code %.64s; nearest: %s", line, name, nearestCode(name)))
		}
	}
}

// namesIn reads the list that comes before the reason. A plain word after a comma starts the reason if other words follow it.
// Codes with only spaces between them count if no other word follows, as a reason may start with one.
func namesIn(text string) (names []string) {
	sure := 0
	for afterComma := true; ; {
		match := listed().FindStringSubmatch(text)
		if match == nil {
			return names
		}
		name, comma := strings.ToLower(match[1]), strings.HasSuffix(match[2], ",")
		isProse := !afterComma || len(names) > 0 && match[2] != "" && !comma && !strings.Contains(name, "-")
		if isProse && finding.Summaries[finding.Code(name)] == "" {
			return names[:sure]
		}
		if names = append(names, name); match[2] == "" {
			return names
		}
		if afterComma || comma {
			sure = len(names)
		}
		text, afterComma = strings.TrimLeft(text[len(match[0])-len(match[2]):], ", \t\r\n"), comma
	}
}

func nearestCode(name string) string {
	var codes []string
	for _, code := range slices.Sorted(maps.Keys(finding.Summaries)) {
		codes = append(codes, string(code))
	}
	return diag.Nearest(name, codes)[0]
}

// ignores reports whether a comment in the statement at a place names the finding's code, and reaches far enough.
func (s *script) ignores(f *finding.Finding, at finding.Place, reaches func(*outline.Reach, *outline.Clause) bool) (ignored bool) {
	clause := s.At(at.Line, at.Column)
	if clause == nil {
		return false
	}
	for _, c := range s.comments[clause.Statement] {
		if c.code == f.Code && reaches(c.Reach, clause) {
			c.used, ignored = true, true
		}
	}
	return ignored
}

// miss remembers a finding that stands, for the comments that may have been meant for it.
func (s *script) miss(f *finding.Finding) {
	if clause := s.At(f.Line, f.Column); clause != nil {
		for _, c := range s.comments[clause.Statement] {
			if c.code == f.Code && c.missed == nil {
				c.missed = new(f.Place)
			}
		}
	}
}

// notes tell of the comments that cannot do what they were written for. One whose finding merely does not fire is not among them.
func (s *script) notes() []string {
	var astray []*comment
	for _, comments := range s.comments {
		astray = append(astray, slices.DeleteFunc(slices.Clone(comments), func(c *comment) bool { return c.used || c.missed == nil })...)
	}
	slices.SortStableFunc(astray, func(a, b *comment) int { return a.line - b.line })
	notes := slices.Clone(s.faults)
	for _, c := range astray {
		notes = append(notes, fmt.Sprintf("line %d: tenon: ignore %s does not reach the finding on line %d; put it at the end of that line, or just above it",
			c.line, c.code, c.missed.Line))
	}
	return notes
}
