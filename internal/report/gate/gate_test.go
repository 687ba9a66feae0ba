package gate_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/gate"
)

// mark stands where a finding is: «+code» for one that must stand, and «-code» for one that must be ignored.
// A finding is on a join unless it is about a hint or is unchecked. That join is at the ^ before it, or else at the finding.
var mark = regexp.MustCompile(`«([-+])([a-z-]+)»|\^`)

// sift passes a marked script through a gate, with each statement's findings in the advice on that statement.
func sift(marked string) (report *finding.Report, standing []finding.Place, ignored int) {
	text := mark.ReplaceAllString(marked, "")
	placeOf := func(offset int) finding.Place {
		before := strings.TrimPrefix(mark.ReplaceAllString(marked[:offset], ""), "\ufeff")
		line, column := diag.Pos(len(before) + 1).LineColumn(before)
		return finding.Place{File: "job.sql", Line: line, Column: column}
	}
	g := gate.New(map[string]string{"job.sql": text}, nil)
	report = finding.NewReport()
	report.Sift = g.Sift
	var join *finding.Place
	for _, at := range mark.FindAllStringSubmatchIndex(marked, -1) {
		place := placeOf(at[0])
		if at[2] < 0 {
			join = &place
			continue
		}
		f := finding.Finding{Code: finding.Code(marked[at[4]:at[5]]), Level: finding.Warning, Place: place}
		advice := &finding.Advice{Query: finding.Query{Place: place}}
		if f.Code != finding.HintIgnored && f.Code != finding.Unchecked {
			if join == nil {
				join = &place
			}
			f.Join, advice.Joins = new(0), []finding.Join{{Place: *join}}
		}
		advice.Findings, join = []finding.Finding{f}, nil
		if report.Add("job.sql", advice); marked[at[2]] == '+' {
			standing = append(standing, place)
		} else {
			ignored++
		}
	}
	g.Close(report)
	return report, standing, ignored
}

func cases(t *testing.T, path string) []txtar.File {
	text, err := os.ReadFile(path)
	files := txtar.Parse(text).Files
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases in %s: %v", path, err)
	}
	return files
}

// Any notes that a case must give follow a line of four =.
func TestComments(t *testing.T) {
	for _, c := range cases(t, "testdata/comments.txtar") {
		script, notes, _ := strings.Cut(string(c.Data), "====\n")
		for form, text := range map[string]string{"plain": script, "Windows": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(script), "\n", "\r\n")} {
			report, standing, ignored := sift(text)
			var got []finding.Place
			for _, f := range report.Findings {
				got = append(got, f.Place)
			}
			if !slices.Equal(got, standing) || report.Accepted.Ignored != ignored || len(standing)+ignored == 0 {
				t.Errorf("%s, %s: %v stand and %d are ignored, want %v and %d", c.Name, form, got, report.Accepted.Ignored, standing, ignored)
			}
			if got := strings.Join(report.Notes, "\n"); got != strings.TrimSpace(notes) {
				t.Errorf("%s, %s: the notes are\n%s", c.Name, form, got)
			}
		}
	}
}

// The findings of one case have the same fingerprint, which is no other case's.
func TestFingerprints(t *testing.T) {
	owners := map[string]string{}
	for _, c := range cases(t, "testdata/fingerprints.txtar") {
		report, _, _ := sift(string(c.Data))
		first := report.Findings[0]
		for _, f := range report.Findings {
			if f.Fingerprint != first.Fingerprint || strings.Contains(f.Subject, "secret") {
				t.Errorf("%s: line %d is about %q, and the first about %q", c.Name, f.Line, f.Subject, first.Subject)
			}
		}
		if owner, taken := owners[first.Fingerprint]; taken {
			t.Errorf("%s and %s are both about %q", owner, c.Name, first.Subject)
		}
		owners[first.Fingerprint] = c.Name
	}
}

func TestAnyTextIsTakenAndOnlyTheNamedCodeIgnored(t *testing.T) {
	words := rapid.SampledFrom([]string{
		"SELECT", "FROM", "JOIN", "LEFT", "ON", "WHERE", "AND", "UNION", "INSERT", "MERGE INTO", "USING", "BEGIN", "END", "exit", "a", "é", ".", ",", ";", "(", ")",
		"/*+", "*/", "/*", "'", "\n", "\n\n", "-- tenon: ignore skew\n", "/* tenon: ignore skew */", "«+skew»", "«+key-cast»", "«+hint-ignored»", "«+unchecked»", "^",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 10, 60).Draw(t, "words"), " ")
		report, _, _ := sift(text)
		others := slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Code == finding.Skew })
		if want := strings.Count(text, "«") - strings.Count(text, "«+skew»"); len(others) != want {
			t.Fatalf("%d findings of other codes stand, want %d", len(others), want)
		}
	})
}
