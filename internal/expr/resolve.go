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
		return nil, diag.UnresolvedRoutine.With(name).At(pos, "the function %s is unknown or not supported; the nearest are %s",
			name, strings.Join(diag.Nearest(name, r.Names(logical.ScalarFunction)), ", "))
	}
	outer := r.Request(pos, s)
	if f.Name == "nullif" && len(args) == 2 {
		args = []logical.Expr{Referenced(args[0], args[1]), args[1]}
	}
	return outer.Finish(outer.resolve(f, strings.ToLower(name), args))
}

// Request returns a request that is for no call of its own, in which to build an expression of built-in functions.
func (r *Registry) Request(pos diag.Pos, s *conf.Settings) *Request {
	return &Request{builtins: r.builtin(), pos: pos, Settings: s}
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
	Function *logical.Function
	usage    string
	// Written is the name or the alias that the function was called by.
	Written  string
	Args     []logical.Expr
	pos      diag.Pos
	Settings *conf.Settings
	Err      error
	// collation is the one that the arguments share, if the function makes them.
	collation types.Collation
}

// Resolver checks and casts the arguments of a call, and returns the expression that computes it.
type Resolver func(*Request) logical.Expr

// Finish returns e, or the request's first error.
func (r *Request) Finish(e logical.Expr) (logical.Expr, error) {
	if r.Err != nil {
		return nil, r.Err
	}
	return e, nil
}

// Rules returns the rules by which the call's arguments are cast.
func (r *Request) Rules() coerce.Rules {
	return coerce.Rules{ANSI: r.Settings.ANSI, ByPosition: r.Function != nil && r.Function.Op == logical.In}
}

// TypeOf returns the type of an argument.
func (r *Request) TypeOf(i int) types.Type { return r.Args[i].DataType() }

// Apply resolves a call of a built-in function.
func (r *Request) Apply(name string, args ...logical.Expr) logical.Expr {
	return r.resolve(r.builtins.find(name).Definition.(*Scalar), name, args)
}

// Builtin returns a built-in function, for CallOf.
func (r *Request) Builtin(name string) *logical.Function {
	return r.builtins.find(name).Definition.(*Scalar).function
}

func (r *Request) resolve(f *Scalar, written string, args []logical.Expr) logical.Expr {
	if r.Err != nil {
		return UntypedNull()
	}
	inner := Request{builtins: r.builtins, Function: f.function, usage: f.Usage, Written: written, Args: slices.Clone(args), pos: r.pos, Settings: r.Settings}
	resolver := f.Resolve
	if AnyCollated(args...) {
		resolver = func(r *Request) logical.Expr { return r.resolveCollated(f) }
	}
	e := resolver(&inner)
	r.Err = inner.Err
	return e
}

// Call returns the call itself, with the arguments as they now are.
func (r *Request) Call(result types.Type) logical.Expr {
	return r.CallOf(r.Function, result, r.Args...)
}

// CallOf returns a call on arguments that need no checks.
func (r *Request) CallOf(f *logical.Function, result types.Type, args ...logical.Expr) logical.Expr {
	return &logical.Call{Function: f, Args: args, Type: result, Pos: r.pos, Mode: logical.ModeOf(r.Settings)}
}

// Cast casts e to a type that is known to allow it.
func (r *Request) Cast(e logical.Expr, to types.Type) logical.Expr {
	if moment := r.namedMoment(e, to); moment != nil {
		return moment
	}
	if to.HasTime() && !e.DataType().Equal(to) {
		r.NeedTime()
	}
	return CoerceIn(logical.ModeOf(r.Settings), e, to, r.pos)
}

// CastArg casts an argument in place.
func (r *Request) CastArg(i int, to types.Type) { r.Args[i] = r.Cast(r.Args[i], to) }

// CastAll casts every argument in place.
func (r *Request) CastAll(to types.Type) {
	for i := range r.Args {
		r.CastArg(i, to)
	}
}

// Fail keeps an error, if it is the first, and returns a placeholder.
func (r *Request) Fail(c diag.Condition, format string, args ...any) logical.Expr {
	if r.Err == nil {
		r.Err = c.At(r.pos, format, args...)
	}
	return UntypedNull()
}

// Mismatch reports arguments that the function does not take.
func (r *Request) Mismatch(c diag.Condition, format string, args ...any) logical.Expr {
	return r.Fail(c, "%s: %s", r.usage, fmt.Sprintf(format, args...))
}

