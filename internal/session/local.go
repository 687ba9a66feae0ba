package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// local is the Backend that runs statements in this process.
type local struct{}

func (local) Prepare(context.Context, *Statement) error { return nil }

func (local) Run(ctx context.Context, st *Statement) (*Result, error) {
	if s := st.session; !s.forked {
		s.firstRun.Do(func() { s.store.UndoAbandoned(context.WithoutCancel(ctx)) })
	}
	return st.RunLocally(ctx)
}

func (local) Explain(ctx context.Context, st *Statement, how ExplainOptions) (*Explanation, error) {
	return st.ExplainLocally(ctx, how)
}

func (local) Rehearse(s *Session) Rehearsal { return localRehearsal{s.fork()} }

func (local) Catalog(st *Statement) catalog.Catalog {
	return guessingCatalog{st.warehouse(), st.session}
}

func (local) Tables(context.Context, string) ([]catalog.Identifier, error) { return nil, nil }

// CheckUnobeyed refuses a value that would change Spark's rows.
func (local) CheckUnobeyed(setting Setting) (string, error) {
	return conf.CheckUnobeyed(setting.Key, setting.Value)
}

func (local) Close() error { return nil }

// RunLocally is Run in this process, whatever the backend. It is for a backend that leaves a statement to the session.
func (st *Statement) RunLocally(ctx context.Context) (*Result, error) {
	switch tree := st.Tree().(type) {
	case nil:
		return nil, st.SyntaxError
	case *syntax.Query:
		return st.query(ctx, tree)
	case *syntax.Compound:
		return st.runBlock(ctx, tree)
	case *syntax.Explain:
		return st.explainAsRows(ctx, tree)
	case *syntax.Describe:
		return st.describe(ctx, tree)
	case *syntax.DescribeHistory:
		return st.describeHistory(ctx, tree)
	case *syntax.DescribeDetail:
		return st.describeDetail(ctx, tree)
	case *syntax.DescribeDatabase:
		return st.describeDatabase(ctx, tree)
	case *syntax.DescribeFunction:
		return st.describeFunction(ctx, tree)
	case *syntax.ShowFunctions:
		return st.showFunctions(ctx, tree)
	case *syntax.ListResources:
		return st.listResources(tree), nil
	case *syntax.Show:
		return st.show(ctx, tree)
	case *syntax.Set:
		if !tree.HasValue {
			return st.showSettings(tree), nil
		}
	}
	return nil, st.tendingCache(ctx, st.command)
}

func (st *Statement) command(ctx context.Context) error {
	switch tree := st.Tree().(type) {
	case *syntax.DeclareVariables:
		return st.declareVariables(ctx, tree)
	case *syntax.SetVariables:
		return st.setVariables(ctx, tree)
	case *syntax.DropVariable:
		return st.dropVariable(tree)
	case *syntax.Set:
		if err := st.refuseSettingOfVariable(tree); err != nil {
			return err
		}
		if err := checkChangeable(tree.Key, tree.Pos()); err != nil {
			return err
		}
		st.rememberGaps(tree)
		return diag.Place(tree.Pos(), st.session.set(Setting{tree.Key, tree.Value}))
	case *syntax.Reset:
		if err := checkChangeable(tree.Key, tree.Pos()); err != nil {
			return err
		}
		return st.session.reset(tree.Key)
	case *syntax.CreateDatabase:
		return st.createDatabase(ctx, tree)
	case *syntax.AlterDatabase:
		return st.alterDatabase(ctx, tree)
	case *syntax.DropDatabase:
		return st.dropDatabase(ctx, tree)
	case *syntax.CreateView:
		return st.createView(ctx, tree)
	case *syntax.AlterView:
		return st.alterView(ctx, tree)
	case *syntax.Analyze:
		return st.analyze(ctx, tree)
	case *syntax.Cache:
		return st.cacheTable(ctx, tree)
	case *syntax.Uncache:
		return st.uncache(ctx, tree)
	case *syntax.Refresh:
		return st.refresh(ctx, tree)
	case *syntax.CreateFileView:
		return st.createFileView(ctx, tree)
	case *syntax.CreateFunction:
		return st.createFunction(ctx, tree)
	case *syntax.DropFunction:
		return st.dropFunction(ctx, tree)
	case *syntax.RefreshFunction:
		return st.refreshFunction(ctx, tree)
	case *syntax.AddResources:
		st.session.addResources(tree)
		return nil
	case *syntax.CreateTable:
		return st.createTable(ctx, tree)
	case syntax.Edit:
		return st.edit(ctx, tree)
	case *syntax.AlterTable:
		if logged, err := st.truncateIfLogged(ctx, tree); logged || err != nil {
			return err
		}
		return st.alterTable(ctx, tree)
	case *syntax.RenameTable:
		return st.renameTable(ctx, tree)
	case *syntax.SetProperties:
		return st.setProperties(ctx, tree)
	case *syntax.Insert, *syntax.MultiInsert:
		return st.insert(ctx, tree)
	case *syntax.InsertDirectory:
		return st.insertDirectory(ctx, tree)
	case *syntax.Drop:
		return st.drop(ctx, tree)
	case *syntax.Use:
		return st.use(ctx, tree)
	}
	return diag.At(st.Tree().Pos(), "this statement is not supported")
}
