package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// A call of let has a body and then values, each of which is computed once however often the body uses it.
// In the body, a call of letValue with a literal position stands for each.
var (
	let      = &logical.Function{Name: "let", Op: logical.Let, Traits: logical.TakesNulls | logical.Safe}
	letValue = &logical.Function{Name: "let_value", Op: logical.LetValue, Traits: logical.TakesNulls | logical.MayBeNull | logical.Safe}
)

// Once rewrites e, which was built from some operands, so that it holds and computes each of them once.
// An operand that e repeats must be one that it computes for every row.
func Once(e logical.Expr, operands []logical.Expr) logical.Expr {
	uses := make(map[logical.Expr]int, len(operands))
	for _, operand := range operands {
		uses[operand] = 0
	}
	var count func(logical.Expr)
	count = func(part logical.Expr) {
		if _, isOperand := uses[part]; isOperand {
			uses[part]++
			return
		}
		// The compiler compares the value anew with each item that is no literal.
		if in, ok := logical.AsCall(part, logical.In); ok && len(splitIn(in)) > 1 {
			count(in.Args[0])
		}
		for _, inner := range logical.Operands(part) {
			count(inner)
		}
	}
	count(e)
	var values []logical.Expr
	var replace func(logical.Expr) logical.Expr
	replace = func(part logical.Expr) logical.Expr {
		switch uses[part] {
		case 0:
			return logical.MapOperands(part, replace)
		case 1:
			return part
		}
		if !slices.Contains(values, part) {
			values = append(values, part)
		}
		return &logical.Call{Function: letValue, Args: []logical.Expr{IntLiteral(slices.Index(values, part))}, Type: part.DataType()}
	}
	body := replace(e)
	if values == nil {
		return e
	}
	return &logical.Call{Function: let, Args: append([]logical.Expr{body}, values...), Type: e.DataType()}
}

// let computes the values first, so that every use in the body finds them known.
func (s *scope) let(call *logical.Call) *cell {
	values := call.Args[1:]
	for _, value := range values {
		s.shared(value)
	}
	// A guarded body holds some of its parts twice.
	filled := map[logical.Expr]logical.Expr{}
	var fill func(logical.Expr) logical.Expr
	fill = func(part logical.Expr) logical.Expr {
		call, ok := part.(*logical.Call)
		if ok && call.Function == letValue {
			return values[call.Args[0].(*logical.Literal).Value.Int]
		}
		if filled[part] == nil && ok && call.Function == let {
			filled[part] = mapLetValues(call, fill)
		} else if filled[part] == nil {
			filled[part] = logical.MapOperands(part, fill)
		}
		return filled[part]
	}
	return s.value(fill(call.Args[0]))
}
