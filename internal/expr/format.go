package expr

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Format spells an expression as SQL, for people to read.
func Format(e logical.Expr) string {
	var f formatter
	f.expr(e, loosest)
	return f.String()
}

// Excerpt is Format for a message.
func Excerpt(e logical.Expr) string { return Shorten(Format(e)) }

// ExcerptCall is Excerpt for a call of an aggregate function or a generator.
func ExcerptCall(name string, args []logical.Expr) string {
	return Excerpt(&logical.Call{Function: &logical.Function{Name: name}, Args: args})
}

// Shorten cuts a text for a message.
func Shorten(s string) string {
	const longest = 100
	if cut := chars.Skip(s, longest); cut < len(s) {
		return s[:cut] + "..."
	}
	return s
}

// Precedence is how tightly an operator binds.
type Precedence uint8

// The precedences.
const (
	loosest Precedence = iota
	bindsOr
	bindsAnd
	bindsNot
	BindsComparison
	BindsBits
	BindsSum
	BindsProduct
	tightest
)

func binding(call *logical.Call) Precedence {
	if f := scalarOf(call); f != nil {
		return cmp.Or(f.Infix, tightest)
	}
	switch call.Op {
	case logical.Or:
		return bindsOr
	case logical.And:
		return bindsAnd
	case logical.Not:
		return bindsNot
	case logical.Equal, logical.NullSafe, logical.Less, logical.LessEqual, logical.Greater, logical.GreaterEqual,
		logical.IsNull, logical.IsNotNull, logical.In:
		return BindsComparison
	}
	return tightest
}

type formatter struct{ strings.Builder }

// expr writes e, in brackets if it binds less tightly than its place needs.
func (f *formatter) expr(e logical.Expr, needed Precedence) {
	switch e := logical.Unwrapped(e).(type) {
	case *logical.Column:
		if e.Qualifier != "" {
			f.WriteString(e.Qualifier + ".")
		}
		f.WriteString(e.Name)
	case *logical.Outer:
		f.list("outer(", []logical.Expr{e.Column}, ")")
	case *logical.Literal:
		f.WriteString(spell.Literal(e.Type, e.Value))
	case *logical.Lambda:
		params := make([]logical.Expr, len(e.Params))
		for i, param := range e.Params {
			params[i] = param
		}
		f.list("(", params, ") -> ")
		f.expr(e.Body, loosest)
	case *logical.Subquery:
		switch e.Kind {
		case logical.InSubquery:
			f.list("(", e.Values, ") IN ")
		case logical.ExistsSubquery:
			f.WriteString("EXISTS ")
		}
		f.WriteString("(subquery)")
	case *logical.Call:
		if binding(e) < needed {
			f.list("(", []logical.Expr{e}, ")")
		} else {
			f.call(e)
		}
	}
}

func (f *formatter) list(before string, exprs []logical.Expr, after string) {
	f.WriteString(before)
	for i, e := range exprs {
		if i > 0 {
			f.WriteString(", ")
		}
		f.expr(e, loosest)
	}
	f.WriteString(after)
}

func (f *formatter) call(call *logical.Call) {
	args := call.Args
	switch call.Op {
	case logical.Not:
		f.WriteString("NOT ")
		f.expr(args[0], tightest)
	case logical.Negative:
		f.list("-(", args, ")")
	case logical.Cast, logical.TryCast:
		f.list(strings.ToUpper(call.Name)+"(", args, fmt.Sprintf(" AS %s)", call.Type))
	case logical.Case:
		for f.WriteString("CASE"); len(args) > 1; args = args[2:] {
			f.list(" WHEN ", args[:1], " THEN ")
			f.expr(args[1], loosest)
		}
		f.list(" ELSE ", args, " END")
	case logical.GetField:
		f.expr(args[0], tightest)
		f.WriteString("." + FieldName(call))
	case logical.Subscript:
		f.expr(args[0], tightest)
		f.list("[", args[1:], "]")
	default:
		if binding(call) == tightest {
			f.list(call.Name+"(", args, ")")
		} else {
			f.operator(call)
		}
	}
}

func (f *formatter) operator(call *logical.Call) {
	left, right := binding(call), binding(call)+1
	if left == BindsComparison || left == BindsBits {
		left = right
	}
	f.expr(call.Args[0], left)
	switch call.Op {
	case logical.IsNull:
		f.WriteString(" IS NULL")
	case logical.IsNotNull:
		f.WriteString(" IS NOT NULL")
	case logical.In:
		f.list(" IN (", call.Args[1:], ")")
	default:
		f.WriteString(" " + strings.ToUpper(call.Name) + " ")
		f.expr(call.Args[1], right)
		if len(call.Args) > 2 {
			f.list(" ESCAPE ", call.Args[2:], "")
		}
	}
}
