package expr

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/conf"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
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
type List struct {
	root    *scope
	results []*cell
	types   []types.Type
	out     vector.Batch
}

// CompileList is Compile for several expressions.
func CompileList(exprs []logical.Expr, input []*logical.Column, s *conf.Settings) (*List, error) {
	return newRoot(input, s).list(exprs...)
}

func (s *scope) list(exprs ...logical.Expr) (*List, error) {
	list := &List{root: s, types: typesOf(exprs)}
	for _, e := range exprs {
		list.results = append(list.results, s.value(s.folded(e)))
	}
	if s.err != nil {
		return nil, s.err
	}
	return list, nil
}

// Eval returns a column for each expression. The batch is read-only, may point into b, and lasts until the next call.
func (l *List) Eval(b *vector.Batch) (*vector.Batch, error) {
	if b.Len == 0 {
		return vector.NewBatch(l.types), nil
	}
	if err := l.root.runOn(b); err != nil {
		return nil, err
	}
	l.out.Len, l.out.Cols = b.Len, read(l.out.Cols, l.results)
	return &l.out, nil
}

// CompilePredicate returns, for one goroutine, a predicate that picks the rows for which e is true.
func CompilePredicate(e logical.Expr, input []*logical.Column, s *conf.Settings) (catalog.Predicate, error) {
	root := newRoot(input, s)
	p := &predicate{root: root, test: root.test(root.folded(e), place{everyRow: true, onlyTruth: true})}
	if root.err != nil {
		return nil, root.err
	}
	return p, nil
}

type predicate struct {
	root *scope
	test test
	all  mask.Mask
	rows []int32
}

func (p *predicate) Select(b *vector.Batch) ([]int32, error) {
	if b.Len == 0 {
		return nil, nil
	}
	if err := p.root.runOn(b); err != nil {
		return nil, err
	}
	p.all.Fill(b.Len)
	result, err := p.test(p.all)
	if err != nil {
		return nil, err
	}
	if result.yes.Count() == b.Len {
		return vector.AllRows(b.Len), nil
	}
	p.rows = result.yes.Rows(p.rows)
	return p.rows, nil
}

// largestConstant bounds the bytes of an array as a column. As a value it takes ten times as many.
const largestConstant = 2 << 20

// Fold computes an expression that uses no columns.
func Fold(e logical.Expr, s *conf.Settings) (types.Value, error) {
	if literal, ok := e.(*logical.Literal); ok {
		return literal.Value, nil
	}
	root := newRoot(nil, s)
	result := root.value(e)
	if root.err != nil {
		return types.NullValue, root.err
	}
	if err := root.runOn(&vector.Batch{Len: 1}); err != nil {
		return types.NullValue, err
	}
	if len(result.v.Children) > 0 && result.v.Bytes() > largestConstant {
		return types.NullValue, fmt.Errorf("%s is too large for a constant: it has more than %d MiB", excerpt(e), largestConstant>>20)
	}
	return result.v.Value(0), nil
}
