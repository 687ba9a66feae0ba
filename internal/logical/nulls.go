package logical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// NullRule says where the result of a call may be NULL: as a whole, and in the parts of a nested value.
// It follows Spark's analyzer, but never calls NOT NULL what can be NULL, since rewrites rely on it.
// It looks at each argument once, or the work would double at each level of an expression.
type NullRule func(Inference) types.Field

// Inference is a call of any kind of function, as its NullRule sees it.
type Inference struct {
	Function *Function
	Args     []Expr
	Type     types.Type
	ANSI     bool
	Scope    Scope
}

// Scope knows where the expressions over some rows may be NULL.
type Scope interface {
	// Of returns e's type with its nullability, and the metadata and ID if e only names a field.
	Of(e Expr) types.Field
	// Result is Of for the body of a lambda, given its parameters and the arguments that follow it in its call.
	Result(lambda *Lambda, params []types.Field, captured []Expr) types.Field
}

// Infer applies the function's rule. Without one, the traits speak for the whole and any part may be NULL.
func (in Inference) Infer() types.Field {
	if in.Function.Nulls != nil {
		return in.Function.Nulls(in)
	}
	return in.Whole(in.byTraits(func() bool { return in.NotNull(in.Args...) }))
}

func (in Inference) byTraits(argsNotNull func() bool) bool {
	f := in.Function
	return f.Is(NeverNull) || !f.Is(MayBeNull|Trying) && (in.ANSI || !f.Is(NullIfLax)) && argsNotNull()
}

// Whole returns a result of which any part may be NULL.
func (in Inference) Whole(notNull bool) types.Field {
	return types.Field{Type: in.Type, NotNull: notNull}
}

// Arg returns the type and nullability of an argument.
func (in Inference) Arg(i int) types.Field { return in.Scope.Of(in.Args[i]).Bare() }

// NotNull reports whether none of some arguments can be NULL.
func (in Inference) NotNull(args ...Expr) bool {
	for _, arg := range args {
		if !in.Scope.Of(arg).NotNull {
			return false
		}
	}
	return true
}

// Lambda returns the result of the lambda that is argument i. It need not take all the parameters.
func (in Inference) Lambda(i int, params ...types.Field) types.Field {
	return in.Scope.Result(in.Args[i].(*Lambda), params, in.Args[i+1:]).Bare()
}

// NullWhen is the rule of a function that gives NULL for a NULL, and also in the calls that pass a test.
func NullWhen(test func(Inference) bool) NullRule {
	return func(in Inference) types.Field { return in.Whole(!test(in) && in.NotNull(in.Args...)) }
}

// NullForFirst is the rule of a function that gives NULL only for a NULL among its first so many arguments.
func NullForFirst(count int) NullRule {
	return func(in Inference) types.Field { return in.Whole(in.NotNull(in.Args[:count]...)) }
}

// Parts is the rule of a function whose traits speak for the whole result, and whose type, if it is nested,
// is built from its arguments.
func Parts(build func(args []types.Field) types.Type) NullRule {
	return func(in Inference) types.Field {
		if len(in.Type.Fields) == 0 {
			return in.Whole(in.byTraits(func() bool { return in.NotNull(in.Args...) }))
		}
		args, notNull := in.all()
		return types.Field{Type: build(args), NotNull: in.byTraits(func() bool { return notNull })}
	}
}

func (in Inference) all() (args []types.Field, notNull bool) {
	args, notNull = make([]types.Field, len(in.Args)), true
	for i := range args {
		args[i] = in.Arg(i)
		notNull = notNull && args[i].NotNull
	}
	return args, notNull
}

// PartsOfFirst is the rule of a function whose result has only parts of its first argument, each in a like place.
func PartsOfFirst(in Inference) types.Field {
	return Parts(func(args []types.Field) types.Type { return args[0].Type })(in)
}

// PartsOfAll is PartsOfFirst for the parts of every argument.
func PartsOfAll(in Inference) types.Field {
	return Parts(func(args []types.Field) types.Type { return types.Either(in.Type, args...).Type })(in)
}

