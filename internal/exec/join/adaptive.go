package join

import (
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/joinselect"
)

// reconsider selects again with the true size of the held side and, if it is not nil, of the other.
func (r *run) reconsider(held, other *joinselect.Measurement) (joinselect.Decision, bool) {
	left, right := other, held
	if r.Build == joinselect.Left {
		left, right = held, other
	}
	return joinselect.Reconsider(r.Decision, r.Facts, r.q.Settings.Settings, left, right)
}

func (r *run) adopt(revised joinselect.Decision) {
	r.Metrics.Switch("%s became %s, building its %s side: %s", r.strategy, revised.Strategy, revised.Build, revised.Reason())
	r.strategy = revised.Strategy
	r.orient(revised.Build)
}

// joinAdaptively is Spark's adaptive execution: once a side's true size is known, selection runs again.
func (r *run) joinAdaptively(held *vector.Batch, heldBytes int64, probe exec.Operator) error {
	measured := &joinselect.Measurement{Bytes: heldBytes}
	if revised, changed := r.reconsider(measured, nil); changed && revised.Build == r.Build {
		r.adopt(revised)
		return r.joinInMemory(held, probe)
	}
	trial := &trial{r: r, measured: measured, kept: newStore(r.q, r.probe)}
	if _, hopeful := trial.verdict(0); !hopeful {
		return r.joinInMemory(held, probe)
	}
	trial.pass = sync.OnceValues(func() (*pass, error) { return r.newPass(held) })
	if err := probe.Run(r.q, trial); err != nil {
		return err
	}
	if trial.failed.Load() {
		return trial.finish()
	}
	small, err := trial.kept.finish()
	if err != nil {
		return err
	}
	revised, _ := trial.verdict(trial.bytes.Load())
	r.adopt(revised)
	return r.joinInMemory(small, batchSource{held})
}

// trial keeps the streamed side's rows for as long as it is small enough to be built instead.
type trial struct {
	r        *run
	measured *joinselect.Measurement
	kept     *store
	bytes    atomic.Int64
	failed   atomic.Bool
	pass     func() (*pass, error)
}

// verdict reports whether a streamed side of this size would be built.
func (t *trial) verdict(bytes int64) (joinselect.Decision, bool) {
	revised, changed := t.r.reconsider(t.measured, &joinselect.Measurement{Bytes: bytes})
	return revised, changed && revised.Build == t.r.Build.Other()
}

func (t *trial) Push(worker int, b *vector.Batch) error {
	if !t.failed.Load() {
		bytes := b.Bytes()
		if _, hopeful := t.verdict(t.bytes.Add(bytes)); hopeful && t.r.account.TryGrow(heldCost(bytes, int64(b.Len))) {
			return t.kept.Push(worker, b)
		}
		t.failed.Store(true)
	}
	p, err := t.release(worker)
	if err != nil {
		return err
	}
	return p.Push(worker, b)
}

// release joins the rows that a worker kept, as planned.
func (t *trial) release(worker int) (*pass, error) {
	p, err := t.pass()
	if err != nil {
		return nil, err
	}
	return p, t.kept.drain(worker, p)
}

func (t *trial) finish() error {
	err := t.r.q.Parallel(func(worker int) error {
		_, err := t.release(worker)
		return err
	})
	if err != nil {
		return err
	}
	p, _ := t.pass()
	return p.finish()
}
