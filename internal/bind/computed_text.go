package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// IdentifierText computes the argument of an IDENTIFIER clause.
func IdentifierText(env Env, argument syntax.Expr) (string, error) {
	b := newBinder(env)
	value, err := b.constantIfAny(argument, "IDENTIFIER")
	if diag.Is(err, diag.UnresolvedColumnOfNone) || diag.Is(err, diag.UnresolvedColumn) {
		value, err = nil, nil
	}
	switch {
	case err != nil:
		return "", err
	case value == nil:
		c := diag.StringNotConstant.With(b.columnName(argument), "IDENTIFIER")
		return "", b.raise(argument, c, "IDENTIFIER takes a constant: it may use declared variables, but no column, subquery or random value")
	case value.Type.Kind != types.KindString:
		return "", b.raise(argument, diag.ConstantIsNoString.With(b.columnName(argument), "IDENTIFIER", value.Type), "IDENTIFIER takes a string, not %s", value.Type)
	case value.Value.Null:
		return "", b.raise(argument, diag.ConstantStringIsNull.With(b.columnName(argument), "IDENTIFIER"), "the argument of IDENTIFIER is NULL")
	}
	return value.Value.Str, nil
}

// Immediate is what an EXECUTE IMMEDIATE is given.
type Immediate struct {
	Text       string
	Positional []*logical.Literal
	Named      map[string]*logical.Literal
	// Unnamed is the first argument that is neither a variable nor has an alias, or nil.
	Unnamed syntax.Expr
}

// ExecuteImmediate computes the text and the arguments of an EXECUTE IMMEDIATE.
func ExecuteImmediate(env Env, execute *syntax.ExecuteImmediate) (*Immediate, error) {
	b := newBinder(env)
	text, err := b.immediateValue(execute.Text)
	switch {
	case err != nil:
		return nil, err
	case text.Type.Kind != types.KindString:
		return nil, b.raise(execute.Text, diag.ImmediateTextIsNoString.With(text.Type), "EXECUTE IMMEDIATE takes a string, not %s", text.Type)
	case text.Value.Null:
		return nil, b.raise(execute.Text, diag.ImmediateTextIsNull.With(b.columnName(execute.Text)), "the text for EXECUTE IMMEDIATE is NULL")
	}
	for _, name := range execute.Into {
		if b.assignable(name.Parts) == nil {
			return nil, b.raise(name, unresolvedColumn(name.Parts, nil), "there is no variable %s: DECLARE it first", name)
		}
	}
	given, aliases := &Immediate{Text: text.Value.Str, Named: map[string]*logical.Literal{}}, map[string]bool{}
	for _, argument := range execute.Using {
		value, err := b.immediateValue(argument.Expr)
		if err != nil {
			return nil, err
		}
		given.Positional = append(given.Positional, value)
		if argument.Aliases != nil {
			alias := argument.Aliases[0]
			if aliases[alias.Name] {
				return nil, b.raise(alias, diag.DuplicateArgumentAliases.With(alias.Name), "two arguments are called %s", alias.Name)
			}
			given.Named[alias.Name], aliases[alias.Name] = value, true
		} else if variable, ok := argument.Expr.(*syntax.Name); ok {
			given.Named[variable.Last()] = value
		} else if given.Unnamed == nil {
			given.Unnamed = argument.Expr
		}
	}
	return given, nil
}

func (b *binder) immediateValue(e syntax.Expr) (*logical.Literal, error) {
	value, err := b.constantIfAny(e, "EXECUTE IMMEDIATE")
	if value == nil && err == nil {
		c := diag.UnsupportedExprForParameter.With(b.columnName(e))
		return nil, b.raise(e, c, "EXECUTE IMMEDIATE takes only constants and variables: compute this with SET VAR first")
	}
	return value, err
}

// constantIfAny binds and evaluates an expression that may use no column. It returns nil for one that is not constant.
func (b *binder) constantIfAny(e syntax.Expr, what string) (*logical.Literal, error) {
	value, err := b.expr(e, enclosing{}.within(what, nil))
	if err != nil {
		return nil, err
	}
	literal, err := b.fold(value)
	return literal, b.locate(e, err)
}
