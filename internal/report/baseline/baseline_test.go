package baseline_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/baseline"
	"github.com/tenon-sql/tenon/internal/report/finding"
)

const (
	stored   = "testdata/version1.json"
	inScript = "from orders o join customers c on o.k < c.k"
	inLog    = "daily load: orders with customers on k"
)

func found(file string, line int, code finding.Code, level finding.Level, subject string) finding.Finding {
	return finding.Finding{
		Place: finding.Place{File: file, Line: line}, Code: code, Level: level, Subject: subject, Fingerprint: baseline.Fingerprint(code, subject),
	}
}

// storedFindings are those that the stored file was written from.
var storedFindings = []finding.Finding{
	found("testdata/jobs/b.sql", 9, finding.NestedLoop, finding.Error, inScript),
	found("logs/app-1", 0, finding.Skew, finding.Warning, inLog),
	found("logs/app-2", 0, finding.Skew, finding.Info, inLog),
	found("testdata/jobs/b.sql", 2, finding.NestedLoop, finding.Warning, inScript),
	found("testdata/jobs/a.sql", 1, finding.HintIgnored, finding.Warning, "broadcast x from a"),
}

func open(t *testing.T) *baseline.Baseline {
	b, err := baseline.Open(stored)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestWritesTheStoredFile(t *testing.T) {
	b := baseline.New(stored)
	for _, f := range storedFindings {
		b.Take(f)
	}
	var got strings.Builder
	n, err := b.Write(&got)
	if want, _ := os.ReadFile(stored); err != nil || n != 4 || got.String() != string(want) {
		t.Errorf("wrote %d entries, with the error %v:\n%s", n, err, &got)
	}
}

func TestAnAccentInAPathMayBeComposedOrNot(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "baseline.json")
	entry := `{"file": "e\u0301.sql", "code": "skew", "level": "warning", "fingerprint": "` + baseline.Fingerprint(finding.Skew, inScript) + `"}`
	if err := os.WriteFile(path, []byte(`{"tenon_baseline": 1, "findings": [`+entry+`]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"\u00e9.sql", "e\u0301.sql"} {
		if b, err := baseline.Open(path); err != nil || !b.Take(found(filepath.Join(folder, name), 1, finding.Skew, finding.Warning, inScript)) {
			t.Errorf("%+q is not held, with the error %v", name, err)
		}
	}
}

func TestTake(t *testing.T) {
	absolute, _ := filepath.Abs("testdata/jobs/b.sql")
	b := open(t)
	for i, c := range []struct {
		finding.Finding
		held bool
	}{
		{found("testdata/jobs/a.sql", 9, finding.NestedLoop, finding.Warning, inScript), false},
		{found("./testdata/../testdata/jobs/b.sql", 40, finding.NestedLoop, finding.Info, inScript), true},
		{found(absolute, 50, finding.NestedLoop, finding.Error, inScript), true},
		{found(absolute, 60, finding.NestedLoop, finding.Info, inScript), false},
		{found("testdata/jobs/a.sql", 1, finding.HintIgnored, finding.Error, "broadcast x from a"), false},
		{found("logs/app-3", 0, finding.Skew, finding.Warning, inLog), true},
		{found("s3://logs/app-4", 0, finding.Skew, finding.Warning, inLog), true},
		{found("logs/app-5", 0, finding.Skew, finding.Error, inLog), false},
		{found("", 1, finding.Skew, finding.Warning, inLog), false},
	} {
		if held := b.Take(c.Finding); held != c.held {
			t.Errorf("finding %d: held is %t", i, held)
		}
	}
	want := []string{"the baseline's [hint-ignored] in jobs/a.sql has risen from warning to error: broadcast x from a"}
	if got := b.Unused([]string{"testdata/jobs/a.sql", absolute}, false); !slices.Equal(got, want) {
		t.Errorf("unused: %q", got)
	}
}

func TestEntriesOfLogsAreUnusedOnlyInARunOnLogs(t *testing.T) {
	if got, want := open(t).Unused(nil, true), []string{"the baseline's [skew] no longer fires: " + inLog}; !slices.Equal(got, want) {
		t.Errorf("on logs: %q", got)
	}
	if got := open(t).Unused(nil, false); len(got) != 3 {
		t.Errorf("on scripts, whose files are gone: %q", got)
	}
}

func TestFaults(t *testing.T) {
	whole, _ := os.ReadFile(stored)
	edited := func(old, new string) string { return strings.Replace(string(whole), old, new, 1) }
	for text, want := range map[string]string{
		"\ufeff" + strings.ReplaceAll(string(whole), "\n", "\r\n"): "",
		"":                                       "damaged at line 1",
		string(whole[:len(whole)-8]):             "damaged at line 7",
		edited("[\n", "[\n<<<<<<< HEAD\n"):       "damaged at line 4",
		edited(": 1,", ": 2,"):                   "version 2",
		edited(": 1,", `: "one",`):               "damaged at line 2",
		edited("findings", "finds"):              "no list of findings",
		edited(`"warning"`, `"grave"`):           `"level":"grave"`,
		`{"tenon_baseline":1,"findings":[null]}`: "needs a code",
		`{"findings": [], "queries": []}`:        "not a baseline",
	} {
		path := filepath.Join(t.TempDir(), "baseline.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := baseline.Open(path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