// ShownCall spells the call with its arguments as they now are, for an error's parameters.
func (r *Request) ShownCall() string {
	args := make([]string, len(r.Args))
	for i, arg := range r.Args {
		args[i] = Excerpt(arg)
	}
	if r.Function == nil {
		return strings.Join(args, ", ")
	}
	return Shorten(formatCall(&logical.Call{Function: r.Function}, args))
}

// WrongCount reports a number of arguments other than the expected.
func (r *Request) WrongCount(expected string) logical.Expr {
	return r.Fail(diag.WrongNumArgs.With(r.Written, expected, len(r.Args)), "%s cannot take %d arguments", r.usage, len(r.Args))
}

// WrongType reports an argument that is not what is wanted.
func (r *Request) WrongType(i int, wanted string) logical.Expr {
	arg, t := Excerpt(r.Args[i]), r.TypeOf(i)
	return r.Mismatch(diag.UnexpectedInputType.With(r.ShownCall(), i+1, wanted, arg, t), "argument %d must be %s, but %s is %s", i+1, wanted, arg, t)
}

// Unify casts some expressions, in place, to their common type.
func (r *Request) Unify(exprs []logical.Expr) types.Type {
	list := logical.TypesOf(exprs)
	common, ok := r.Rules().Common(list...)
	if !ok {
		r.Mismatch(diag.DataDiffTypes.With(r.ShownCall(), r.Written, list), "there is no common type for %s", ListTypes(list))
		return types.Null
	}
	for i, e := range exprs {
		exprs[i] = r.Cast(e, common)
	}
	return common
}

// UnifyEvery is Unify for every step-th argument, from the first given.
func (r *Request) UnifyEvery(first, step int) types.Type {
	var picked []logical.Expr
	for i := first; i < len(r.Args); i += step {
		picked = append(picked, r.Args[i])
	}
	common := r.Unify(picked)
	for k, e := range picked {
		r.Args[first+k*step] = e
	}
	return common
}

// NeedOrder fails unless values of t can be compared.
func (r *Request) NeedOrder(t types.Type) {
	if !t.Orderable() {
		r.Mismatch(diag.InvalidOrderingType.With(r.ShownCall(), r.Written, t), "values of %s cannot be compared", t)
	} else if HasIndeterminate(t) {
		r.Mismatch(diag.IndeterminateCollation.With(), "the values mix strings of different collations: choose one with COLLATE")
	}
}

// Constant returns the value of an argument that must not depend on the row.
func (r *Request) Constant(i int) types.Value {
	if !Foldable(r.Args[i]) {
		arg := Excerpt(r.Args[i])
		r.Mismatch(diag.NonFoldableInput.With(r.ShownCall(), "", r.TypeOf(i), arg), "argument %d must be a constant, but it is %s", i+1, arg)
	}
	if r.Err != nil {
		return types.NullValue
	}
	var value types.Value
	value, r.Err = Fold(r.Args[i], r.Settings)
	r.Args[i] = &logical.Literal{Type: r.TypeOf(i), Value: value}
	return value
}

// ListTypes names each of some types once, for a message.
func ListTypes(list []types.Type) string {
	var names []string
	for _, t := range list {
		if name := t.String(); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// UntypedNull returns NULL as it is written. It is also the placeholder after an error.
func UntypedNull() logical.Expr { return logical.Null(types.Null) }

// IntLiteral returns an INT.
func IntLiteral(n int) *logical.Literal { return logical.Int(types.Int32, int64(n)) }

// StringLiteral returns a STRING.
func StringLiteral(s string) *logical.Literal {
	return &logical.Literal{Type: types.String, Value: types.Value{Str: s}}
}

// WrongOperands reports operands of a type that the operator does not take.
func (r *Request) WrongOperands() logical.Expr {
	return r.Mismatch(diag.BinaryOpWrongType.With(r.ShownCall(), "", r.TypeOf(0)), "the operands cannot be %s", ListTypes(logical.TypesOf(r.Args)))
}

// DifferentTypes reports two operands that do not go together.
func (r *Request) DifferentTypes() logical.Expr {
	a, b := r.TypeOf(0), r.TypeOf(1)
	c := diag.BinaryOpDiffTypes.With(r.ShownCall(), a, b)
	// Spark casts a string to the other type, and then finds that type wrong.
	if common, ok := r.Rules().Wider(a, b); ok && (a.Equal(b) || a.Kind == types.KindString || b.Kind == types.KindString) {
		c = diag.BinaryOpWrongType.With(r.ShownCall(), "", common)
	}
	return r.Mismatch(c, "%s is %s but %s is %s", Excerpt(r.Args[0]), a, Excerpt(r.Args[1]), b)
}
