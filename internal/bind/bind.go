// Package bind turns a syntax tree into a logical plan: it resolves names,
// inserts casts, and inlines views and WITH queries. The plan has the shape that
// Spark's analyzer gives it, because Spark's size estimates follow the shape.
//
// It binds one operator at a time, and changes no node that is built, of the tree or of the plan.
package bind

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Env is what a statement is bound in.
type Env struct {
	Catalog  *catalog.Scope
	Settings conf.Settings
	// Functions holds the functions that a call may name. If it is nil, those are the built-in ones.
	Functions *expr.Registry
	// Routines may be nil.
	Routines Routines
	// Positional and Named hold the values of ? and :name.
	Positional []*logical.Literal
	Named      map[string]*logical.Literal
	Variables  Variables
	// Locals is nil outside a block.
	Locals *Locals
	// Cache may be nil.
	Cache Cache
	// Trace, unless it is nil, is filled in.
	Trace *Trace
	// Review is nil unless the statement is bound for advice. Functions is then a session's.
	Review Review
}

// Query binds a query. Its error is a *diag.Error.
func Query(env Env, query *syntax.Query) (*logical.Query, error) {
	b := newBinder(env)
	bound, err := b.query(query, enclosing{})
	if err != nil {
		return nil, err
	}
	return b.result(bound), nil
}

// binder holds the state of one statement.
type binder struct {
	ctx      context.Context
	env      Env
	settings *conf.Settings
	ignored  []logical.IgnoredHint
	// views lists the views being inlined, outermost first.
	views []catalog.Identifier
	// viewUse is where the outermost of them is named. It stands for every
	// position in them, since their text is not part of the script.
	viewUse diag.Pos
	// text is set in a Review while the tree of a view or a function is bound.
	text Inside
	// lasting says that the innermost of them is stored, and so sees no temporary view.
	lasting bool
	// folder is where the innermost one's relative paths start, or empty for the working folder.
	folder string
	// uses lists what the statement has named so far.
	uses Uses
	// storing is the view or function that the statement adds to the warehouse, or nil.
	storing  *storedObject
	routines routines
	// defaults is set in the query of an INSERT.
	defaults *insertDefaults
	// change is nil unless the statement is bound to change a Delta table.
	change     *pendingChange
	subqueries subqueryTexts
	wide       wideInput
	collations collations
	// bareCalls has the names that turned out to be functions.
	bareCalls map[*syntax.Name]bool
	// variableUses has the names that turned out to be variables.
	variableUses map[*syntax.Name]variableUse
	// assignedDefaults has, in a SET VAR, the variable for each DEFAULT that is a whole value.
	assignedDefaults map[*syntax.Name]*Variable
	// inputs has the lineage of the inputs of the node that is being bound.
	inputs []*lineage
	// missing lists the dropped columns that expressions have named, until supply brings them back.
	missing []*logical.Column
	files   rowFiles
	// repeats gives the ID of a union's column for that of each later one which its first input fills from the same column.
	repeats map[int64]int64

	relations, expressions, depth int
	sizes                         map[*logical.Call]int
}

func newBinder(env Env) *binder {
	env.Functions = cmp.Or(env.Functions, builtin.Registry())
	b := &binder{env: env, subqueries: subqueryTexts{}, bareCalls: map[*syntax.Name]bool{}, sizes: map[*logical.Call]int{}}
	b.routines = routines{stored: map[[2]string]*catalog.Function{}, parsed: map[*catalog.Function]*routine{}}
	b.ctx, b.settings = cmp.Or(env.Settings.Context, context.Background()), &b.env.Settings
	return b
}

func (b *binder) result(r *relation) *logical.Query {
	return &logical.Query{Root: r.node, Names: r.names(), IgnoredHints: b.ignored}
}

// placed is any part of the syntax tree.
type placed interface{ Pos() diag.Pos }

func (b *binder) pos(at placed) diag.Pos {
	if b.text != nil {
		return b.text(at.Pos())
	}
	return cmp.Or(b.viewUse, at.Pos())
}

// raise returns an error of one of Spark's classes.
func (b *binder) raise(at placed, c diag.Condition, format string, args ...any) error {
	return c.At(b.pos(at), format, args...)
}

// errorf is raise for what Spark has no class for.
func (b *binder) errorf(at placed, format string, args ...any) error {
	return diag.At(b.pos(at), format, args...)
}

// locate gives err a position unless it is nil or has one.
func (b *binder) locate(at placed, err error) error {
	if known := (*diag.Error)(nil); err == nil || errors.As(err, &known) && known.Pos != 0 {
		return err
	}
	return b.errorf(at, "%w", err)
}

func (b *binder) sameName(x, y string) bool {
	return x == y || !b.settings.CaseSensitive && strings.EqualFold(x, y)
}

// indexOf finds a name in a list, or returns -1.
func (b *binder) indexOf(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return b.sameName(name, other) })
}

func identNames(idents []syntax.Ident) []string {
	names := make([]string, len(idents))
	for i, ident := range idents {
		names[i] = ident.Name
	}
	return names
}

// inANSIMode returns the settings for a cast whose bad value is an error in either mode.
func (b *binder) inANSIMode() *conf.Settings {
	strict := *b.settings
	strict.ANSI = true
	return &strict
}

// mapAll applies f to each element, and stops at the first error.
func mapAll[T, R any](list []T, f func(T) (R, error)) ([]R, error) {
	results := make([]R, len(list))
	for i, element := range list {
		var err error
		if results[i], err = f(element); err != nil {
			return nil, err
		}
	}
	return results, nil
}
