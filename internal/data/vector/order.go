package vector

// SortKey is one term of an order.
type SortKey struct {
	Column                 int
	Descending, NullsFirst bool
}

// Order lists keys, the most significant first.
type Order []SortKey

// Compare orders row i of a and row j of b.
func (o Order) Compare(a []*Vector, i int, b []*Vector, j int) int {
	for _, key := range o {
		x, y := a[key.Column], b[key.Column]
		order := Compare(x, i, y, j)
		if order == 0 {
			continue
		}
		reversed := key.Descending
		if x.IsNull(i) || y.IsNull(j) {
			reversed = !key.NullsFirst
		}
		if reversed {
			return -order
		}
		return order
	}
	return 0
}
