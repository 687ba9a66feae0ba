package rewrite

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// operand is one side of a comparison, as the comparison sees it.
type operand struct {
	// sql can stand beside any operator.
	sql   text
	value logical.Expr
	// owner is nil unless one relation has all its columns.
	owner syntax.Node
	// nullIs is -1 or 1 in a bound that a NULL may pass, and puts that below or above all values.
	nullIs int
	// isOpen says that this operand's own NULL passes, as in "x IS NULL OR".
	isOpen bool
	// shift is added to a number, or to the days of a date, before it is put in a bin.
	shift float64
}

// operandOf writes out the cast to the type that a value is compared as, unless that only widens an integer.
func (s *site) operandOf(sql text, value logical.Expr, as types.Type) (operand, error) {
	own := value.DataType()
	if declared := logical.DeclaredType(value); declared != nil && declared.Fit == types.Padded {
		return operand{}, errPadded
	}
	if logical.HasSubquery(value) {
		return operand{}, refusal("its condition compares a subquery")
	}
	o := operand{sql: sql, value: value, owner: s.ownerOf(value)}
	if own.Equal(as) || own.IsIntegral() && as.IsIntegral() {
		return o, nil
	}
	var err error
	o.sql = fill("CAST(# AS #)", sql, words("%s", as.SQL()))
	o.value, err = expr.Cast(value, as, 0, s.q.Settings)
	return o, err
}

func (s *site) writtenOperand(e syntax.Expr, as types.Type) (operand, error) {
	return s.operandOf(s.closed(e), s.local(e), as)
}

// closed copies an expression, in parentheses if an operator beside it could take it apart.
func (f *form) closed(e syntax.Expr) text {
	switch e.(type) {
	case *syntax.Name, *syntax.Call, *syntax.Cast, *syntax.Field, *syntax.Index, *syntax.VariantPath, *syntax.Literal, *syntax.Case:
		return f.copy(e)
	}
	return fill("(#)", f.copy(e))
}

// comparedAs returns the type in which a bound comparison sees its operands.
func comparedAs(comparison logical.Expr) (types.Type, bool) {
	call, ok := comparison.(*logical.Call)
	if !ok || logical.Mirrored(call.Op) == logical.NoOp {
		return types.Null, false
	}
	return call.Args[0].DataType(), true
}

const errPadded = refusal("it would change how a CHAR column is padded")
