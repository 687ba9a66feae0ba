// Package memory keeps the budget that operators reserve from, and allocates large slices.
package memory

import (
	"math"
	"sync/atomic"
)

// Unlimited is a limit that is never reached.
const Unlimited = math.MaxInt64

// Budget is the memory that all the queries of one engine share.
type Budget struct {
	limit int64
	used  atomic.Int64
}

// NewBudget returns a budget of limit bytes. A limit of zero refuses every request,
// which forces every operator to spill.
func NewBudget(limit int64) *Budget { return &Budget{limit: limit} }

// Limit returns the size of the budget.
func (b *Budget) Limit() int64 { return b.limit }

// Largest returns the most that one thing which cannot spill may take, whatever else is reserved.
func (b *Budget) Largest() int64 {
	// The process takes the least whatever its limit, and the most keeps row numbers within 32 bits.
	const least, most = 32 << 20, 16 << 30
	return min(max(b.limit, least), most)
}

// Workers returns how many of the wanted workers the limit has room for. Each needs memory beside the budget,
// for its scan's buffers and its batches.
func (b *Budget) Workers(wanted int) int {
	const workerBytes, fewest = 32 << 20, 4
	return int(min(int64(wanted), max(b.limit/workerBytes, fewest)))
}

// Used returns how much is reserved now.
func (b *Budget) Used() int64 { return b.used.Load() }

// NewAccount opens an account for one operator.
func (b *Budget) NewAccount() *Account { return &Account{budget: b} }

// Account is one operator's reservation. Its workers may use it at the same time.
type Account struct {
	budget              *Budget
	used, peak, outsize atomic.Int64
}

// floorShare is the fraction of the budget that an account may hold however full the budget is.
const floorShare = 32

// Allowance returns the most that the account may hold now: two thirds of what the others leave,
// so that an operator further down the pipeline always finds room.
func (a *Account) Allowance() int64 {
	left := a.budget.limit - max(0, a.budget.used.Load()-a.used.Load())
	return max(left/3*2, a.budget.limit/floorShare)
}

// TryGrow reserves bytes, or reports false if the operator should spill instead.
func (a *Account) TryGrow(bytes int64) bool {
	if a.used.Load()+bytes > a.Allowance() {
		return false
	}
	a.Grow(bytes)
	return true
}

// Grow reserves bytes whatever the allowance, for the little that an operator cannot advance without.
func (a *Account) Grow(bytes int64) {
	a.budget.used.Add(bytes)
	used := a.used.Add(bytes)
	for peak := a.peak.Load(); used > peak && !a.peak.CompareAndSwap(peak, used); {
		peak = a.peak.Load()
	}
}

// Shrink gives bytes back.
func (a *Account) Shrink(bytes int64) {
	a.budget.used.Add(-bytes)
	a.used.Add(-bytes)
}

// Release gives everything back. The account can be used again.
func (a *Account) Release() { a.budget.used.Add(-a.used.Swap(0)) }

// AddOutsize counts the bytes of a row that is too long to spill well, and returns those of all such rows.
func (a *Account) AddOutsize(bytes int64) int64 { return a.outsize.Add(bytes) }

// Used returns how much the account holds now.
func (a *Account) Used() int64 { return a.used.Load() }

// Peak returns the most that the account has held.
func (a *Account) Peak() int64 { return a.peak.Load() }
