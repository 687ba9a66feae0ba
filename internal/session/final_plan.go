package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/shufflesize"
)

// predictFinal tells what Spark's adaptive execution makes of the joins of a written query's plan. It runs parts of the query.
func (st *Statement) predictFinal(ctx context.Context, written *logical.Query, plan *physical.Plan) (map[*logical.Join]*adaptive.Outcome, error) {
	query, err := st.adaptiveQuery(ctx, written)
	if err != nil {
		return nil, err
	}
	return adaptive.Predict(query).For(plan.Optimized.Root), ctx.Err()
}

func (st *Statement) adaptiveQuery(ctx context.Context, written *logical.Query) (adaptive.Query, error) {
	settings := st.settingsUnder(ctx)
	asSpark, err := optimize.PlanAsSpark(ctx, written, settings)
	if err != nil {
		return adaptive.Query{}, err
	}
	run := func(root logical.Node, emit func(*vector.Batch) error) error { return st.executeAsIs(ctx, root, emit) }
	return adaptive.Query{Root: asSpark.Root, Settings: settings, Measure: shufflesize.Measurer(settings, run), Statistics: asSpark.Estimates}, nil
}
