package expr

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/logical"
)

// What a row shows of itself in an error is a pointer that is spelled only when it is printed,
// so a fault that becomes NULL allocates nothing.

// ShownArg prints an argument's value in the current row as a literal.
type ShownArg struct {
	row *Row
	i   int
}

// Shown returns an argument for a message.
func (r *Row) Shown(i int) *ShownArg {
	for len(r.shown) <= i {
		r.shown = append(r.shown, ShownArg{})
	}
	r.shown[i] = ShownArg{r, i}
	return &r.shown[i]
}

func (a *ShownArg) String() string {
	return Shorten(spell.Literal(a.row.Vectors[a.i].Type, a.row.value(a.i)))
}

// Bare returns a string argument without its quotes.
func (a *ShownArg) Bare() fmt.Stringer { return (*bareArg)(a) }

type bareArg ShownArg

func (a *bareArg) String() string { return Shorten(a.row.Str(a.i)) }

// ShownCall returns the call with the row's values, for a message.
func (r *Row) ShownCall() fmt.Stringer { return (*shownCall)(r) }

type shownCall Row

func (c *shownCall) String() string {
	r := (*Row)(c)
	if r.Op == logical.Cast {
		return r.Shown(0).String()
	}
	args := make([]string, len(r.Vectors))
	for i := range args {
		args[i] = r.Shown(i).String()
	}
	return formatCall(r.Call, args)
}

// formatCall spells a call around arguments that are spelled already.
func formatCall(call *logical.Call, args []string) string {
	if binding(call) < tightest && len(args) == 2 {
		return args[0] + " " + call.Name + " " + args[1]
	}
	return call.Name + "(" + strings.Join(args, ", ") + ")"
}

type shownName logical.Function

func (f *shownName) String() string { return f.Name }

// shownTry is the name of the try_ function for an operator, or empty.
type shownTry logical.Function

func (f *shownTry) String() string {
	switch f.Op {
	case logical.Add:
		return "try_add"
	case logical.Subtract:
		return "try_subtract"
	case logical.Multiply:
		return "try_multiply"
	case logical.Divide:
		return "try_divide"
	}
	return ""
}
