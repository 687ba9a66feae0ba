package memory

import "testing"

func TestTheLimitBoundsWorkers(t *testing.T) {
	for _, c := range []struct {
		limit         int64
		wanted, given int
	}{{512 << 20, 48, 8}, {256 << 20, 2, 2}, {1 << 20, 48, 4}, {8 << 30, 48, 48}} {
		if got := BudgetWithin(c.limit).Workers(c.wanted); got != c.given {
			t.Errorf("%d workers under %d bytes: got %d, want %d", c.wanted, c.limit, got, c.given)
		}
	}
}
