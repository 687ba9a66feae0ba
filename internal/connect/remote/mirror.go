package remote

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// mirror repeats in the session what the statement did to the cluster's session. Tenon may not support all that
// the cluster does, which matters only if a prediction needs it.
func (st statement) mirror(ctx context.Context) (hasNoRows bool, err error) {
	switch tree := st.Tree().(type) {
	case *syntax.Compound:
		return false, errors.Join(st.adoptDatabase(ctx), st.mirrorVariables(ctx, st.variablesMentioned(ctx)))
	case nil, *syntax.Use: // one that Tenon cannot read may hold a USE
		return false, st.adoptDatabase(ctx)
	case *syntax.Set:
		if !tree.HasValue {
			return false, nil
		}
		st.backend.client.CancelLoan(tree.Key)
		return true, st.runHere(ctx)
	case *syntax.DeclareVariables:
		return true, st.mirrorVariables(ctx, tree.Names)
	case *syntax.SetVariables:
		return true, st.mirrorVariables(ctx, tree.Names)
	case *syntax.DropVariable:
		st.AdoptVariable(tree.Name, nil)
		return true, nil
	case *syntax.Reset:
		return true, errors.Join(st.runHere(ctx), st.exchangeSettings(ctx))
	case *syntax.CreateView:
		if tree.Temporary {
			return false, st.mirrorView(ctx, tree)
		}
	case *syntax.CreateFileView:
		if name, err := st.TemporaryName(tree.Name, tree.Global); err == nil {
			st.forget(name)
		}
	case *syntax.Drop:
		st.forget(tree.Name.Parts)
	case *syntax.AlterView:
		st.mirrorAlteration(ctx, tree.Name)
	case *syntax.RenameTable:
		st.mirrorAlteration(ctx, tree.Name)
	case *syntax.CreateFunction:
		if tree.Temporary && st.runHere(ctx) != nil {
			st.forgetFunction(ctx, tree.Name)
		}
	case *syntax.DropFunction:
		if tree.Temporary {
			st.forgetFunction(ctx, tree.Name)
		}
	}
	return false, ctx.Err()
}

func (st statement) mirrorView(ctx context.Context, tree *syntax.CreateView) error {
	paths, err := st.pathUses(ctx)
	if err != nil {
		return err
	}
	name, err := st.TemporaryName(tree.Name, tree.Global)
	if err != nil {
		return err
	}
	t, err := bind.NewView(st.Env(ctx), name, tree)
	if err != nil {
		t = &catalog.Table{Name: name, Kind: catalog.KindView, Temporary: true, Fault: err}
	}
	st.backend.noteView(name, st.tablesNamed(paths))
	st.backend.session.Catalog().Put(t)
	return nil
}

// mirrorAlteration repeats a change to a temporary view, or failing that forgets the view.
func (st statement) mirrorAlteration(ctx context.Context, name *syntax.Name) {
	if t := st.backend.session.Catalog().Find(name.Parts, st.Viewpoint()); t != nil && (t.Kind != catalog.KindView || st.runHere(ctx) != nil) {
		st.forget(name.Parts)
	}
}

// forget drops the session's copy of a temporary view. If the cluster still has one, predictions go by its columns and size.
func (st statement) forget(name catalog.Identifier) {
	if t := st.backend.session.Catalog().Find(name, st.Viewpoint()); t != nil {
		st.backend.session.Catalog().Remove(t)
	}
}

func (st statement) forgetFunction(ctx context.Context, name *syntax.Name) {
	if drop, err := st.WithText("DROP TEMPORARY FUNCTION IF EXISTS " + syntax.QuoteName(name.Last())); err == nil {
		_, _ = drop.RunLocally(ctx) // it fails only for the name of a built-in function
	}
}
