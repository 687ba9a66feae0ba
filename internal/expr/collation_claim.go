package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// claim has the shape of a type, and for each string in it a collation and the strength with which an expression holds to that.
type claim struct {
	kind      types.Kind
	collation types.Collation
	strength  logical.Strength
	parts     []claim
}

func claimOfType(t types.Type, strength logical.Strength) claim {
	c := claim{kind: t.Kind, strength: strength}
	if !t.Collation.IsBinary() {
		c.collation = t.Collation
	}
	for _, f := range t.Fields {
		c.parts = append(c.parts, claimOfType(f.Type, strength))
	}
	return c
}

// HasString reports whether t is a string or holds one.
func HasString(t types.Type) bool {
	return t.Holds(func(t types.Type) bool { return t.Kind == types.KindString })
}

// strongest returns the greatest strength among the strings.
func (c claim) strongest() (strength logical.Strength) {
	if c.kind == types.KindString {
		return c.strength
	}
	for _, part := range c.parts {
		strength = max(strength, part.strongest())
	}
	return strength
}

// impose returns t with the claim's collations, as far as the two have one shape. An array counts as its element.
func (c claim) impose(t types.Type) types.Type {
	switch {
	case t.Kind == types.KindString && c.kind == types.KindString:
		t.Collation = c.collation
	case t.Kind == c.kind && len(t.Fields) == len(c.parts):
		t.Fields = slices.Clone(t.Fields)
		for i, part := range c.parts {
			t.Fields[i].Type = part.impose(t.Fields[i].Type)
		}
	case t.Kind == types.KindArray:
		t.Fields = slices.Clone(t.Fields)
		t.Fields[0].Type = c.impose(t.Fields[0].Type)
	case c.kind == types.KindArray:
		return c.parts[0].impose(t)
	}
	return t
}

// prevailing merges b into the shape of a, and reports whether their shapes allow that.
func (r *Request) prevailing(a, b claim) (_ claim, ok bool) {
	switch {
	case a.kind == types.KindString && b.kind == types.KindString:
		return r.prevailingString(a, b), true
	case a.kind == b.kind && len(a.parts) == len(b.parts):
		a.parts, ok = slices.Clone(a.parts), true
		for i := 0; ok && i < len(a.parts); i++ {
			a.parts[i], ok = r.prevailing(a.parts[i], b.parts[i])
		}
		return a, ok
	case a.kind == types.KindArray:
		element, ok := r.prevailing(a.parts[0], b)
		return claim{kind: types.KindArray, parts: []claim{element}}, ok
	case b.kind == types.KindArray:
		return r.prevailing(a, b.parts[0])
	}
	return a, a.kind != types.KindString && b.kind != types.KindString && len(a.parts)+len(b.parts) == 0
}

func (r *Request) prevailingString(a, b claim) claim {
	switch {
	case a.strength < b.strength:
		return b
	case a.strength > b.strength || a.collation == b.collation:
		return a
	case a.strength == logical.ExplicitStrength:
		both := `"` + types.Collated(a.collation).SQL() + `", "` + types.Collated(b.collation).SQL() + `"`
		r.Fail(diag.ExplicitCollationMismatch.With(both), "COLLATE %s meets COLLATE %s: keep only one of them", a.collation, b.collation)
		return a
	}
	return claim{kind: types.KindString, collation: types.Indeterminate, strength: logical.IndeterminateStrength}
}

// claimOf finds the collations that e brings to an operation.
func (r *Request) claimOf(e logical.Expr) claim {
	t := e.DataType()
	if !HasString(t) {
		return claimOfType(t, logical.DefaultStrength)
	}
	switch e := e.(type) {
	case *logical.Literal:
		return claimOfType(t, max(e.Strength, logical.DefaultStrength))
	case *logical.Lambda:
		return r.claimOf(e.Body)
	case *logical.Call:
		return r.claimOfCall(e)
	case *logical.Column:
		if e.Strength != logical.UsualStrength {
			return claimOfType(t, e.Strength)
		}
	}
	return claimOfType(t, logical.ImplicitStrength)
}

func (r *Request) claimOfCall(call *logical.Call) claim {
	if call.Strength != logical.UsualStrength {
		return claimOfType(call.Type, call.Strength)
	}
	switch call.Op {
	case logical.Cast, logical.TryCast:
		// A written cast of a string has a strength, so this one only changes a type.
		return claimOfType(call.Type, max(r.claimOf(call.Args[0]).strongest(), logical.DefaultStrength))
	case logical.Let:
		return r.claimOf(call.Args[0])
	case logical.LetValue:
		return claimOfType(call.Type, logical.ImplicitStrength)
	case logical.GetField:
		if whole := r.claimOf(call.Args[0]); whole.kind == types.KindStruct {
			return whole.parts[call.Args[1].(*logical.Literal).Value.Int]
		}
	case logical.MakeStruct:
		whole := claim{kind: types.KindStruct}
		for _, field := range call.Args {
			whole.parts = append(whole.parts, r.claimOf(field))
		}
		return whole
	}
	return r.claimFrom(call.Type, call.Args)
}

// claimFrom is the claim of a result of type t that is computed from some arguments.
func (r *Request) claimFrom(t types.Type, args []logical.Expr) claim {
	merged, fits, strength := claimOfType(t, logical.UsualStrength), true, logical.DefaultStrength
	for _, arg := range args {
		if HasString(arg.DataType()) {
			next := r.claimOf(arg)
			if strength = max(strength, next.strongest()); fits {
				merged, fits = r.prevailing(merged, next)
			}
		}
	}
	if !fits || merged.strongest() == logical.UsualStrength {
		return claimOfType(t, strength)
	}
	return merged
}

// StrengthFrom returns the strength of a string of type t that is computed from some arguments, as by an aggregate function.
func StrengthFrom(t types.Type, args []logical.Expr) logical.Strength {
	return new(Request).claimFrom(t, args).strongest()
}

// HasIndeterminate reports whether a string in t has no collation by which to compare it.
func HasIndeterminate(t types.Type) bool {
	return t.Holds(func(t types.Type) bool { return t.Collation == types.Indeterminate })
}

// AnyCollated reports whether any of the expressions has a string with a collation.
func AnyCollated(exprs ...logical.Expr) bool {
	return slices.ContainsFunc(exprs, func(e logical.Expr) bool { return e.DataType().HasCollation() })
}

// ShareCollation casts the strings in some expressions, in place, to the collation that prevails among them.
// It returns that, or UTF8_BINARY if they hold more than one string each.
func (r *Request) ShareCollation(exprs []logical.Expr) types.Collation {
	var winner claim
	for _, e := range exprs {
		if !HasString(e.DataType()) {
			continue
		}
		next, fits := r.claimOf(e), true
		if winner.kind != types.KindNull {
			next, fits = r.prevailing(winner, next)
		}
		if winner = next; !fits {
			return types.UTF8Binary
		}
	}
	for i, e := range exprs {
		to := winner.impose(e.DataType())
		if literal, ok := e.(*logical.Literal); ok && !to.Equal(literal.Type) {
			exprs[i] = logical.Edited(literal, func(l *logical.Literal) { l.Type = to })
		} else {
			exprs[i] = r.Cast(e, to)
		}
	}
	return winner.impose(types.String).Collation
}
