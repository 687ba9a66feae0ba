package logical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// Lambda is the function that a call such as transform applies to elements. Its body uses no column but Params and
// Captures, so rewrites need not look inside: the call's arguments after the lambda give the captures their values.
type Lambda struct {
	Params, Captures []*Column
	Body             Expr
}

// DataType implements Expr, with the type of the lambda's result.
func (l *Lambda) DataType() types.Type { return l.Body.DataType() }

// Columns returns the parameters and then the captures.
func (l *Lambda) Columns() []*Column { return slices.Concat(l.Params, l.Captures) }

func sameLambda(a, b *Lambda) bool {
	if len(a.Params) != len(b.Params) || len(a.Captures) != len(b.Captures) {
		return false
	}
	renamed, others := map[*Column]Expr{}, b.Columns()
	for i, column := range a.Columns() {
		renamed[column] = others[i]
	}
	return SameExpr(Substitute(a.Body, renamed), b.Body)
}
