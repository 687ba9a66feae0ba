package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Spark computes a row at a time, and skips an argument once another has made the result NULL. Kernels compute every
// argument for every row, which differs only if a skipped value would have failed. So that is tried first,
// and only after an error is an expression computed in the form that guards make.

// guards rewrites expressions so that an argument that can fail is NULL in the rows where Spark skips it.
type guards struct {
	settings *conf.Settings
	done     map[*logical.Call]guarded
}

type guarded struct {
	expr logical.Expr
	// canFail is set for a seeded draw too, since skipping one changes those that follow.
	canFail bool
}

// guardAll returns the guarded form of some expressions, which is the same where none needs a guard.
func (c *compiler) guardAll(exprs []logical.Expr) []logical.Expr {
	g := guards{settings: c.settings, done: map[*logical.Call]guarded{}}
	exprs = slices.Clone(exprs)
	for i, e := range exprs {
		exprs[i] = g.rewrite(e).expr
	}
	return exprs
}

func (g *guards) rewrite(e logical.Expr) guarded {
	call, ok := e.(*logical.Call)
	if !ok {
		return guarded{expr: e}
	}
	if known, ok := g.done[call]; ok {
		return known
	}
	result, args := guarded{call, callCanFail(call) || isSeededDraw(call)}, slices.Clone(call.Args)
	order, deciding := argumentOrder(call)
	// reached is the condition under which Spark gets as far as the next argument.
	var reached logical.Expr
	for step, at := range order {
		i := int(at)
		arg := g.rewrite(args[i])
		args[i], result.canFail = arg.expr, result.canFail || arg.canFail
		if call.Name == "elt" && step > 0 {
			reached = logical.Test(logical.Equal, args[0], intLiteral(i))
		}
		if arg.canFail && reached != nil {
			if args[i] = onlyWhere(reached, args[i]); step < deciding {
				reached = nil // It is implied by this argument not being NULL.
			}
		}
		if step < deciding {
			reached = logical.AllOf(reached, g.goesOn(call, i, args[i]))
		}
	}
	if !slices.Equal(args, call.Args) {
		result.expr = logical.Edited(call, func(c *logical.Call) { c.Args = args })
	}
	g.done[call] = result
	return result
}

// goesOn returns the condition that argument i leaves the result open, or nil if it always does.
func (g *guards) goesOn(call *logical.Call, i int, arg logical.Expr) logical.Expr {
	if i == 1 && dividesNumbers(call) && (hasTrait(call, trying) || !call.Mode.Or(g.settings).ANSI) {
		return logical.Test(logical.Not, logical.Test(logical.Equal, arg, &logical.Literal{Type: arg.DataType()}))
	}
	if literal, ok := arg.(*logical.Literal); ok && !literal.Value.Null {
		return nil
	}
	return logical.Test(logical.IsNotNull, arg)
}

func onlyWhere(condition, e logical.Expr) logical.Expr {
	t := e.DataType()
	return &logical.Call{Name: logical.Case, Args: []logical.Expr{condition, e, logical.Null(t)}, Type: t}
}

// argumentOrder returns the order in which Spark computes a call's arguments. A NULL among the first deciding of them
// makes it skip the rest.
func argumentOrder(call *logical.Call) (order []int32, deciding int) {
	order = vector.AllRows(len(call.Args))
	switch call.Name {
	case logical.In, "format_string", "array_append", "array_prepend", "aggregate":
		return order, 1
	case "array_insert":
		return order, 2
	case "get_json_object":
		return order, 0
	case "locate", "array_join":
		if len(order) == 3 {
			return []int32{2, 0, 1}, 3
		}
	case "trim", "ltrim", "rtrim":
		if len(order) == 2 {
			return []int32{1, 0}, 2
		}
	}
	switch {
	case dividesNumbers(call):
		return []int32{1, 0}, 2
	case hasTrait(call, takesNulls):
		return order, 0
	}
	return order, len(order)
}

// dividesNumbers is true of the operators that look at their divisor first. An interval over a number is not one.
func dividesNumbers(call *logical.Call) bool {
	switch call.Name {
	case "/", "try_divide":
		return call.Type.IsNumeric()
	case "%", "try_mod", "pmod", "div":
		return true
	}
	return false
}
