package session

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggfunc"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// allFunctions describes the scalar, aggregate, window and generator functions.
func allFunctions() []expr.Info {
	all := expr.Functions()
	for _, f := range aggfunc.All() {
		all = append(all, expr.Info{Name: f.Name, Aliases: f.Aliases, Usage: f.Name + "(" + f.Usage + ")", Summary: f.Meaning})
	}
	for _, name := range bind.Generators() {
		all = append(all, expr.Info{Name: name, Usage: name + "(...)", Summary: "A generator, which turns one row into several."})
	}
	return all
}

// Functions lists the names of the functions, in order.
func (s *Session) Functions() []string {
	var names []string
	for _, f := range allFunctions() {
		names = append(append(names, f.Name), f.Aliases...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (st *Statement) describeFunction(tree *syntax.DescribeFunction) (*Result, error) {
	name := strings.ToLower(tree.Name)
	for _, f := range allFunctions() {
		if f.Name == name || slices.Contains(f.Aliases, name) {
			return st.listing([]string{"function_desc"}, [][]string{{"Function: " + name}, {"Usage: " + f.Usage + " - " + f.Summary}}), nil
		}
	}
	return nil, diag.At(tree.Pos(), "[UNRESOLVED_ROUTINE] unknown function %s%s", tree.Name, diag.Suggest(name, st.session.Functions()))
}
