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
	result, args := guarded{call, call.CanFail() || isSeededDraw(call)}, slices.Clone(call.Args)
	how := evaluationOf(call)
	// reached is the condition under which Spark gets as far as the next argument.
	var reached logical.Expr
	for step, at := range how.order {
		i := int(at)
		arg := g.rewrite(args[i])
		args[i], result.canFail = arg.expr, result.canFail || arg.canFail
		if how.chooses && step > 0 {
			reached = logical.Test(logical.Equal, args[0], intLiteral(i))
		}
		if arg.canFail && reached != nil {
			if args[i] = onlyWhere(reached, args[i]); step < how.deciding {
				reached = nil // It is implied by this argument not being NULL.
			}
		}
		if step < how.deciding {
			reached = logical.AllOf(reached, g.goesOn(call, args[i], how.divides && i == 1))
		}
	}
	if !slices.Equal(args, call.Args) {
		result.expr = logical.Edited(call, func(c *logical.Call) { c.Args = args })
	}
	g.done[call] = result
	return result
}

// goesOn returns the condition that an argument leaves the result open, or nil if it always does.
func (g *guards) goesOn(call *logical.Call, arg logical.Expr, isDivisor bool) logical.Expr {
	if isDivisor && (call.Is(logical.Trying) || !call.Mode.Or(g.settings).ANSI) {
		return logical.Test(logical.Not, logical.Test(logical.Equal, arg, &logical.Literal{Type: arg.DataType()}))
	}
	if literal, ok := arg.(*logical.Literal); ok && !literal.Value.Null {
		return nil
	}
	return logical.Test(logical.IsNotNull, arg)
}

func onlyWhere(condition, e logical.Expr) logical.Expr {
	t := e.DataType()
	return &logical.Call{Function: logical.Case.Function(), Args: []logical.Expr{condition, e, logical.Null(t)}, Type: t}
}

// evaluation says how Spark computes a call's arguments.
type evaluation struct {
	// order lists them. A NULL among the first deciding of them makes it skip the rest.
	order    []int32
	deciding int
	// divides says that the second is a divisor, so a zero that is no error makes it skip the rest too.
	divides bool
	// chooses says that the first is the position of the only other one that it computes.
	chooses bool
}

func evaluationOf(call *logical.Call) evaluation {
	switch f := scalarOf(call); {
	case f != nil && f.evaluation != nil:
		return f.evaluation(call)
	case call.Op == logical.In:
		return decidedByFirst(1)(call)
	}
	return inTurn(call)
}

// inTurn is the usual evaluation: from the left, and up to the first NULL unless the function takes NULLs.
func inTurn(call *logical.Call) evaluation {
	how := evaluation{order: vector.AllRows(len(call.Args))}
	if call.NullIntolerant() {
		how.deciding = len(call.Args)
	}
	return how
}

// decidedByFirst is the evaluation from the left in which only a NULL among the first n arguments skips the rest.
func decidedByFirst(n int) func(*logical.Call) evaluation {
	return func(call *logical.Call) evaluation {
		return evaluation{order: vector.AllRows(len(call.Args)), deciding: n}
	}
}

// reordered is the evaluation in the given order, up to the first NULL, of a call that has all of those arguments.
func reordered(order ...int32) func(*logical.Call) evaluation {
	return func(call *logical.Call) evaluation {
		if len(call.Args) != len(order) {
			return inTurn(call)
		}
		return evaluation{order: order, deciding: len(order)}
	}
}
