package logical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

// Nullable reports whether Spark takes it that e can be NULL. leaf answers for columns and subqueries.
func Nullable(e Expr, leaf func(Expr) bool, s *conf.Settings) bool {
	call, ok := e.(*Call)
	if !ok {
		if literal, ok := e.(*Literal); ok {
			return literal.Value.Null
		}
		return leaf(e)
	}
	nullable := func(arg Expr) bool { return Nullable(arg, leaf, s) }
	switch {
	case call.Is(NeverNull):
		return false
	case addsNulls(call, call.Mode.Or(s).ANSI):
		return true
	case call.Is(NullIfAllNull):
		return !slices.ContainsFunc(call.Args, func(arg Expr) bool { return !nullable(arg) })
	case call.Op == Case:
		for i := 1; i < len(call.Args); i += 2 {
			if nullable(call.Args[i]) {
				return true
			}
		}
		return nullable(call.Args[len(call.Args)-1])
	}
	return slices.ContainsFunc(call.Args, nullable)
}

func addsNulls(call *Call, ansi bool) bool {
	if call.AddsNulls != nil {
		return call.AddsNulls(call, ansi)
	}
	return call.Is(MayBeNull|Trying) || !ansi && call.Is(NullIfLax)
}