// NoNullParts is the rule of a function that puts no NULL in its result.
func NoNullParts(in Inference) types.Field {
	return Parts(func([]types.Field) types.Type { return types.Either(in.Type).Type })(in)
}

// NullIfAllAre is the rule of a function that picks one of the arguments that are not NULL.
func NullIfAllAre(in Inference) types.Field {
	if len(in.Type.Fields) == 0 {
		return in.Whole(slices.ContainsFunc(in.Args, func(arg Expr) bool { return in.NotNull(arg) }))
	}
	args, _ := in.all()
	picked := types.Either(in.Type, args...)
	picked.NotNull = slices.ContainsFunc(args, func(arg types.Field) bool { return arg.NotNull })
	return picked
}

// caseNulls takes it, as Spark does, that no result after a literal TRUE is reached, though its parts still count.
func caseNulls(in Inference) types.Field {
	result, reached := types.Either(in.Type), true
	for i := 0; i < len(in.Args) && (result.NotNull || len(in.Type.Fields) > 0); i += 2 {
		branch := in.Arg(min(i+1, len(in.Args)-1))
		branch.NotNull = branch.NotNull || !reached
		result = result.Or(branch)
		if test, ok := in.Args[i].(*Literal); ok && !test.Value.Null && test.Value.Int != 0 {
			reached = false
		}
	}
	return result
}

func castNulls(in Inference) types.Field { return castField(in.Arg(0), in.Type) }

// tryCastNulls has NULL for the whole if any part may fail.
func tryCastNulls(in Inference) types.Field {
	from := in.Arg(0)
	return in.Whole(from.NotNull && coerce.IsUpcast(from.Type, in.Type))
}

func castField(from types.Field, to types.Type) types.Field {
	switch {
	case from.Type.Kind == types.KindNull:
		return types.Either(to, from)
	case from.Type.Kind == to.Kind && len(to.Fields) > 0:
		to.Fields = slices.Clone(to.Fields)
		for i, part := range to.Fields {
			cast := castField(from.Type.Fields[i], part.Type)
			to.Fields[i].Type, to.Fields[i].NotNull = cast.Type, cast.NotNull
		}
		return types.Field{Type: to, NotNull: from.NotNull}
	}
	return types.Field{Type: to, NotNull: from.NotNull && !coerce.AddsNulls(from.Type, to)}
}

func fieldNulls(in Inference) types.Field {
	whole, ordinal := in.Arg(0), in.Args[1].(*Literal).Value.Int
	member := func(of types.Field) types.Field {
		field := of.Type.Fields[ordinal]
		field.NotNull = field.NotNull && of.NotNull
		return field
	}
	if whole.Type.Kind == types.KindStruct {
		return member(whole)
	}
	whole.Type = types.ArrayOf(member(whole.Type.Fields[0]).Bare())
	return whole
}

// Loosened returns e, taken to be NULL also wherever as may be. It is for what Spark knows less about than Tenon does
// once it has spelled it with other functions, or with none.
func Loosened(e Expr, as types.Field) Expr {
	call, ok := e.(*Call)
	if !ok {
		return &Call{Function: Cast.Function(), Args: []Expr{e}, Type: e.DataType(), Assumed: &as}
	}
	if call.Assumed != nil {
		as = call.Assumed.Or(as)
	}
	return Edited(call, func(c *Call) { c.Assumed = &as })
}

// Unwrapped returns e without the cast that Loosened put around it, if it did.
func Unwrapped(e Expr) Expr {
	if cast, ok := AsCall(e, Cast); ok && cast.Assumed != nil && cast.Type.Equal(cast.Args[0].DataType()) {
		return cast.Args[0]
	}
	return e
}

// MaybeNull returns e, taken to be nullable as a whole.
func MaybeNull(e Expr) Expr { return Loosened(e, types.Field{Type: types.Either(e.DataType()).Type}) }
