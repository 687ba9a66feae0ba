package bind

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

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
