package catalog_test

import (
	"context"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
)

// growing is a table that is larger each time it is opened.
type growing struct{ size int64 }

func (g *growing) Open(context.Context, *conf.Settings) (catalog.Snapshot, error) {
	g.size++
	return &catalog.Unreachable{FileBytes: g.size}, nil
}

func TestScopeFindsATableOnceAndFilesLast(t *testing.T) {
	var near, far catalog.Store
	near.Put(&catalog.Table{Name: catalog.Identifier{"t"}, Source: &growing{10}})
	far.Put(&catalog.Table{Name: catalog.Identifier{"t"}, Source: &growing{20}})
	far.Put(&catalog.Table{Name: catalog.Identifier{"csv", "t"}, Source: &growing{30}})
	files := func(format, path string) *catalog.Table {
		if format != "csv" {
			return nil
		}
		return &catalog.Table{Source: &growing{int64(path[0])}}
	}
	scope := catalog.NewScope(catalog.Chain{&near, &far}, files, new(conf.Default()))
	sizeOf := func(name ...string) int64 {
		table, err := scope.Lookup(t.Context(), name, catalog.Viewpoint{})
		if table == nil || err != nil {
			return 0
		}
		rows, err := scope.Open(t.Context(), table)
		if err != nil {
			t.Fatal(err)
		}
		return rows.Bytes()
	}
	for range 2 {
		for _, c := range []struct {
			name catalog.Identifier
			size int64
		}{
			{[]string{"t"}, 11}, {[]string{"T"}, 11}, {[]string{"CSV", "T"}, 31}, {[]string{"csv.t"}, 0}, {[]string{"orc", "a"}, 0},
			{[]string{"csv", "a"}, 'a' + 1}, {[]string{"CSV", "A"}, 'A' + 1}, {[]string{"csv", "a", "b"}, 0},
		} {
			if got := sizeOf(c.name...); got != c.size {
				t.Errorf("%s has the size %d, want %d", c.name, got, c.size)
			}
		}
		near.Put(&catalog.Table{Name: catalog.Identifier{"t"}, Source: &growing{40}}) // too late for this scope
	}
}
