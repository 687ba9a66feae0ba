// Package gate takes out the findings that a team has accepted, by a comment in the SQL or in a baseline.
package gate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/baseline"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/outline"
	"github.com/tenon-sql/tenon/joinselect"
)

// Gate judges the findings of one run.
type Gate struct {
	// typed has the text of each script under its file's name, from before its findings come.
	typed    map[string]string
	baseline *baseline.Baseline
	scripts  map[string]*script
	// These keep a finding that comes again, as from each query that reads a view, from counting twice.
	inBaseline, ignored map[site]bool
	accepted            finding.Accepted
}

type site struct {
	finding.Place
	code        finding.Code
	level       finding.Level
	side        joinselect.Side
	fingerprint string
}

// New returns a gate. The baseline may be nil.
func New(typed map[string]string, known *baseline.Baseline) *Gate {
	return &Gate{typed: typed, baseline: known, scripts: map[string]*script{}, inBaseline: map[site]bool{}, ignored: map[site]bool{}}
}

// script returns nil for a file that is none, such as an event log.
func (g *Gate) script(file string) *script {
	if text, ok := g.typed[file]; ok && g.scripts[file] == nil {
		g.scripts[file] = readScript(strings.TrimPrefix(text, "\ufeff"))
	}
	return g.scripts[file]
}

// Sift takes the accepted findings out of the advice on a query of a file, and gives the others their fingerprints.
// It may be called again once more have been added.
func (g *Gate) Sift(file string, advice *finding.Advice) {
	inFile := func(place finding.Place) finding.Place {
		place.File = cmp.Or(place.File, file)
		return place
	}
	var standing []finding.Finding
	for _, f := range advice.Findings {
		if f.Fingerprint == "" {
			c := candidate{Finding: f, query: inFile(advice.Place)}
			if c.Place = inFile(f.Place); f.Join != nil {
				c.join = new(inFile(advice.Joins[*f.Join].Place))
			}
			if g.accepts(&c) {
				continue
			}
			f.Subject, f.Fingerprint = c.Subject, c.Fingerprint
		}
		standing = append(standing, f)
	}
	advice.Findings = standing
}

// candidate is a finding with the places of its query and of any join, each of which may be in another file.
type candidate struct {
	finding.Finding
	query finding.Place
	join  *finding.Place
}

func (g *Gate) accepts(c *candidate) bool {
	c.Subject = cmp.Or(c.Subject, g.subjectOf(c))
	c.Fingerprint = baseline.Fingerprint(c.Code, c.Subject)
	at := site{c.Place, c.Code, c.Level, c.Side, c.Fingerprint}
	if g.ignores(c) {
		if !g.ignored[at] {
			g.accepted.Ignored++
		}
		g.ignored[at] = true
		return true
	}
	known, judged := g.inBaseline[at]
	if !judged {
		known = g.baseline != nil && g.baseline.Take(c.Finding)
		g.inBaseline[at] = known
	}
	if known && (!judged || c.Line == 0) { // in a log, each is of another run of its query
		g.accepted.InBaseline++
	}
	if s := g.script(c.File); s != nil && !known {
		s.miss(&c.Finding)
	}
	return known
}

func (g *Gate) ignores(c *candidate) bool {
	ignored := false
	ask := func(at finding.Place, reaches func(*outline.Reach, *outline.Clause) bool) {
		if s := g.script(at.File); s != nil && s.ignores(&c.Finding, at, reaches) {
			ignored = true
		}
	}
	ask(c.Place, (*outline.Reach).Holds)
	ask(c.query, func(r *outline.Reach, _ *outline.Clause) bool {
		return r.Whole || c.Code == finding.Unchecked && c.join == nil
	})
	if c.join != nil {
		ask(*c.join, (*outline.Reach).Holds)
	}
	return ignored
}

func (g *Gate) subjectOf(c *candidate) string {
	gist := func(at finding.Place, of func(s *outline.Script, line, column int) string) string {
		if s := g.script(at.File); s != nil {
			return of(s.Script, at.Line, at.Column)
		}
		return ""
	}
	if c.join == nil {
		return gist(c.Place, (*outline.Script).Gist)
	}
	return strings.TrimSpace(gist(*c.join, (*outline.Script).JoinGist) + " " + gist(c.Place, (*outline.Script).TermGist))
}

// Close tells the report how many findings were accepted, and of the comments and the baseline's entries that did nothing.
// It passes over the entries of the scripts that the run may have used only in part.
func (g *Gate) Close(report *finding.Report, usedInPart ...string) {
	report.Accepted = g.accepted
	files := slices.Sorted(maps.Keys(g.typed))
	for _, file := range files {
		if g.scripts[file] == nil && !strings.Contains(strings.ToLower(g.typed[file]), "tenon") {
			continue
		}
		for _, note := range g.script(file).notes() {
			if file != "" {
				note = file + ": " + note
			}
			report.Notes = append(report.Notes, note)
		}
	}
	if g.baseline != nil {
		files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(usedInPart, file) })
		report.Notes = append(report.Notes, g.baseline.Unused(files, report.Checked.Logs)...)
	}
}
