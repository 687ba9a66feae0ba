// Package shared computes a query once for all the places that use it.
package shared

import (
	"sync"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/rowstore"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// Result is an operator that runs its input on first use and keeps the rows, on disk if need be, until Close.
type Result struct {
	Input   exec.Operator
	Metrics *exec.Metrics

	account *memory.Account // nil before the first use
	chunks  []*vector.Batch
	mutex   sync.Mutex
	file    *spill.File
}

// Run implements exec.Operator.
func (r *Result) Run(q *exec.Query, out exec.Sink) error {
	if r.account == nil {
		r.account = q.Memory.NewAccount()
		if err := r.fill(q); err != nil {
			return err
		}
	}
	tasks := len(r.chunks)
	if r.file != nil {
		tasks += r.file.Blocks()
	}
	buffers := make([]spill.Buffer, q.Workers)
	return q.Share(tasks, func(worker, task int) (err error) {
		var chunk *vector.Batch
		if task < len(r.chunks) {
			chunk = r.chunks[task]
		} else if chunk, err = r.file.ReadBlock(task-len(r.chunks), &buffers[worker]); err != nil {
			return err
		}
		return chunk.Each(q.BatchRows, func(b *vector.Batch) error { return out.Push(worker, b) })
	})
}

func (r *Result) fill(q *exec.Query) error {
	piles, dictionaries := make([]rowstore.Pile, q.Workers), rowstore.NewDictionaries(r.account)
	err := r.Input.Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) error {
		return q.InParts(r.account, b, func(part *vector.Batch) error {
			// The rows stay until the query ends, so they take only half of what an operator may.
			if r.account.Used() >= r.account.Allowance()/2 {
				return r.spill(q, part)
			}
			r.account.Grow(piles[worker].Add(part, dictionaries))
			return nil
		})
	}))
	for _, pile := range piles {
		r.chunks = append(r.chunks, pile.Chunks...)
	}
	return err
}

func (r *Result) spill(q *exec.Query, b *vector.Batch) (err error) {
	r.mutex.Lock()
	if r.file == nil {
		r.file, err = q.Spill.Create(b.Types(), &r.Metrics.SpilledBytes)
	}
	file := r.file
	r.mutex.Unlock()
	if err != nil {
		return err
	}
	return file.Write(b)
}

// Close frees the rows.
func (r *Result) Close() error {
	if r.account != nil {
		r.Metrics.Close(r.account)
	}
	r.chunks = nil
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
