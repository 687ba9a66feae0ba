package htmlreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/report/finding"
)

var levels = []finding.Level{finding.Error, finding.Warning, finding.Info}

// note is a finding on the page.
type note struct {
	finding.Finding
	Anchor string
	// Target is the anchor of the finding's join, or else of its query, and Link words it. A statement with no plan has neither.
	Target, Link string
}

// identity is what a finding has both in its query's advice and in the report.
type identity struct {
	finding.Place
	code    finding.Code
	message string
}

// linkFindings returns the report's findings, the gravest first, and gives each section those on its joins.
func linkFindings(report *finding.Report, sections []*section) []*note {
	owners := map[identity][]*section{}
	for _, s := range sections {
		for _, f := range s.Advice.Findings {
			f.File = cmp.Or(f.File, s.File)
			id := identity{f.Place, f.Code, f.Message}
			owners[id] = append(owners[id], s)
		}
	}
	findings := slices.Clone(report.Findings)
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return slices.Index(levels, a.Level) - slices.Index(levels, b.Level) })
	notes := make([]*note, len(findings))
	for i, f := range findings {
		notes[i] = &note{Finding: f, Anchor: fmt.Sprintf("finding-%d", i+1)}
		id := identity{f.Place, f.Code, f.Message}
		if waiting := owners[id]; len(waiting) > 0 {
			owners[id] = waiting[1:]
			waiting[0].adopt(notes[i])
		}
	}
	return notes
}

func (s *section) adopt(n *note) {
	if n.Target, n.Link = s.Anchor, "see the plan"; n.Join != nil {
		n.Target, n.Link = s.joinAnchor(*n.Join), fmt.Sprintf("see join %d", *n.Join+1)
		s.findings[*n.Join] = append(s.findings[*n.Join], n)
	}
}

// markedLine is a line of SQL around the word that a finding points at.
type markedLine struct{ Before, Word, After string }

// Marked turns the excerpt's caret into a mark, which stays in its place when the line wraps.
func (n *note) Marked() markedLine {
	line, under, _ := strings.Cut(n.Excerpt, "\n")
	runes := []rune(line)
	column := min(max(strings.Index(under, "^"), 0), len(runes))
	rest := string(runes[column:])
	end := strings.IndexFunc(rest+" ", unicode.IsSpace)
	return markedLine{strings.TrimLeft(string(runes[:column]), " "), rest[:end], rest[end:]}
}

// tally is how many findings have a level.
type tally struct {
	Level finding.Level
	Count int
}

func tallies(findings []finding.Finding) (counts []tally) {
	for _, level := range levels {
		t := tally{Level: level}
		for _, f := range findings {
			if f.Level == level {
				t.Count++
			}
		}
		if t.Count > 0 {
			counts = append(counts, t)
		}
	}
	return counts
}
