package session

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/expr/aggfunc"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Functions lists the names of the functions, in order.
func (s *Session) Functions() []string {
	names := slices.Concat(s.functions.Names(), aggfunc.Names(), bind.Generators())
	slices.Sort(names)
	return slices.Compact(names)
}

func (st *Statement) describeFunction(tree *syntax.DescribeFunction) (*Result, error) {
	name := strings.ToLower(tree.Name)
	var usage string
	if f := st.session.functions.Lookup(name); f != nil {
		usage = f.Usage + " - " + f.Summary
	} else if f, ok := aggfunc.Lookup(name); ok {
		usage = f.Name + "(" + f.Usage + ") - " + f.Meaning
	} else if slices.Contains(bind.Generators(), name) {
		usage = name + "(...) - A generator, which turns one row into several."
	} else {
		return nil, diag.At(tree.Pos(), "[UNRESOLVED_ROUTINE] unknown function %s%s", tree.Name, diag.Suggest(name, st.session.Functions()))
	}
	return st.listing([]string{"function_desc"}, [][]string{{"Function: " + name}, {"Usage: " + usage}}), nil
}
