package advise

import (
	"errors"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/scaling"
	"github.com/tenon-sql/tenon/internal/report/shufflesize"
	"github.com/tenon-sql/tenon/joinselect"
)

// forecast asks what adaptive execution makes of a query's joins. That runs the query's stages,
// so it waits until a finding depends on the answer.
type forecast struct {
	q          *Query
	recursions map[physical.Node]*physical.Recursion
	scalerIn   func(*physical.Recursion) *scaling.Scaler
	// barred has the places of the joins that are not to be run.
	barred   map[diag.Pos]bool
	asSpark  func() adaptive.Query
	outcomes func() map[*logical.Join]*adaptive.Outcome
	err      error
}

var errBarred = errors.New("that would mean running a join that is too large or that fails")

func newForecast(e *examination) *forecast {
	q := e.q
	f := &forecast{q: q, recursions: e.recursions, scalerIn: e.scalerIn, barred: map[diag.Pos]bool{}}
	for _, join := range e.joins {
		if !e.measurements[join].affordable(join) {
			f.barred[join.LogicalJoin().Origin.Pos] = true
		}
	}
	f.asSpark = sync.OnceValue(func() (query adaptive.Query) {
		query, f.err = q.AsSpark()
		return query
	})
	f.outcomes = sync.OnceValue(func() map[*logical.Join]*adaptive.Outcome {
		return f.predict(f.asSpark().Root, nil, q.Plan.Optimized.Root)
	})
	return f
}

// predict follows Spark through root, and returns the outcomes of the joins under own, which is Tenon's plan for the same rows.
func (f *forecast) predict(root logical.Node, in *physical.Recursion, own logical.Node) map[*logical.Join]*adaptive.Outcome {
	query := f.asSpark()
	if f.err != nil {
		return nil
	}
	hold := query.Hold
	query.Root, query.Measure = root, f.measurer(in)
	query.Hold = func(rows logical.Node) (logical.Node, error) {
		held, err := hold(rows)
		if err == nil {
			f.scalerIn(in).Alike(held, rows)
		}
		return held, err
	}
	return adaptive.Predict(query).For(own)
}

func (f *forecast) measurer(in *physical.Recursion) adaptive.Measure {
	return f.scalerIn(in).Stages(shufflesize.Measurer(f.q.Settings, func(root logical.Node, emit func(*vector.Batch) error) (err error) {
		logical.Visit(root, func(n logical.Node) {
			if join, ok := n.(*logical.Join); ok && f.barred[join.Origin.Pos] {
				err = errBarred
			}
		})
		if err != nil {
			return err
		}
		return f.q.Run(root, in, emit)
	}))
}

// outcomeOf returns nil if adaptive execution has no say in the join.
func (f *forecast) outcomeOf(join *physical.Join) *adaptive.Outcome {
	switch own, in := join.LogicalJoin(), f.recursions[join]; {
	case !f.q.Settings.IsAdaptive():
		return nil
	case in != nil: // Each level of a recursion is a query of its own.
		return f.predict(own, in, own)[own]
	default:
		return f.outcomes()[own]
	}
}

// partitionsOf returns a side's rows as the join's tasks get them.
func (s *subject) partitionsOf(side joinselect.Side) (*adaptive.Output, error) {
	if outcome := s.forecast.outcomeOf(s.Join); outcome != nil {
		if output := onSide(side, outcome.Sides[0], outcome.Sides[1]).Output; output != nil {
			return output, nil
		}
	}
	stage := adaptive.Stage{Rows: s.input(side), Partitions: s.partitions()}
	var matchable []logical.Expr
	for _, key := range s.Keys {
		e := onSide(side, key.Left, key.Right)
		if stage.Keys = append(stage.Keys, e); !key.NullSafe && s.actual(side).dropsNulls {
			matchable = append(matchable, logical.Test(logical.IsNotNull, e))
		}
	}
	if len(matchable) > 0 {
		stage.Rows = &logical.Filter{Input: stage.Rows, Condition: logical.AllOf(matchable...)}
	}
	return s.forecast.measurer(s.recursions[s.Join])(stage)
}
