package runner

import (
	"cmp"
	"errors"
	"maps"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/recursion"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/physical"
)

// levels has the last level of each recursion around a plan, by its ID.
type levels map[int64]*recursion.Level

func (l levels) with(id int64, last *recursion.Level) levels {
	more := levels{}
	maps.Copy(more, l)
	more[id] = last
	return more
}

// loop makes the operator of a recursion. As in Spark, each level is planned for the size of the last.
// vet sees each of those plans, and may refuse it.
func (r *run) loop(n *physical.Recursion, anchor stream.Rows, metrics *exec.Metrics, vet func(*physical.Plan) error) *recursion.Loop {
	node := n.LogicalRecursion()
	step := func(last *recursion.Level) (exec.Operator, error) {
		bytes, rows := last.Size()
		optimized, err := optimize.Step(r.q.Context, node, bytes, rows, last.Depth(), r.q.Settings)
		if err != nil {
			return nil, err
		}
		plan, err := physical.New(optimized.Query, r.q.Settings, optimized.Estimates)
		if err != nil {
			return nil, err
		}
		return wholePlan{r.q, plan, r.last.with(node.ID, last), NewProfile(false)}, vet(plan)
	}
	columns := stream.Rows{Columns: node.Columns}.Positions(n.Output())
	return &recursion.Loop{Node: node, Columns: columns, Anchor: anchor.Operator, Step: step, Metrics: metrics}
}

// mostMeasuredLevels bounds a recursion that is run without the limit above it, which may be all that ends it.
const mostMeasuredLevels = 1000

var errTooLarge = errors.New("the level is too large to run")

// RunOnLargestLevel is Run for a plan that is made of parts of n's step. Its last level is the largest that n reaches
// before the step fails or is not affordable.
func RunOnLargestLevel(q *exec.Query, n *physical.Recursion, affordable func(physical.Node) bool, plan *physical.Plan, emit func(*vector.Batch) error) error {
	node := n.LogicalRecursion()
	if logical.OpenLevels(node) != nil {
		return diag.At(node.Pos, "its recursive query reads the rows of another around it")
	}
	if !affordable(n.Anchor()) {
		return diag.At(node.Pos, "the anchor of its recursive query is too large to run")
	}
	return withRun(q, node, nil, NewProfile(false), func(r *run) (err error) {
		anchor, err := r.rows(n.Anchor())
		if err != nil {
			return err
		}
		loop := r.loop(n, anchor, &exec.Metrics{}, func(step *physical.Plan) error {
			if !affordable(step.Root) {
				return errTooLarge
			}
			return nil
		})
		loop.Node = logical.Edited(node, func(n *logical.Recursion) {
			n.MaxLevels, n.MaxRows = min(n.MaxLevels, mostMeasuredLevels), min(n.MaxRows, conf.DefaultRecursionRows)
		})
		largest, err := loop.Largest(r.q)
		defer func() { err = cmp.Or(err, largest.Close()) }()
		// A limit may end the query before the level that fails, or passes one of Spark's bounds.
		if _, placed := errors.AsType[*diag.Error](err); largest == nil || err != nil && !placed && !errors.Is(err, errTooLarge) {
			return err
		}
		return runStreaming(q, plan, levels{node.ID: largest}, NewProfile(false), emit)
	})
}
