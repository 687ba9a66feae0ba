package patch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var changes = []Change{
	{"jobs/plain.sql", "a\nb\nc\n", "a\nB\nc\n"},
	{"jobs/same.sql", "a\n", "a\n"},
	{"jobs/windows.sql", "\ufeffa\r\nb\r\nc", "\ufeffA\r\nb\r\nC"},
	{"./jobs/no newline.sql", "a\nb", "A\nb"},
	{"jobs/é \"x\"\t\\.sql", "-- a\n++ b\n", "-- A\n++ B\n"},
	{"jobs/repeats.sql", strings.Repeat("x\n", 9) + "a\n" + strings.Repeat("x\n", 9) + "b\n", strings.Repeat("x\n", 9) + "A\n" + strings.Repeat("x\n", 9) + "B\n"},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestToolsApplyTheDiff(t *testing.T) {
	for _, tool := range [][]string{{"git", "apply"}, {"patch", "-p1", "--batch"}} {
		t.Run(tool[0], func(t *testing.T) {
			if _, err := exec.LookPath(tool[0]); err != nil {
				t.Skip(err)
			}
			t.Chdir(t.TempDir())
			must(t, os.Mkdir("jobs", 0o700))
			for _, c := range changes {
				must(t, os.WriteFile(c.Path, []byte(c.Before), 0o600))
			}
			diff, folder := Of(changes)
			command := exec.Command(tool[0], tool[1:]...)
			command.Dir, command.Stdin = folder, strings.NewReader(diff)
			if out, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s\n%s", err, out, diff)
			}
			for _, c := range changes {
				if got, _ := os.ReadFile(c.Path); string(got) != c.After {
					t.Errorf("%s is %q, want %q", c.Path, got, c.After)
				}
			}
		})
	}
}

func TestPathsStartInAFolderThatHoldsThemAll(t *testing.T) {
	root := t.TempDir()
	must(t, os.Mkdir(filepath.Join(root, "here"), 0o700))
	t.Chdir(filepath.Join(root, "here"))
	for path, want := range map[string][2]string{
		root + "/here/a.sql": {"--- a/a.sql\n", "."},
		"../there/a.sql":     {"--- a/there/a.sql\n", ".."},
	} {
		if diff, folder := Of([]Change{{path, "a\n", "b\n"}}); !strings.HasPrefix(diff, want[0]) || folder != want[1] {
			t.Errorf("%s: in %s\n%s", path, folder, diff)
		}
	}
}
