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
	g := guards{settings: c.Settings, done: map[*logical.Call]guarded{}}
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
	for step, at := range how.Order {
		i := int(at)
		arg := g.rewrite(args[i])
		args[i], result.canFail = arg.expr, result.canFail || arg.canFail
		if how.Chooses && step > 0 {
			reached = logical.Test(logical.Equal, args[0], IntLiteral(i))
		}
		if arg.canFail && reached != nil {
			if args[i] = onlyWhere(reached, args[i]); step < how.Deciding {
				reached = nil // It is implied by this argument not being NULL.
			}
		}
		if step < how.Deciding {
			reached = logical.AllOf(reached, g.goesOn(call, args[i], how.Divides && i == 1))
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

// Evaluation says how Spark computes a call's arguments.
type Evaluation struct {
	// Order lists them. A NULL among the first deciding of them makes it skip the rest.
	Order    []int32
	Deciding int
	// Divides says that the second is a divisor, so a zero that is no error makes it skip the rest too.
	Divides bool
	// Chooses says that the first is the position of the only other one that it computes.
	Chooses bool
}

func evaluationOf(call *logical.Call) Evaluation {
	switch f := scalarOf(call); {
	case f != nil && f.Evaluation != nil:
		return f.Evaluation(call)
	case call.Op == logical.In:
		return DecidedByFirst(1)(call)
	}
	return InTurn(call)
}

// InTurn is the usual evaluation: from the left, and up to the first NULL unless the function takes NULLs.
func InTurn(call *logical.Call) Evaluation {
	how := Evaluation{Order: vector.AllRows(len(call.Args))}
	if call.NullIntolerant() {
		how.Deciding = len(call.Args)
	}
	return how
}

// DecidedByFirst is the evaluation from the left in which only a NULL among the first n arguments skips the rest.
func DecidedByFirst(n int) func(*logical.Call) Evaluation {
	return func(call *logical.Call) Evaluation {
		return Evaluation{Order: vector.AllRows(len(call.Args)), Deciding: n}
	}
}

// Reordered is the evaluation in the given order, up to the first NULL, of a call that has all of those arguments.
func Reordered(order ...int32) func(*logical.Call) Evaluation {
	return func(call *logical.Call) Evaluation {
		if len(call.Args) != len(order) {
			return InTurn(call)
		}
		return Evaluation{Order: order, Deciding: len(order)}
	}
}
