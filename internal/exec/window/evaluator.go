package window

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
)

// evaluator computes the calls for one worker.
type evaluator struct {
	*execution
	emit   func(*vector.Batch) error
	calls  []call
	copied []int
	place  place
	out    *vector.Batch
}

// call is a function with its latest results, which are for the place's rows from first on.
type call struct {
	function
	results *vector.Vector
	first   int
}

func (p *plan) newEvaluator(x *execution, worker int, out exec.Sink) *evaluator {
	e := &evaluator{execution: x, copied: p.copied, out: vector.NewBatch(p.output), emit: func(b *vector.Batch) error { return out.Push(worker, b) }}
	for i, t := range p.output[len(p.output)-len(p.functions):] {
		e.calls = append(e.calls, call{function: p.functions[i](), results: vector.New(t)})
	}
	return e
}

func (e *evaluator) run(s *segment) error {
	s.execution = e.execution
	p := &e.place
	p.start(s)
	for _, c := range e.calls {
		c.start(s)
	}
	for from := 0; from < s.rows; from += p.n {
		for p.moveTo(from, e.copied); p.done < p.n; p.done += e.out.Len {
			if err := e.fill(); err != nil || s.err != nil {
				return cmp.Or(s.err, err)
			}
			if err := e.emit(e.out); err != nil {
				return err
			}
		}
	}
	return nil
}

// fill makes out the next rows of the place, as many as all the calls have results for.
func (e *evaluator) fill() error {
	p := &e.place
	end := p.n
	for i := range e.calls {
		c := &e.calls[i]
		if p.done == 0 || p.done == c.first+c.results.Len {
			if err := c.compute(p, c.results); err != nil {
				return err
			}
			c.first = p.done
		}
		end = min(end, c.first+c.results.Len)
	}
	e.out.Len = end - p.done
	passed := len(e.out.Cols) - len(e.calls)
	for i, col := range e.out.Cols[:passed] {
		col.Slice(p.page.Cols[i], p.row+p.done, p.row+end)
	}
	for i, c := range e.calls {
		e.out.Cols[passed+i].Slice(c.results, p.done-c.first, end-c.first)
	}
	return e.q.Context.Err()
}
