package reading

import (
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// OfBatches returns a scan with count splits, each the flat batch that load returns. Readers call load at the same time.
func OfBatches(fields []types.Field, count int, load func(split int) (*vector.Batch, error), request Request) Scan {
	return &memoryScan{fields: fields, count: count, load: load, request: request}
}

type memoryScan struct {
	fields  []types.Field
	count   int
	load    func(split int) (*vector.Batch, error)
	request Request
	claimed atomic.Int64
}

func (s *memoryScan) NewReader() (Reader, error) {
	sieve, err := NewSieve(s.fields, s.request)
	return &memoryReader{scan: s, sieve: sieve, needed: s.request.Needed()}, err
}

func (s *memoryScan) Progress() float64 {
	return min(1, float64(s.claimed.Load())/float64(max(1, s.count)))
}

func (s *memoryScan) Close() error { return nil }

type memoryReader struct {
	scan   *memoryScan
	sieve  *Sieve
	needed []int
	split  int
}

func (r *memoryReader) Next() (int, bool, error) {
	r.split = int(r.scan.claimed.Add(1)) - 1
	return r.split, r.split < r.scan.count, nil
}

func (r *memoryReader) Read(emit func(*vector.Batch) error) error {
	whole, err := r.scan.load(r.split)
	if err != nil {
		return err
	}
	var picked vector.Batch
	picked.Pick(whole, r.needed)
	return picked.Each(r.scan.request.BatchRows, func(b *vector.Batch) error { return r.sieve.Pass(b, emit) })
}
