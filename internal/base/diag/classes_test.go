package diag

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// row is a class as classes.go declares it.
type row struct {
	name, sqlState string
	values         int
	used           bool
}

func unquote(e ast.Expr) string {
	s, _ := strconv.Unquote(e.(*ast.BasicLit).Value)
	return s
}

// readTable returns the classes by their Go names, and checks their order.
func readTable(t *testing.T) map[string]*row {
	file, err := parser.ParseFile(token.NewFileSet(), "classes.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	table := map[string]*row{}
	for _, block := range file.Decls {
		last := ""
		for _, spec := range block.(*ast.GenDecl).Specs {
			spec := spec.(*ast.ValueSpec)
			fields := spec.Values[0].(*ast.UnaryExpr).X.(*ast.CompositeLit).Elts
			r := &row{name: unquote(fields[0]), sqlState: unquote(fields[1])}
			if list, ok := fields[2].(*ast.CompositeLit); ok {
				for _, p := range list.Elts {
					if !slices.Contains([]string{"ansiKey", "docRoot", "searchPath"}, p.(*ast.CompositeLit).Elts[1].(*ast.Ident).Name) {
						r.values++
					}
				}
			}
			if r.name <= last {
				t.Errorf("%s is out of order, or listed twice", r.name)
			}
			if len(r.sqlState) != 5 {
				t.Errorf("%s has the SQLSTATE %q", r.name, r.sqlState)
			}
			table[spec.Names[0].Name], last = r, r.name
		}
	}
	if len(table) == 0 {
		t.Fatal("no classes")
	}
	return table
}

// inspectProduct visits each node of the product's code outside the table.
func inspectProduct(t *testing.T, visit func(n ast.Node, at token.Position) bool) {
	root, files := filepath.FromSlash("../../.."), token.NewFileSet()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == filepath.Join(root, "bench"), entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go"), strings.HasSuffix(path, "_test.go"), path == filepath.Join(root, "internal", "base", "diag", "classes.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err == nil {
			ast.Inspect(file, func(n ast.Node) bool { return n != nil && visit(n, files.Position(n.Pos())) })
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// ofDiag returns X for diag.X.
func ofDiag(n ast.Node) string {
	if selector, ok := n.(*ast.SelectorExpr); ok {
		if from, ok := selector.X.(*ast.Ident); ok && from.Name == "diag" {
			return selector.Sel.Name
		}
	}
	return ""
}

func TestEachClassIsUsedAndGetsItsParameters(t *testing.T) {
	table, checked := readTable(t), map[ast.Node]bool{}
	inspectProduct(t, func(n ast.Node, at token.Position) bool {
		if r := table[ofDiag(n)]; r != nil {
			if r.used = true; !checked[n] {
				t.Errorf("%s: %s is used without With or Is, so its parameters cannot be checked", at, r.name)
			}
		}
		call, ok := n.(*ast.CallExpr)
		if !ok {
			return true
		}
		if ofDiag(call.Fun) == "Is" {
			checked[call.Args[1]] = true
		} else if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "With" && table[ofDiag(method.X)] != nil {
			checked[method.X] = true
			if r := table[ofDiag(method.X)]; len(call.Args) != r.values || call.Ellipsis.IsValid() {
				t.Errorf("%s: %s takes %d values, not %d", at, r.name, r.values, len(call.Args))
			}
		}
		return true
	})
	for _, r := range table {
		if !r.used {
			t.Errorf("nothing uses %s", r.name)
		}
	}
}

func TestNoClassIsInAString(t *testing.T) {
	known := map[string]bool{}
	for _, r := range readTable(t) {
		main, _, _ := strings.Cut(r.name, ".")
		known[main] = true
	}
	label, word := regexp.MustCompile(`\[[A-Z]+_[A-Z_.]+\]|^\[%s\] `), regexp.MustCompile(`[A-Z][A-Z_]+`)
	inspectProduct(t, func(n ast.Node, at token.Position) bool {
		if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			s := unquote(literal)
			if label.MatchString(s) || slices.ContainsFunc(word.FindAllString(s, -1), func(w string) bool { return known[w] }) {
				t.Errorf("%s: take the class of %.80q from the table", at, s)
			}
		}
		return true
	})
}
