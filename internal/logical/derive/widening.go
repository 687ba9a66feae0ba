package derive

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// BeforeWidening returns the integer or decimal that e casts without loss to another number type, or nil.
func BeforeWidening(e logical.Expr) logical.Expr {
	cast, ok := logical.AsCall(e, logical.Cast)
	if !ok {
		return nil
	}
	from, to := cast.Args[0].DataType(), cast.Type
	digits := from.Precision - from.Scale
	if from.IsIntegral() {
		digits = [...]int{3, 5, 10, 19}[from.Kind-types.KindInt8]
	}
	switch {
	case !from.IsIntegral() && from.Kind != types.KindDecimal:
	case from.IsIntegral() && to.IsIntegral() && from.Kind <= to.Kind,
		from.IsIntegral() && from.Kind < types.KindInt64 && to.Kind == types.KindFloat64,
		to.Kind == types.KindDecimal && to.Scale >= from.Scale && to.Precision-to.Scale >= digits:
		return cast.Args[0]
	}
	return nil
}
