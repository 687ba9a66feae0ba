package exec

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/joinselect"
)

// Metrics is what one operator did. Its workers may write to it at the same time.
type Metrics struct {
	// Rows and Bytes measure the output, and Nanoseconds the time that workers spent in the operator itself.
	// They are measured from outside, and only for explain --analyze.
	Rows, Bytes, Nanoseconds atomic.Int64
	// PeakBytes and SpilledBytes are kept by the operator.
	PeakBytes, SpilledBytes atomic.Int64

	mutex           sync.Mutex
	notes, switches []string
}

// Note records something that explain --analyze should say of the operator. Repeats are dropped.
func (m *Metrics) Note(format string, args ...any) { m.add(&m.notes, fmt.Sprintf(format, args...)) }

// Switch records a change of strategy with its reason. It is a note that users get without asking.
func (m *Metrics) Switch(format string, args ...any) {
	m.Note(format, args...)
	m.add(&m.switches, fmt.Sprintf(format, args...))
}

// Notes returns what Note and Switch recorded.
func (m *Metrics) Notes() []string { return m.read(&m.notes) }

// Switches returns what Switch recorded.
func (m *Metrics) Switches() []string { return m.read(&m.switches) }

func (m *Metrics) add(list *[]string, text string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

func (m *Metrics) read(list *[]string) []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(*list)
}

// Close records an operator's peak and gives its memory back.
func (m *Metrics) Close(account *memory.Account) {
	m.PeakBytes.Store(max(m.PeakBytes.Load(), account.Peak()))
	account.Release()
}

// JoinPass describes a join that has indexed its build side, or a part of it, and is about to probe.
type JoinPass struct {
	Facts joinselect.Facts
	// Strategy is that of the index. Adaptive execution can make it differ from Planned.
	Planned, Strategy joinselect.Strategy
	HeldRows          int
	SpilledBytes      int64
}
