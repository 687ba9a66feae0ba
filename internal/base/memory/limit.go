package memory

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// DefaultLimit returns three quarters of the memory of the container, or else of the machine.
func DefaultLimit() int64 {
	const unknownMachine = 4 << 30
	total, err := memlimit.FromSystem()
	if err != nil {
		total = unknownMachine
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		total = min(total, container)
	}
	return int64(min(total, math.MaxInt64) / 4 * 3)
}

// BudgetWithin returns the operators' budget for an engine that may use limit bytes in all.
// The other half is for scans, batches in flight and garbage that has not been collected.
func BudgetWithin(limit int64) *Budget { return NewBudget(limit / 2) }
