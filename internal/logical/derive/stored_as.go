package derive

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// StoredAs returns the column whose stored values are e's, or nil. Widening an integer changes nothing that is stored.
// It is nil for a collated column, since statistics and filters on stored values go by bytes.
func StoredAs(e logical.Expr) *logical.Column {
	if e.DataType().HasCollation() {
		return nil
	}
	if cast, ok := logical.AsCall(e, logical.Cast); ok && widens(cast.Args[0].DataType(), cast.Type) {
		return StoredAs(cast.Args[0])
	}
	column, _ := e.(*logical.Column)
	return column
}

func widens(from, to types.Type) bool {
	return from.IsIntegral() && to.IsIntegral() && from.Kind <= to.Kind ||
		from.Kind == types.KindDecimal && to.Kind == types.KindDecimal && from.Scale == to.Scale &&
			from.Precision <= to.Precision && from.IsWide() == to.IsWide()
}
