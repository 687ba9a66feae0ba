package tenon_test

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/joinselect"
)

// Every mode must be seen at work in joinsFile, and one that spills must also do so without a join in spillingFiles.
const joinsFile = "joins.test"

var spillingFiles = []string{"grouping.test", "ordering.test", "windows.test"}

// forcing is the strategy that a mode's settings give a join with keys and no hint.
type forcing struct {
	planned, ran joinselect.Strategy
	// allows says whether Spark's rules let the join have it. It does not ask joinselect, which is under test.
	allows func(joinselect.Facts) bool
}

var (
	sortMergeJoin = forcing{joinselect.SortMergeJoin, joinselect.SortMergeJoin, canMerge}
	lateBroadcast = forcing{joinselect.SortMergeJoin, joinselect.BroadcastHashJoin, func(f joinselect.Facts) bool {
		return canMerge(f) && f.Type != joinselect.FullOuter
	}}
	broadcastJoin = forcing{joinselect.BroadcastHashJoin, joinselect.BroadcastHashJoin, func(f joinselect.Facts) bool {
		return canBroadcast(f, 1<<50)
	}}
	shuffledHashJoin = forcing{joinselect.ShuffledHashJoin, joinselect.ShuffledHashJoin, func(f joinselect.Facts) bool {
		fits := func(side, other joinselect.Input) bool {
			return atMost(side, 2_000_000_000-1) && side.Bytes.Cmp(other.Bytes) <= 0
		}
		buildsLeft := isType(f, joinselect.Inner, joinselect.Cross, joinselect.LeftOuter, joinselect.RightOuter, joinselect.FullOuter)
		return !canBroadcast(f, 1) && (fits(f.Right, f.Left) || buildsLeft && fits(f.Left, f.Right))
	}}
)

func canMerge(f joinselect.Facts) bool { return !f.UnorderableKeys && f.Type != joinselect.LeftSingle }

func canBroadcast(f joinselect.Facts, threshold int64) bool {
	return atMost(f.Left, threshold) && isType(f, joinselect.Inner, joinselect.Cross, joinselect.RightOuter) ||
		atMost(f.Right, threshold) && !isType(f, joinselect.RightOuter, joinselect.FullOuter)
}

func atMost(side joinselect.Input, bytes int64) bool { return side.Bytes.Cmp(big.NewInt(bytes)) <= 0 }

func isType(f joinselect.Facts, types ...joinselect.JoinType) bool {
	return slices.Contains(types, f.Type)
}

// witness checks that a session runs as its mode says. Rows cannot show that, as no mode changes them.
type witness struct {
	mode mode

	mutex sync.Mutex
	// These are of the record that is running.
	fault                                 string
	joined, spilled, ranAsSpark, fellBack bool
	// These are of the whole file.
	provingJoins, spillsWithoutJoin int
}

func (w *witness) open(t *testing.T) *session.Session {
	m := w.mode
	m.hostile.OnJoin, m.hostile.SpillFS, m.note = w.onJoin, w, w.onNote
	return m.open(t)
}

// CreateTemp implements spill.FS.
func (w *witness) CreateTemp(dir string) (spill.Handle, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.spilled = true
	return spill.OS{}.CreateTemp(dir)
}

func (w *witness) onNote(message string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.fellBack = w.fellBack || strings.HasPrefix(message, "the query ran again by Spark's rules")
}

func (w *witness) onJoin(q *exec.Query, j exec.JoinPass) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.joined = true
	m, f := w.mode, j.Facts
	forced := m.forces.allows != nil && f.HasKeys && f.Left.Hint == joinselect.NoHint && f.Right.Hint == joinselect.NoHint && m.forces.allows(f)
	if forced && f.UnhashableKeys {
		m.forces, forced = sortMergeJoin, canMerge(f) && !f.NullAwareAnti // no setting makes Spark hash them
	}
	switch {
	case m.rules == conf.Auto && q.Settings.Rules == conf.Spark41:
		w.ranAsSpark = true
	case q.Settings.Rules != m.rules:
		w.fault = fmt.Sprintf("a join ran by the %v rules", q.Settings.Rules)
	case m.threads > 0 && q.Workers != m.threads:
		w.fault = fmt.Sprintf("a join ran on %d workers", q.Workers)
	case m.hostile.BatchRows > 0 && q.BatchRows != m.hostile.BatchRows:
		w.fault = fmt.Sprintf("a join ran with batches of %d rows", q.BatchRows)
	case q.ConstantHash != m.hostile.ConstantHash:
		w.fault = fmt.Sprintf("a join ran with ConstantHash %t", q.ConstantHash)
	case m.spill && j.HeldRows > 0 && j.SpilledBytes == 0:
		w.fault = fmt.Sprintf("a join held %d rows and spilled none", j.HeldRows)
	case forced && (j.Planned != m.forces.planned || j.Strategy != m.forces.ran):
		w.fault = fmt.Sprintf("a %v join of %v and %v bytes was planned as %v and ran as %v, want %v and %v",
			f.Type, f.Left.Bytes, f.Right.Bytes, j.Planned, j.Strategy, m.forces.planned, m.forces.ran)
	case j.HeldRows > 0 && (forced || m.forces.allows == nil):
		w.provingJoins++
	}
}

// problem says how the record that has just run strayed from the mode, or nothing.
func (w *witness) problem(r record) string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	problem := w.fault
	// Spark's plan takes over when that of the auto rules fails. It then leaves a note, or fails too.
	if w.ranAsSpark && !w.fellBack && r.kind != "error" {
		problem = "a join ran by Spark's rules, though the plan of the auto rules had not failed"
	}
	if w.spilled && !w.joined {
		w.spillsWithoutJoin++
	}
	w.fault, w.joined, w.spilled, w.ranAsSpark, w.fellBack = "", false, false, false, false
	return problem
}

// checkFile keeps the checks of single records from passing for want of anything to check.
func (w *witness) checkFile(t *testing.T, name string) {
	if name == joinsFile && w.provingJoins == 0 {
		t.Error("no join ran as the mode says")
	}
	if w.mode.spill && slices.Contains(spillingFiles, name) && w.spillsWithoutJoin == 0 {
		t.Error("nothing but joins spilled")
	}
}
