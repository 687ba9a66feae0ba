package session

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Functions lists the names of the functions, in order.
func (s *Session) Functions() []string {
	return slices.Sorted(slices.Values(s.functions.Callable()))
}

func (st *Statement) describeFunction(tree *syntax.DescribeFunction) (*Result, error) {
	name := strings.ToLower(tree.Name)
	f := st.session.functions.Lookup(name)
	if f == nil || f.Definition.Kind() == logical.TableFunction {
		return nil, diag.UnresolvedRoutine.With(tree.Name).At(tree.Pos(), "unknown function %s%s", tree.Name, diag.Suggest(name, st.session.Functions()))
	}
	return st.listing([]string{"function_desc"}, [][]string{{"Function: " + name}, {"Usage: " + f.Usage + " - " + f.Summary}}), nil
}
