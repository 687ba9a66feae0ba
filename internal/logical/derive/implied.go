package derive

import "github.com/tenon-sql/tenon/internal/logical"

// Implied returns a condition that holds whenever e does and is made only of usable terms, or nil.
func Implied(e logical.Expr, usable func(logical.Expr) bool) logical.Expr {
	if and, ok := logical.AsCall(e, logical.And); ok {
		return logical.AllOf(Implied(and.Args[0], usable), Implied(and.Args[1], usable))
	}
	if or, ok := logical.AsCall(e, logical.Or); ok {
		if a := Implied(or.Args[0], usable); a != nil {
			if b := Implied(or.Args[1], usable); b != nil {
				return logical.AnyOf(a, b)
			}
		}
		return nil
	}
	if usable(e) {
		return e
	}
	return nil
}
