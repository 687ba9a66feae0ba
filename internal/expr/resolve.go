package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Resolve returns a call of a scalar function or an operator, with its arguments cast as Spark casts them.
// The result may be spelled with other functions.
func (r *Registry) Resolve(name string, args []logical.Expr, pos diag.Pos, s *conf.Settings) (logical.Expr, error) {
	f := r.Scalar(name)
	if f == nil {
		return nil, diag.At(pos, "[UNRESOLVED_ROUTINE] the function %s is unknown or not supported; the nearest are %s",
			name, strings.Join(diag.Nearest(name, r.Names()), ", "))
	}
	outer := r.Request(pos, s)
	return outer.finish(outer.resolve(f, strings.ToLower(name), args))
}

// Request returns a request that is for no call of its own, in which to build an expression of built-in functions.
func (r *Registry) Request(pos diag.Pos, s *conf.Settings) *Request {
	return &Request{builtins: r.builtin(), pos: pos, settings: s}
}

// CommonType returns the type that values of all the given types are cast to in a CASE or a list of rows.
func CommonType(s *conf.Settings, list ...types.Type) (types.Type, bool) {
	return coerce.Rules{ANSI: s.ANSI}.Common(list...)
}

// CommonTypeByPosition is CommonType for UNION and IN, where the names of struct fields need not agree.
func CommonTypeByPosition(s *conf.Settings, list ...types.Type) (types.Type, bool) {
	return coerce.Rules{ANSI: s.ANSI, ByPosition: true}.Common(list...)
}

// Request is a call that is being resolved. It keeps its first error,
// and from then on its methods return placeholders, so that a resolver can be one expression.
type Request struct {
	builtins *Registry
	function *logical.Function
	usage    string
	// written is the name or the alias that the function was called by.
	written  string
	args     []logical.Expr
	pos      diag.Pos
	settings *conf.Settings
	err      error
}

type resolver func(*Request) logical.Expr

func (r *Request) finish(e logical.Expr) (logical.Expr, error) {
	if r.err != nil {
		return nil, r.err
	}
	return e, nil
}

func (r *Request) rules() coerce.Rules {
	return coerce.Rules{ANSI: r.settings.ANSI, ByPosition: r.function != nil && r.function.Op == logical.In}
}

func (r *Request) typeOf(i int) types.Type { return r.args[i].DataType() }

// apply resolves a call of a built-in function.
func (r *Request) apply(name string, args ...logical.Expr) logical.Expr {
	return r.resolve(r.builtins.find(name).Definition.(*Scalar), name, args)
}

// builtin returns a built-in function, for callOf.
func (r *Request) builtin(name string) *logical.Function {
	return r.builtins.find(name).Definition.(*Scalar).function
}

func (r *Request) resolve(f *Scalar, written string, args []logical.Expr) logical.Expr {
	if r.err != nil {
		return untypedNull()
	}
	inner := Request{builtins: r.builtins, function: f.function, usage: f.usage, written: written, args: slices.Clone(args), pos: r.pos, settings: r.settings}
	e := f.resolve(&inner)
	r.err = inner.err
	return e
}

// call returns the call itself, with the arguments as they now are.
func (r *Request) call(result types.Type) logical.Expr {
	return r.callOf(r.function, result, r.args...)
}

// callOf returns a call on arguments that need no checks.
func (r *Request) callOf(f *logical.Function, result types.Type, args ...logical.Expr) logical.Expr {
	return &logical.Call{Function: f, Args: args, Type: result, Pos: r.pos, Mode: logical.ModeOf(r.settings)}
}

func (r *Request) cast(e logical.Expr, to types.Type) logical.Expr {
	return CoerceIn(logical.ModeOf(r.settings), e, to, r.pos)
}

func (r *Request) castArg(i int, to types.Type) { r.args[i] = r.cast(r.args[i], to) }

func (r *Request) castAll(to types.Type) {
	for i := range r.args {
		r.castArg(i, to)
	}
}

func (r *Request) fail(class, format string, args ...any) logical.Expr {
	if r.err == nil {
		r.err = classError(r.pos, class, format, args...)
	}
	return untypedNull()
}

func classError(pos diag.Pos, class, format string, args ...any) error {
	return diag.At(pos, "[%s] %s", class, fmt.Sprintf(format, args...))
}

// mismatch reports arguments that the function does not take.
func (r *Request) mismatch(subclass, format string, args ...any) logical.Expr {
	return r.fail("DATATYPE_MISMATCH."+subclass, "%s: %s", r.usage, fmt.Sprintf(format, args...))
}

func (r *Request) wrongCount() logical.Expr {
	return r.fail("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "%s cannot take %d arguments", r.usage, len(r.args))
}

func (r *Request) wrongType(i int, wanted string) logical.Expr {
	return r.mismatch("UNEXPECTED_INPUT_TYPE", "argument %d must be %s, but %s is %s", i+1, wanted, excerpt(r.args[i]), r.typeOf(i))
}

// unify casts some expressions, in place, to their common type.
func (r *Request) unify(exprs []logical.Expr) types.Type {
	list := logical.TypesOf(exprs)
	common, ok := r.rules().Common(list...)
	if !ok {
		r.mismatch("DATA_DIFF_TYPES", "there is no common type for %s", listTypes(list))
		return types.Null
	}
	for i, e := range exprs {
		exprs[i] = r.cast(e, common)
	}
	return common
}

// unifyEvery is unify for every step-th argument, from the first given.
func (r *Request) unifyEvery(first, step int) types.Type {
	var picked []logical.Expr
	for i := first; i < len(r.args); i += step {
		picked = append(picked, r.args[i])
	}
	common := r.unify(picked)
	for k, e := range picked {
		r.args[first+k*step] = e
	}
	return common
}

func (r *Request) needOrder(t types.Type) {
	if !t.Orderable() {
		r.mismatch("INVALID_ORDERING_TYPE", "values of %s cannot be compared", t)
	}
}

// constant returns the value of an argument that must not depend on the row.
func (r *Request) constant(i int) types.Value {
	if !Foldable(r.args[i]) {
		r.mismatch("NON_FOLDABLE_INPUT", "argument %d must be a constant, but it is %s", i+1, excerpt(r.args[i]))
	}
	if r.err != nil {
		return types.NullValue
	}
	var value types.Value
	value, r.err = Fold(r.args[i], r.settings)
	r.args[i] = &logical.Literal{Type: r.typeOf(i), Value: value}
	return value
}

func listTypes(list []types.Type) string {
	var names []string
	for _, t := range list {
		if name := t.String(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

func untypedNull() logical.Expr { return logical.Null(types.Null) }

func intLiteral(n int) *logical.Literal { return logical.Int(types.Int32, int64(n)) }

func stringLiteral(s string) *logical.Literal {
	return &logical.Literal{Type: types.String, Value: types.Value{Str: s}}
}
