package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Local is the Backend that runs statements in this process.
type Local struct{}

// Prepare implements Backend.
func (Local) Prepare(context.Context, *Statement) error { return nil }

// Run implements Backend.
func (Local) Run(ctx context.Context, st *Statement) (*Result, error) {
	switch tree := st.Tree().(type) {
	case nil:
		return nil, st.SyntaxError
	case *syntax.Query:
		return st.query(ctx, tree)
	case *syntax.Explain:
		return st.explainAsRows(ctx, tree)
	case *syntax.Describe:
		return st.describe(ctx, tree)
	case *syntax.DescribeFunction:
		return st.describeFunction(tree)
	case *syntax.Show:
		return st.show(tree), nil
	case *syntax.Set:
		if !tree.HasValue {
			return st.showSettings(tree), nil
		}
	}
	return nil, st.command(ctx)
}

func (st *Statement) command(ctx context.Context) error {
	switch tree := st.Tree().(type) {
	case *syntax.Set:
		st.rememberGaps(tree)
		return diag.Place(tree.Pos(), st.session.set(Setting{tree.Key, tree.Value}))
	case *syntax.Reset:
		return st.session.reset(tree.Key)
	case *syntax.CreateView:
		return st.createView(ctx, tree)
	case *syntax.CreateFileView:
		return st.createFileView(ctx, tree)
	case *syntax.CreateTable:
		return st.createTable(ctx, tree)
	case *syntax.Insert:
		return st.insert(ctx, tree)
	case *syntax.InsertDirectory:
		return st.insertDirectory(ctx, tree)
	case *syntax.Drop:
		return st.drop(tree)
	}
	return diag.At(st.Tree().Pos(), "this statement is not supported")
}

// Explain implements Backend.
func (Local) Explain(ctx context.Context, st *Statement, how ExplainOptions) (*Explanation, error) {
	written, plan, err := st.plans(ctx, planUse(how.Analyze))
	if err != nil {
		return nil, err
	}
	options := explain.Options{Settings: st.Settings(), Script: st.Script, Start: st.Tree().Pos(), EstimateRows: how.EstimateRows}
	if how.Analyze {
		run, err := st.runPlan(ctx, written, plan, true, discard)
		if err != nil {
			return nil, err
		}
		plan, options.Settings, options.Metrics = run.plan, run.statement.Settings(), run.profile.Of
	}
	return &Explanation{Root: plan.Root, Report: explain.New(ctx, plan, options)}, nil
}

// NewDryRun implements Backend.
func (Local) NewDryRun(script string, standIns *catalog.Overlay) DryRun {
	return &localDryRun{script, standIns}
}

// Catalog implements Backend: there are only the session's tables.
func (Local) Catalog() catalog.Catalog { return catalog.Chain{} }

// Tables implements Backend.
func (Local) Tables(context.Context) ([]catalog.Identifier, error) { return nil, nil }

// CheckUnobeyed implements Backend, and refuses a value that would change Spark's rows.
func (Local) CheckUnobeyed(setting Setting) (string, error) {
	return conf.CheckUnobeyed(setting.Key, setting.Value)
}

// Close implements Backend.
func (Local) Close() error { return nil }
