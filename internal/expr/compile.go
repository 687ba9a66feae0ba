package expr

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Evaluator computes an expression for one goroutine.
type Evaluator interface {
	// Eval returns a value for each row. The vector is read-only, may point into b, and lasts until the next call.
	Eval(b *vector.Batch) (*vector.Vector, error)
}

// Compile returns an evaluator for batches that have the given columns.
func Compile(e logical.Expr, input []*logical.Column, s *conf.Settings) (Evaluator, error) {
	list, err := CompileList([]logical.Expr{e}, input, s)
	if err != nil {
		return nil, err
	}
	return single{list}, nil
}

type single struct{ list *List }

func (s single) Eval(b *vector.Batch) (*vector.Vector, error) {
	results, err := s.list.Eval(b)
	if err != nil {
		return nil, err
	}
	return results.Cols[0], nil
}

// List computes several expressions for one goroutine, and what they have in common once.
// Its input may have shared lists. Of its results, only an input column may be one.
type List struct {
	program
	results []*cell
	types   []types.Type
	out     vector.Batch
	joined  *vector.Batch
}

// CompileList is Compile for several expressions.
func CompileList(exprs []logical.Expr, input []*logical.Column, s *conf.Settings) (*List, error) {
	return newRoot(input, s).list(exprs...)
}

func (s *scope) list(exprs ...logical.Expr) (*List, error) {
	folded := make([]logical.Expr, len(exprs))
	for i, e := range exprs {
		folded[i] = s.folded(e)
	}
	return s.listAsWritten((*scope).result, folded...)
}

// result is value, but leaves a column as it came.
func (s *scope) result(e logical.Expr) *cell {
	if _, ok := e.(*logical.Column); ok {
		return s.shared(e)
	}
	return s.value(e)
}

func (s *scope) listAsWritten(cellOf func(*scope, logical.Expr) *cell, exprs ...logical.Expr) (*List, error) {
	l := &List{types: logical.TypesOf(exprs)}
	l.compile = func(root *scope, exprs []logical.Expr) {
		l.results = make([]*cell, len(exprs))
		for i, e := range exprs {
			l.results[i] = cellOf(root, e)
		}
	}
	if err := l.start(s, exprs); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *List) lastResults(rows int) *vector.Batch {
	l.out.Len, l.out.Cols = rows, read(l.out.Cols, l.results)
	return &l.out
}

// Each passes emit a column for each expression, for the rows of b that start at from. It takes b in as many parts
// as keep the results small, which is usually one. They are read-only, may point into b, and last for the call.
func (l *List) Each(b *vector.Batch, emit func(results *vector.Batch, from int) error) error {
	return l.inParts(b, func(from, rows int) error { return emit(l.lastResults(rows), from) })
}

// Eval is Each for a caller that needs all of the results at once. They last until the next call.
func (l *List) Eval(b *vector.Batch) (*vector.Batch, error) {
	if b.Len == 0 {
		return vector.NewBatch(l.types), nil
	}
	l.joined = nil
	most, bytes := valuesPerRow*l.root.Limits.Value, int64(0)
	err := l.Each(b, func(results *vector.Batch, from int) error {
		if results.Len == b.Len {
			l.joined = results
			return nil
		}
		if from == 0 {
			l.joined = vector.NewBatch(l.types)
		}
		if bytes += results.Bytes(); bytes > most {
			return diag.ExceedLimitLength.With(most).Errorf("the values of %s for %d rows take more than %d MiB; raise --memory", Excerpt(l.exprs[0]), b.Len, most>>20)
		}
		l.joined.Append(results)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return l.joined, nil
}

// CompilePredicate returns, for one goroutine, a predicate that picks the rows for which e is true.
func CompilePredicate(e logical.Expr, input []*logical.Column, s *conf.Settings) (reading.Predicate, error) {
	root, p := newRoot(input, s), &predicate{}
	p.compile = func(root *scope, exprs []logical.Expr) {
		p.test = root.test(exprs[0], place{everyRow: true, onlyTruth: true})
	}
	p.decide = func() (err error) {
		p.all.Fill(p.root.rows)
		p.result, err = p.test(p.all)
		return err
	}
	if err := p.start(root, []logical.Expr{root.folded(e)}); err != nil {
		return nil, err
	}
	return p, nil
}

type predicate struct {
	program
	test         test
	all          mask.Mask
	result       *truth
	rows, joined []int32
}

func (p *predicate) Select(b *vector.Batch) (selected []int32, err error) {
	p.joined = p.joined[:0]
	err = p.inParts(b, func(from, rows int) error {
		if p.result.yes.Count() == b.Len {
			selected = vector.AllRows(b.Len)
			return nil
		}
		p.rows = p.result.yes.Rows(p.rows)
		if selected = p.rows; rows < b.Len {
			for _, row := range p.rows {
				p.joined = append(p.joined, int32(from)+row)
			}
			selected = p.joined
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return selected, nil
}
