package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func isNamedArgument(arg syntax.Expr) bool {
	_, named := arg.(*syntax.NamedArgument)
	return named
}

// byPosition returns a call's arguments in the order of the parameters. If any has a name, there is one for each
// parameter, with nil for a default.
func (b *binder) byPosition(call *syntax.Call, function catalog.Identifier, parameters []syntax.Parameter) ([]syntax.Expr, error) {
	positional := slices.IndexFunc(call.Args, isNamedArgument)
	if positional < 0 {
		return call.Args, nil
	}
	routine, first := diag.Parts(function), call.Args[positional].(*syntax.NamedArgument)
	if b.settings.NoNamedArguments {
		return nil, b.raise(first, diag.NamedParametersDisabled.With(routine, first.Name), "named arguments are turned off by %s", conf.NamedArgumentsKey)
	}
	names := parameterNames(parameters)
	args := make([]syntax.Expr, max(len(parameters), positional))
	copy(args, call.Args[:positional])
	for _, arg := range call.Args[positional:] {
		named, ok := arg.(*syntax.NamedArgument)
		if !ok {
			return nil, b.raise(arg, diag.UnexpectedPositionalArgument.With(routine, first.Name), "an argument without a name cannot follow one with a name")
		}
		switch i := b.indexOf(names, named.Name); {
		case i < 0:
			c := diag.UnrecognizedParameterName.With(routine, named.Name, diag.Nearest(named.Name, names))
			return nil, b.raise(named, c, "%s has no parameter %s%s", call.Name, named.Name, diag.Suggest(named.Name, names))
		case args[i] != nil:
			c := pick(i < positional, diag.ArgumentPositionalAndNamed.With(routine, named.Name), diag.ArgumentNamedTwice.With(routine, named.Name))
			return nil, b.raise(named, c, "the parameter %s is given two values", named.Name)
		default:
			args[i] = named.Value
		}
	}
	for i, parameter := range parameters {
		if args[i] == nil && parameter.Default == nil {
			return nil, b.raise(call, diag.RequiredParameterNotFound.With(routine, parameter.Name, i), "%s needs a value for %s", call.Name, parameter.Name)
		}
	}
	return args, nil
}

func parameterNames(parameters []syntax.Parameter) []string {
	names := make([]string, len(parameters))
	for i, parameter := range parameters {
		names[i] = parameter.Name
	}
	return names
}

// withDefaults puts the default of its parameter in place of each nil.
func withDefaults(args []syntax.Expr, parameters []syntax.Parameter) []syntax.Expr {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == nil {
			args[i] = parameters[i].Default.Expr
		}
	}
	return args
}

// withoutNames rewrites a call of a built-in function that has named arguments as one that has none.
func (b *binder) withoutNames(call *syntax.Call) (*syntax.Call, error) {
	entry := b.env.Functions.Lookup(call.Unqualified())
	if entry == nil || !slices.ContainsFunc(call.Args, isNamedArgument) {
		return call, nil
	}
	if entry.Parameters == nil {
		return nil, b.raise(call, diag.NamedParametersNotSupported.With(call.Name), "%s takes no named arguments", call.Name)
	}
	parameters, err := mapAll(entry.Parameters, func(p expr.NamedParameter) (parameter syntax.Parameter, err error) {
		if parameter.Name = p.Name; p.Default != "" {
			parameter.Default = &syntax.Written{}
			parameter.Default.Expr, err = syntax.Dialect{}.ParseFunctionBody(p.Default)
		}
		return parameter, err
	})
	if err != nil {
		return nil, err
	}
	args, err := b.byPosition(call, catalog.Identifier{call.Name}, parameters)
	if err != nil {
		return nil, err
	}
	return logical.Edited(call, func(c *syntax.Call) { c.Args = withDefaults(args, parameters) }), nil
}

// givenArguments binds, in the caller's scope, a value for each parameter. That for a default is nil.
func (b *binder) givenArguments(call *syntax.Call, r *routine, s *scope) ([]logical.Expr, error) {
	written, err := b.byPosition(call, r.FullName(), r.parameters)
	if err != nil {
		return nil, err
	}
	var values []logical.Expr
	for _, arg := range written {
		if arg == nil {
			values = append(values, nil)
			continue
		}
		columns, err := b.starOrExpr(arg, s)
		if err != nil {
			return nil, err
		}
		for _, column := range columns {
			values = append(values, column.value)
		}
	}
	given, most := len(values), len(r.parameters)
	if given > most || given < most && r.parameters[given].Default == nil {
		return nil, b.raise(call, diag.WrongNumArgs.With(diag.Parts(r.FullName()), most, given), "%s has %d parameters, but the call has %d arguments", r.Name, most, given)
	}
	return append(values, make([]logical.Expr, most-given)...), nil
}

// completeArguments fills in the defaults, and gives each value its parameter's type. It is called inside the function.
func (b *binder) completeArguments(values []logical.Expr, r *routine, at placed) (err error) {
	for i, parameter := range r.parameters {
		if values[i] == nil {
			if values[i], err = b.expr(parameter.Default.Expr, enclosing{}.within("a parameter's default", nil)); err != nil {
				return err
			}
		}
		if values[i], err = b.castTo(values[i], parameter.Type, at); err != nil {
			return err
		}
		if !expr.Deterministic(values[i]) {
			values[i] = logical.NewDraw(values[i])
		}
	}
	return nil
}
