package join

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// finder fills c with candidates for b's rows, for one worker. codes is nil unless the caller has b's codes.
type finder func(b *vector.Batch, codes []uint64, c *candidates)

// route is one way from probe rows to build rows. Most joins have one; an OR has one for each branch.
type route struct {
	newFinder func() (finder, error)
	// check is what a candidate must still satisfy, or nil.
	check logical.Expr
	// verifyKeys says that candidates may differ in the join's keys.
	verifyKeys bool
	coder      *coder // of the join's keys
}

// index builds the strategy's index over held.
func (r *run) index(held *vector.Batch) ([]route, error) {
	if len(r.build.Keys) == 0 {
		return r.loopRoutes(held)
	}
	var keys vector.Batch
	keys.Pick(held, r.build.Keys)
	x, err := newEquiIndex(r.q, r.strategy, keys.Cols, r.NullSafe)
	if err != nil {
		return nil, err
	}
	byKeys := route{check: r.Residual, verifyKeys: !x.coder.exact(), coder: x.coder}
	byKeys.newFinder = func() (finder, error) {
		var keys vector.Batch
		var own []uint64
		return func(b *vector.Batch, codes []uint64, c *candidates) {
			if codes == nil {
				keys.Pick(b, r.probe.Keys)
				own = memory.Resize(own, b.Len)
				x.coder.encode(keys.Cols, own)
				codes = own
			}
			x.propose(codes, c)
		}, nil
	}
	if bounds, ok := r.sides().rangeIn(r.Residual); ok && hasLongGroups(x.starts) {
		return []route{r.narrowed(byKeys, held, &x.grouping, bounds)}, r.q.Context.Err()
	}
	return []route{byKeys}, nil
}

func (r *run) sides() sides { return sides{build: r.build.Columns, probe: r.probe.Columns} }

// fewestIndexedRows is the size under which comparing with every build row beats any index.
const fewestIndexedRows = 8

// loopRoutes serves a nested loop or a cartesian product, with indexes where the condition allows them.
func (r *run) loopRoutes(held *vector.Batch) ([]route, error) {
	branches := r.sides().branchesOf(r.Residual)
	if held.Len < fewestIndexedRows || branches == nil {
		return []route{everyPair(r.Residual, held.Len, &grouping{})}, nil
	}
	routes := make([]route, len(branches))
	for i, b := range branches {
		var err error
		if routes[i], err = r.branchRoute(held, b); err != nil {
			return nil, err
		}
	}
	return routes, r.q.Context.Err()
}

// everyPair proposes the first count rows of g's order for every probe row.
func everyPair(check logical.Expr, count int, g *grouping) route {
	return route{check: check, newFinder: func() (finder, error) {
		return func(b *vector.Batch, _ []uint64, c *candidates) { c.pairWithAll(vector.AllRows(b.Len), g.order, count) }, nil
	}}
}

// branchRoute indexes one branch. An index evaluates expressions on rows that the condition might never reach,
// so an error there only costs the index: the check raises it if it is real.
func (r *run) branchRoute(held *vector.Batch, b branch) (route, error) {
	all := &grouping{starts: []int32{0, int32(held.Len)}}
	plain := everyPair(b.check, held.Len, all)
	switch {
	case len(b.buildKeys) > 0:
		if keys, err := r.evaluate(b.buildKeys, held); err == nil {
			return r.equalityRoute(b, keys)
		}
	case b.bounds != (rangeBounds{}):
		r.Metrics.Note("a range condition was answered from a sorted index")
		return r.narrowed(plain, held, all, b.bounds), nil
	case b.buildOnly != nil:
		predicate, err := expr.CompilePredicate(b.buildOnly, r.build.Columns, r.q.Settings)
		if err != nil {
			return route{}, err
		}
		if rows, err := predicate.Select(held); err == nil {
			return everyPair(b.check, len(rows), &grouping{order: slices.Clone(rows)}), nil
		}
	default:
		plain.newFinder = func() (finder, error) {
			predicate, err := expr.CompilePredicate(b.probeOnly, r.probe.Columns, r.q.Settings)
			return func(batch *vector.Batch, _ []uint64, c *candidates) {
				rows, err := predicate.Select(batch)
				if err != nil {
					rows = vector.AllRows(batch.Len)
				}
				c.pairWithAll(rows, nil, held.Len)
			}, err
		}
	}
	return plain, nil
}

func (r *run) equalityRoute(b branch, keys *vector.Batch) (route, error) {
	r.Metrics.Note("an OR of equalities was answered from a hash table for each")
	x, err := newEquiIndex(r.q, joinselect.BroadcastHashJoin, keys.Cols, b.nullSafe)
	buildRows := keys.Len
	return route{check: b.check, newFinder: func() (finder, error) {
		list, err := expr.CompileList(b.probeKeys, r.probe.Columns, r.q.Settings)
		var codes []uint64
		return func(batch *vector.Batch, _ []uint64, c *candidates) {
			keys, err := list.Eval(batch)
			if err != nil {
				c.pairWithAll(vector.AllRows(batch.Len), nil, buildRows)
				return
			}
			codes = memory.Resize(codes, batch.Len)
			x.coder.encode(keys.Cols, codes)
			x.propose(codes, c)
		}, err
	}}, err
}

// evaluate computes expressions over all the build rows.
func (r *run) evaluate(exprs []logical.Expr, held *vector.Batch) (*vector.Batch, error) {
	list, err := expr.CompileList(exprs, r.build.Columns, r.q.Settings)
	if err != nil {
		return nil, err
	}
	all := vector.NewBatch(logical.TypesOf(exprs))
	return all, held.Each(r.q.BatchRows, func(b *vector.Batch) error {
		return list.Each(b, func(values *vector.Batch, _ int) error {
			all.Append(values)
			return nil
		})
	})
}
