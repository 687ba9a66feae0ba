package aggregate

import (
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// intake is one worker's way from input rows to the groupers.
type intake struct {
	*aggregation
	worker     int
	predicates []reading.Predicate // by feed
	lists      []*expr.List

	keys, part, passedKeys, passed *vector.Batch
	passedGroups                   []int32
	cols                           []*vector.Vector
}

func (a *aggregation) newIntake(worker int, input []*logical.Column) (_ *intake, err error) {
	in := &intake{
		aggregation: a, worker: worker,
		predicates: make([]reading.Predicate, len(a.feeds)), lists: make([]*expr.List, len(a.feeds)),
		keys: &vector.Batch{}, part: vector.NewBatch(logical.TypesOf(input)),
		passedKeys: vector.NewBatch(a.keys), passed: vector.NewBatch(logical.TypesOf(input)),
	}
	for i, f := range a.feeds {
		if in.lists[i], err = expr.CompileList(f.exprs, input, a.q.Settings); err == nil && f.filter != nil {
			in.predicates[i], err = expr.CompilePredicate(f.filter, input, a.q.Settings)
		}
		if err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (in *intake) push(b *vector.Batch) error {
	return in.evaluate(0, b, func(values *vector.Batch, first int) error {
		part := b
		if values.Len < b.Len && len(in.feeds) > 1 {
			part = in.part
			part.Slice(b, first, first+values.Len)
		}
		return in.pushValues(part, values)
	})
}

// evaluate passes visit a feed's values for the rows of b from first on, in parts that are small enough to copy.
func (in *intake) evaluate(feed int, b *vector.Batch, visit func(values *vector.Batch, first int) error) error {
	return in.lists[feed].Each(b, func(values *vector.Batch, first int) error {
		return in.q.InParts(in.account, values, func(part *vector.Batch) error {
			first += part.Len
			return visit(part, first-part.Len)
		})
	})
}

// pushValues takes the first feed's values. b holds their rows if there are other feeds.
func (in *intake) pushValues(b, values *vector.Batch) error {
	in.keys.Cols, in.keys.Len = values.Cols[:len(in.plan.keys)], values.Len
	var groups []int32
	if !in.onlyDistinct() {
		groups = in.main.partial(in.worker).add(in.keys.Cols, values.Len)
	}
	err := in.deliver(in.feeds[0], in.keys, groups, values)
	for i := 1; i < len(in.feeds) && err == nil; i++ {
		err = in.pushFiltered(i, b, groups)
	}
	if err != nil || groups == nil {
		return err
	}
	return in.main.settle(in.worker)
}

// pushFiltered computes arguments only for the rows that pass, since they might fail for the others.
func (in *intake) pushFiltered(feed int, b *vector.Batch, groups []int32) error {
	passed, err := in.predicates[feed].Select(b)
	if err != nil || len(passed) == 0 {
		return err
	}
	in.passed.Gather(b, passed)
	return in.evaluate(feed, in.passed, func(values *vector.Batch, first int) error {
		rows := passed[first:][:values.Len]
		if len(in.feeds[feed].sets) > 0 {
			in.passedKeys.Gather(in.keys, rows)
		}
		in.passedGroups = in.passedGroups[:0]
		if groups != nil {
			for _, row := range rows {
				in.passedGroups = append(in.passedGroups, groups[row])
			}
		}
		return in.deliver(in.feeds[feed], in.passedKeys, in.passedGroups, values)
	})
}

func (in *intake) deliver(f *feed, keys *vector.Batch, groups []int32, values *vector.Batch) error {
	for _, u := range f.states {
		in.main.partials[in.worker].states[u.target].Update(groups, in.pick(nil, values, u.args))
	}
	for _, u := range f.sets {
		set := in.distinct[u.target]
		set.partial(in.worker).add(in.pick(keys.Cols, values, u.args), keys.Len)
		if err := set.settle(in.worker); err != nil {
			return err
		}
	}
	return nil
}

// pick returns first followed by some columns of values. The result lasts until the next call.
func (in *intake) pick(first []*vector.Vector, values *vector.Batch, columns []int) []*vector.Vector {
	in.cols = append(in.cols[:0], first...)
	for _, column := range columns {
		in.cols = append(in.cols, values.Cols[column])
	}
	return in.cols
}
