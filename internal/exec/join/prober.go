package join

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// ErrTooManyRows is the error of a scalar subquery that yields two rows.
var ErrTooManyRows = diag.ScalarSubqueryTooManyRows.With().Errorf("a subquery used as a value returned more than one row")

// prober is one worker's state while it probes a build side. It turns candidates into the join's rows.
type prober struct {
	r      *run
	worker int
	held   *vector.Batch
	lanes  []*lane
	output *assembler

	buffer     pairs
	matched    []bool
	rows       []int32
	buildMarks marks // nil unless the join type asks which build rows have a match
}

// lane is a worker's state for one route.
type lane struct {
	route
	finder     finder
	candidates candidates
	passed     []int32 // see skipMarked
	operands   *assembler
	predicate  reading.Predicate
}

func newProber(r *run, worker int, held *vector.Batch, routes []route) (*prober, error) {
	room := r.q.BatchRows + shortSpan
	p := &prober{r: r, worker: worker, held: held, output: newAssembler(r, r.Output), buffer: pairs{make([]int32, room), make([]int32, room)}}
	if r.buildRole != rolePlain {
		p.buildMarks = newMarks(held.Len)
	}
	for _, route := range routes {
		l := &lane{route: route}
		var err error
		if l.finder, err = route.newFinder(); err != nil {
			return nil, err
		}
		if route.check != nil {
			columns := logical.ColumnsIn(route.check)
			l.operands = newAssembler(r, columns)
			if l.predicate, err = expr.CompilePredicate(route.check, columns, r.q.Settings); err != nil {
				return nil, err
			}
		}
		p.lanes = append(p.lanes, l)
	}
	return p, nil
}

// find asks the indexes for b's candidates and returns their number. codes is nil unless the caller has b's codes.
func (p *prober) find(b *vector.Batch, codes []uint64) (pairCount int64) {
	p.matched = memory.Resize(p.matched, b.Len)
	clear(p.matched)
	for _, l := range p.lanes {
		l.finder(b, codes, &l.candidates)
		pairCount += l.candidates.pairCount()
	}
	return pairCount
}

// match tests the candidates that find found, yields the pairs that pass, and records who has a match.
func (p *prober) match(b *vector.Batch) error {
	for _, l := range p.lanes {
		c := &l.candidates
		var err error
		switch {
		case c.single:
			err = p.accept(l, b, pairs{c.rows, c.from})
		case p.r.probeRole.needsOneMatch():
			err = p.matchFirst(l, b)
		default:
			err = p.matchAll(l, b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *prober) matchAll(l *lane, b *vector.Batch) error {
	c := &l.candidates
	if p.r.buildRole.needsOneMatch() {
		c.skipMarked(p.buildMarks, p.held.Len, &l.passed)
	}
	for n, at := 0, 0; at < len(c.rows); {
		n, at = c.expand(at, p.buffer, p.r.q.BatchRows)
		if err := p.accept(l, b, p.buffer.first(n)); err != nil {
			return err
		}
	}
	return nil
}

// matchFirst tries a few candidates of each probe row, and then more of each that still has no match.
func (p *prober) matchFirst(l *lane, b *vector.Batch) error {
	c, limit := &l.candidates, p.r.q.BatchRows
	for quota := 1; len(c.rows) > 0; quota = min(4*quota, limit) {
		for n, at := 0, 0; at < len(c.rows); {
			n, at = c.nibble(at, p.buffer, limit, quota)
			if err := p.accept(l, b, p.buffer.first(n)); err != nil {
				return err
			}
		}
		c.dropSettled(p.matched)
	}
	return nil
}

func (p *prober) accept(l *lane, b *vector.Batch, found pairs) error {
	if err := p.r.q.Context.Err(); err != nil {
		return err
	}
	l.candidates.resolve(found.build)
	found, err := p.test(l, b, found)
	if err != nil || len(found.probe) == 0 {
		return err
	}
	if err := p.record(found); err != nil || !p.r.yieldsPairs() {
		return err
	}
	return p.r.out.Push(p.worker, p.gather(p.output, l, b, found))
}

func (p *prober) gather(a *assembler, l *lane, b *vector.Batch, found pairs) *vector.Batch {
	n := len(found.probe)
	probe := picked{batch: b, rows: found.probe, whole: l.candidates.single && n == b.Len}
	return a.assemble(n, probe, picked{batch: p.held, rows: found.build}, nil)
}

// test keeps the pairs that satisfy the join's condition.
func (p *prober) test(l *lane, b *vector.Batch, found pairs) (pairs, error) {
	if l.verifyKeys {
		for k, column := range p.r.probe.Keys {
			found = found.first(vector.KeepEqual(b.Cols[column], found.probe, p.held.Cols[p.r.build.Keys[k]], found.build))
		}
	}
	if l.predicate == nil || len(found.probe) == 0 {
		return found, nil
	}
	passed, err := l.predicate.Select(p.gather(l.operands, l, b, found))
	if len(passed) < len(found.probe) {
		for i, k := range passed {
			found.probe[i], found.build[i] = found.probe[k], found.build[k]
		}
	}
	return found.first(len(passed)), err
}

func (p *prober) record(found pairs) error {
	if p.r.probeRole != rolePlain {
		matched, atMostOne := p.matched, p.r.Type == joinselect.LeftSingle
		for _, row := range found.probe {
			if atMostOne && matched[row] {
				return ErrTooManyRows
			}
			matched[row] = true
		}
	}
	if m := p.buildMarks; m != nil {
		for _, row := range found.build {
			m.set(row)
		}
	}
	return nil
}

// settleProbe yields what the join type makes of b's rows, now that matched is final.
func (p *prober) settleProbe(b *vector.Batch) error {
	rows := p.settled(p.r.probeRole)
	if len(rows) == 0 {
		return nil
	}
	return p.r.out.Push(p.worker, p.output.assemble(len(rows), picked{batch: b, rows: rows, whole: len(rows) == b.Len}, picked{}, p.matched))
}

// settleBuild does the same for the build rows from to to.
func (p *prober) settleBuild(all marks, from, to int) error {
	p.matched = memory.Resize(p.matched, to-from)
	all.unpack(from, p.matched)
	rows := p.settled(p.r.buildRole)
	if len(rows) == 0 {
		return nil
	}
	for i := range rows {
		rows[i] += int32(from)
	}
	return p.r.out.Push(p.worker, p.output.assemble(len(rows), picked{}, picked{batch: p.held, rows: rows}, p.matched))
}

// settled lists the positions in matched of the rows that a role yields.
func (p *prober) settled(r role) []int32 {
	switch r {
	case rolePlain:
		return nil
	case roleMark:
		p.rows = append(p.rows[:0], vector.AllRows(len(p.matched))...)
	default:
		p.rows = rowsWhere(p.matched, r == roleSemi, p.rows)
	}
	return p.rows
}
