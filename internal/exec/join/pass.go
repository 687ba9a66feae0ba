package join

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/joinselect"
)

const (
	// heavyBatches is how many full batches of candidates make a probe batch worth sharing among the workers.
	heavyBatches = 128
	// mostHeavyBytes bounds the heavy batches that wait to be shared. Past it there is work enough for everyone.
	mostHeavyBytes = 8 << 20
)

// pass takes probe rows past one build side in memory, on all workers.
type pass struct {
	r       *run
	held    *vector.Batch
	routes  []route
	probers []*prober
	sorters []*runSorter // of a sort merge join

	mutex      sync.Mutex
	heavy      []*vector.Batch
	heavyBytes int64
}

func (r *run) newPass(held *vector.Batch) (*pass, error) {
	routes, err := r.index(held)
	if err != nil {
		return nil, err
	}
	if r.q.OnJoin != nil {
		r.q.OnJoin(r.q, exec.JoinPass{
			Facts: r.Facts, Planned: r.Decision.Strategy, Strategy: r.strategy, HeldRows: held.Len, SpilledBytes: r.Metrics.SpilledBytes.Load(),
		})
	}
	p := &pass{r: r, held: held, routes: routes, probers: make([]*prober, r.q.Workers)}
	if r.strategy == joinselect.SortMergeJoin {
		for worker := range r.q.Workers {
			merge := func(b *vector.Batch, codes []uint64) error { return p.join(worker, b, codes) }
			p.sorters = append(p.sorters, newRunSorter(r, routes[0].coder, held.Len, merge))
		}
	}
	return p, nil
}

func (p *pass) prober(worker int) (_ *prober, err error) {
	if p.probers[worker] == nil {
		p.probers[worker], err = newProber(p.r, worker, p.held, p.routes)
	}
	return p.probers[worker], err
}

func (p *pass) Push(worker int, b *vector.Batch) error {
	if p.sorters != nil {
		return p.sorters[worker].add(b)
	}
	return p.join(worker, b, nil)
}

func (p *pass) join(worker int, b *vector.Batch, codes []uint64) error {
	w, err := p.prober(worker)
	if err != nil {
		return err
	}
	if w.find(b, codes) > heavyBatches*int64(p.r.q.BatchRows) && p.postpone(b) {
		return nil
	}
	if err := w.match(b); err != nil {
		return err
	}
	return w.settleProbe(b)
}

// shareable reports whether workers may split a probe row's candidates. A single join must see them all in one place.
func (p *pass) shareable() bool { return p.r.q.Workers > 1 && p.r.Type != joinselect.LeftSingle }

// postpone keeps a heavy batch for finish, so that a hot key does not leave its work to one core.
func (p *pass) postpone(b *vector.Batch) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.shareable() || p.heavyBytes+b.Payload() > min(mostHeavyBytes, p.r.q.Memory.Limit()/runBudgetDivisor) {
		return false
	}
	p.heavy = append(p.heavy, b.Clone())
	p.heavyBytes += b.Bytes() + int64(b.Len)
	p.r.Metrics.Note("probe rows with very many candidates were shared among the workers")
	return true
}

// matchTogether has each worker match a stripe of flat b's candidates, and sets matched for the rows that find one.
func (p *pass) matchTogether(b *vector.Batch, matched []bool) error {
	err := p.r.q.Parallel(func(worker int) error {
		w, err := p.prober(worker)
		if err != nil {
			return err
		}
		w.find(b, nil)
		copy(w.matched, matched)
		for _, l := range w.lanes {
			l.candidates.keepStripe(worker, p.r.q.Workers)
		}
		return w.match(b)
	})
	if err != nil {
		return err
	}
	for _, w := range p.probers {
		for row, found := range w.matched {
			matched[row] = matched[row] || found
		}
	}
	return nil
}

// finish does the work that waited for the end of the probe side.
func (p *pass) finish() error {
	if slices.ContainsFunc(p.sorters, func(s *runSorter) bool { return len(s.entries) > 0 }) {
		if err := p.r.q.Parallel(func(worker int) error { return p.sorters[worker].flush() }); err != nil {
			return err
		}
	}
	for _, s := range p.sorters {
		p.r.account.Shrink(s.reserved)
	}
	for _, b := range p.heavy {
		matched := make([]bool, b.Len)
		if err := p.matchTogether(b, matched); err != nil {
			return err
		}
		p.probers[0].matched = matched
		if err := p.probers[0].settleProbe(b); err != nil {
			return err
		}
	}
	if p.r.buildRole == rolePlain {
		return nil
	}
	return p.settleBuild()
}

func (p *pass) settleBuild() error {
	all := newMarks(p.held.Len)
	for _, w := range p.probers {
		if w != nil {
			for i, word := range w.buildMarks {
				all[i] |= word
			}
		}
	}
	return eachRange(p.r.q, p.held.Len, func(worker, from, to int) error {
		w, err := p.prober(worker)
		for ; err == nil && from < to; from += p.r.q.BatchRows {
			err = w.settleBuild(all, from, min(from+p.r.q.BatchRows, to))
		}
		return err
	})
}
