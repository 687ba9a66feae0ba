// Package baseline keeps the findings that a team has accepted for now, so that only new ones fail its gate.
package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Baseline is the entries of a file, with those of this run's findings that have been set against them.
type Baseline struct {
	// folder is where the entries' paths start.
	folder string
	// entries has each list in the order of its levels.
	entries map[key][]*entry
	// met has an entry for each finding of this run.
	met []*entry
}

type key struct {
	// File is empty for SQL that is in no file, and for an event log, whose name is another at each run.
	File        string       `json:"file,omitempty"`
	Log         bool         `json:"event_log,omitempty"`
	Code        finding.Code `json:"code"`
	Fingerprint string       `json:"fingerprint"`
}

type entry struct {
	key
	Level finding.Level `json:"level"`
	// About is for people.
	About string `json:"about"`
	taken bool
}

// New returns an empty baseline that belongs at a path.
func New(path string) *Baseline {
	return &Baseline{folder: storage.Resolved(filepath.Dir(path)), entries: map[key][]*entry{}}
}

// Fingerprint stands for a finding's code and subject. The order of the words does not count, since a = b is b = a.
func Fingerprint(code finding.Code, subject string) string {
	words := strings.Fields(subject)
	slices.Sort(words)
	sum := sha256.Sum256([]byte(string(code) + " " + strings.Join(words, " ")))
	return hex.EncodeToString(sum[:8])
}

func (b *Baseline) pathOf(file string) string {
	if file == "" {
		return ""
	}
	path := storage.Resolved(file)
	if relative, err := filepath.Rel(b.folder, path); err == nil {
		path = relative
	}
	return norm.NFC.String(filepath.ToSlash(path)) // macOS may spell an accent otherwise than the checkout in CI
}

// Take reports whether the baseline holds a finding, at its level or above. An entry serves one finding of a script,
// but any number from event logs, as those hold a job's query once for each time that it ran.
func (b *Baseline) Take(f finding.Finding) bool {
	const longestAbout = 120
	found := &entry{key: key{Log: f.Line == 0, Code: f.Code, Fingerprint: f.Fingerprint}, Level: f.Level, About: fmt.Sprintf("%.*s", longestAbout, f.Subject)}
	if !found.Log {
		found.File = b.pathOf(f.File)
	}
	b.met = append(b.met, found)
	for _, e := range b.entries[found.key] {
		if (e.Log || !e.taken) && e.Level.AtLeast(f.Level) {
			e.taken = true
			return true
		}
	}
	return false
}

// Unused has a note for each entry that this run could have met and did not: one of the scripts, of a file that is gone, or of logs.
func (b *Baseline) Unused(scripts []string, logs bool) (notes []string) {
	examined := map[string]bool{}
	for _, file := range scripts {
		examined[b.pathOf(file)] = true
	}
	risen := map[key]finding.Level{}
	for _, e := range b.met {
		if e.Level.AtLeast(risen[e.key]) {
			risen[e.key] = e.Level
		}
	}
	var unused []*entry
	for _, entries := range b.entries {
		for _, e := range entries {
			if !e.taken && e.Log == logs && (e.Log || examined[e.File] || b.isGone(e.File)) {
				unused = append(unused, e)
			}
		}
	}
	slices.SortFunc(unused, compare)
	for _, e := range unused {
		fate := "no longer fires"
		if now := risen[e.key]; !e.Level.AtLeast(now) {
			fate = fmt.Sprintf("has risen from %s to %s", e.Level, now)
		}
		notes = append(notes, fmt.Sprintf("the baseline's [%s]%s %s: %s", e.Code, within(e.File), fate, e.About))
	}
	return notes
}

func within(file string) string {
	if file == "" {
		return ""
	}
	return " in " + file
}

func (b *Baseline) isGone(file string) bool {
	_, err := os.Stat(filepath.Join(b.folder, filepath.FromSlash(file)))
	return err != nil
}
