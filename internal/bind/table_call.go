package bind

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/expr/tables"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// tableArgument names the place of an argument of a call in FROM.
const tableArgument = "a table function"

func (b *binder) tableFunction(call *syntax.Call, in enclosing) (*relation, error) {
	s := in.within(tableArgument, nil)
	f, err := b.findRoutine(call, true)
	if err != nil {
		return nil, err
	} else if f != nil && !b.admitsUnknown(call, f) {
		return b.inlineTable(call, f, s)
	}
	if function := expr.Definition[*tables.Function](b.env.Functions, call.Unqualified()); function != nil && function.Plan != nil {
		if call, err = b.withoutNames(call); err != nil {
			return nil, err
		}
		node, err := function.Plan(tableCall{b, call, s})
		if err != nil {
			return nil, b.locate(call, err)
		}
		return relationOf(node), nil
	}
	g, err := b.generator(call, nil, s)
	if err != nil {
		return nil, err
	}
	return relationOf(g.over(&logical.OneRow{})), nil
}

// noSuchGenerator is the error for a call in FROM or LATERAL VIEW that nothing there answers to.
func (b *binder) noSuchGenerator(call *syntax.Call) error {
	f, err := b.findRoutine(call, false)
	if f != nil && err == nil {
		_, err = b.openRoutine(f, call, false)
	}
	if err != nil {
		return err
	}
	if needs := builtin.Needs(call.Unqualified()); needs != "" {
		return b.errorf(call, lacksFunction, call.Name, needs)
	}
	name, known := call.FullName(), append(b.env.Functions.Names(logical.GeneratorFunction, logical.TableFunction), b.routineNames()...)
	c := pick(call.Qualifier == nil, diag.UnresolvableTableValuedFunction.With(call.Name), diag.InvalidTableFunctionName.With(diag.Parts(name.Parts)))
	return b.raise(call, c, "the table function %s is not supported%s", name, diag.Suggest(call.Name, known))
}

// tableCall implements tables.Call.
type tableCall struct {
	b     *binder
	call  *syntax.Call
	scope *scope
}

func (c tableCall) Name() string { return c.call.Name }

func (c tableCall) Settings() *conf.Settings { return c.b.settings }

func (c tableCall) Len() int { return len(c.call.Args) }

func (c tableCall) Pos(i int) diag.Pos { return c.b.pos(c.call.Args[i]) }

func (c tableCall) Values(from int) ([]logical.Expr, error) {
	return c.b.exprs(c.call.Args[from:], c.scope)
}

func (c tableCall) Constant(i int, what string) (*logical.Literal, error) {
	return c.b.constant(c.call.Args[i], what)
}

func (c tableCall) Apply(name string, args ...logical.Expr) (logical.Expr, error) {
	return c.b.apply(c.call, name, args...)
}
