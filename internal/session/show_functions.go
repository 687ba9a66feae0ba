package session

import (
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// Functions lists the names of the built-in and temporary functions, in order.
func (s *Session) Functions() []string {
	return slices.Compact(slices.Sorted(slices.Values(append(s.functions.Callable(), s.routines.Names()...))))
}

func (st *Statement) showFunctions(ctx context.Context, tree *syntax.ShowFunctions) (*Result, error) {
	database, err := st.databaseName(tree.Database)
	if err != nil {
		return nil, err
	}
	var names, stored []string
	err = st.warehouse().Read(ctx, func(c warehouse.Contents) (err error) {
		if _, err = st.database(c, database, tree.Pos()); err == nil && tree.User {
			stored, err = c.Functions(database)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if tree.User {
		names = st.session.routines.Names()
	}
	if builtin := st.session.functions; tree.System {
		names = slices.Concat(names, builtin.Callable(), builtin.Names(logical.TableFunction), []string{"cast", "grouping", "grouping_id"})
	}
	wanted := namePattern(tree.Pattern)
	names = slices.DeleteFunc(names, func(name string) bool { return !wanted.MatchString(name) })
	for _, name := range stored {
		if wanted.MatchString(name) {
			names = append(names, strings.Join(catalog.Identifier{database, name}.InCatalog(), "."))
		}
	}
	slices.Sort(names)
	return st.lines("function", slices.Compact(names)), nil
}

func (st *Statement) describeFunction(ctx context.Context, tree *syntax.DescribeFunction) (_ *Result, err error) {
	name := strings.ToLower(tree.Name.Last())
	var f *catalog.Function
	var lines []string
	if len(tree.Name.Parts) == 1 {
		f = st.session.routines.Named(name)
		if builtin := st.session.functions.Lookup(name); f == nil && builtin != nil {
			lines = []string{"Function: " + name, "Usage: " + builtin.Usage + " - " + builtin.Summary}
		}
	}
	if f == nil && lines == nil {
		if f, err = st.storedFunction(ctx, tree.Name); err != nil {
			return nil, err
		}
	}
	if f != nil {
		class, usage := f.Class, "N/A."
		if class == "" {
			class, usage = "sqlFunction.", f.Signature()
		}
		name, lines = f.Name.Last(), []string{"Function: " + strings.Join(f.FullName(), "."), "Class: " + class, "Usage: " + usage}
	}
	if tree.Extended {
		lines = append(lines, "Extended Usage:\n    No example/argument for "+name+".\n")
	}
	return st.lines("function_desc", lines), nil
}

// lines returns a result of one column of text.
func (st *Statement) lines(column string, lines []string) *Result {
	rows := make([][]string, len(lines))
	for i, line := range lines {
		rows[i] = []string{line}
	}
	return st.listing([]string{column}, rows)
}
