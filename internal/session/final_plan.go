package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/shufflesize"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// predictFinal tells what Spark's adaptive execution makes of the joins of a written query's plan. It runs parts of the query.
func (st *Statement) predictFinal(ctx context.Context, written *logical.Query, plan *physical.Plan) (map[*logical.Join]*adaptive.Outcome, error) {
	var held heldRows
	defer held.drop()
	query, err := st.adaptiveQuery(ctx, written, &held)
	if err != nil {
		return nil, err
	}
	return adaptive.Predict(query).For(plan.Optimized.Root), ctx.Err()
}

func (st *Statement) adaptiveQuery(ctx context.Context, written *logical.Query, held *heldRows) (adaptive.Query, error) {
	settings := st.settingsUnder(ctx)
	asSpark, err := optimize.PlanAsSpark(ctx, written, settings)
	if err != nil {
		return adaptive.Query{}, err
	}
	run := func(root logical.Node, emit func(*vector.Batch) error) error { return st.executeAsIs(ctx, root, emit) }
	hold := func(rows logical.Node) (logical.Node, error) { return held.add(ctx, st, rows) }
	return adaptive.Query{Root: asSpark.Root, Settings: settings, Measure: shufflesize.Measurer(settings, run), Hold: hold, Statistics: asSpark.Estimates}, nil
}

// heldRows are those of the stages that a prediction keeps.
type heldRows []*scratch.Table

func (h *heldRows) drop() {
	for _, table := range *h {
		table.Drop()
	}
}

// add runs a node, and returns a plan that reads its rows.
func (h *heldRows) add(ctx context.Context, st *Statement, rows logical.Node) (logical.Node, error) {
	items := logical.PassThrough(rows.Output())
	scan, fields := &logical.Scan{Name: "held rows"}, make([]types.Field, len(items))
	for i, item := range items {
		scan.Columns, fields[i] = append(scan.Columns, item.Column.Fresh()), types.Field{Name: item.Column.Name, Type: item.Column.Type}
		items[i].Expr = scan.Columns[i]
	}
	table, err := st.session.space.NewTable(fields, func(emit func(*vector.Batch) error) error { return st.executeAsIs(ctx, rows, emit) })
	if err != nil {
		return nil, err
	}
	scan.Table, *h = table, append(*h, table)
	return &logical.Project{Input: scan, Items: items}, nil
}
