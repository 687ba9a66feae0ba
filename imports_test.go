package tenon_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/tenon-sql/tenon"

// pipeline lists the folders of internal in the order that a query flows through them.
var pipeline = []string{
	"base", "data", "syntax", "catalog", "logical", "expr", "bind", "optimize", "physical", "exec", "table", "report", "session", "connect",
}

// stageOf places a package, given by its folder, in the pipeline. The doors come after it.
func stageOf(folder string) int {
	if folder == "joinselect" {
		return slices.Index(pipeline, "base")
	}
	if inner, ok := strings.CutPrefix(folder, "internal/"); ok {
		top, _, _ := strings.Cut(inner, "/")
		return slices.Index(pipeline, top)
	}
	return len(pipeline)
}

func TestInternalHoldsOnlyThePipeline(t *testing.T) {
	entries, err := os.ReadDir("internal")
	if err != nil {
		t.Fatal(err)
	}
	var folders []string
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, entry.Name())
		}
	}
	if want := slices.Sorted(slices.Values(pipeline)); !slices.Equal(folders, want) {
		t.Errorf("internal holds %v, want %v", folders, want)
	}
}

func TestImportsRunOneWay(t *testing.T) {
	checked := 0
	err := fs.WalkDir(os.DirFS("."), ".", func(file string, _ fs.DirEntry, err error) error {
		stage := stageOf(path.Dir(file))
		if err != nil || stage == len(pipeline) || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if folder, ours := strings.CutPrefix(imported, module); ours {
				if checked++; stageOf(strings.TrimPrefix(folder, "/")) > stage {
					t.Errorf("%s imports %s, which comes later in the pipeline", file, imported)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
