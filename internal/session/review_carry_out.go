package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// carryOut runs a statement for those that follow. Where it names a database or a table that is not there,
// or makes one that Tenon cannot keep, one in the overlay stands in.
func (r *Review) carryOut(ctx context.Context, st *Statement) error {
	if r.lost.recall(st); !st.session.forked {
		return r.rehearsal.CarryOut(ctx, st)
	}
	switch tree := st.Tree().(type) {
	case *syntax.Use:
		if !tree.Catalog {
			st.provideDatabase(ctx, st.Viewpoint().WithoutCatalog(tree.Name.Parts...))
		}
	case *syntax.CreateFunction:
		st.provideDatabaseOf(ctx, tree.Name)
	case *syntax.CreateView:
		return r.createView(ctx, st, tree)
	case *syntax.CreateTable:
		return r.createTable(ctx, st, tree)
	case *syntax.Drop:
		return r.following(ctx, st, tree.Name, nil)
	case *syntax.RenameTable:
		return r.following(ctx, st, tree.Name, tree.To)
	case syntax.Edit:
		if bind.LacksTable(st.Env(ctx), tree.Head().Table) {
			return nil
		}
	}
	for _, branch := range syntax.InsertsIn(st.Tree()) {
		if insert, ok := branch.(*syntax.Insert); ok && r.lost[keyOf(insert.Table.Parts, st.Viewpoint())] == nil && bind.LacksTable(st.Env(ctx), insert.Table) {
			if err := r.provideTarget(ctx, st, insert); err != nil {
				return err
			}
		}
	}
	return r.rehearsal.CarryOut(ctx, st)
}

// following carries out a statement that gives a table another name, or with nil drops it.
func (r *Review) following(ctx context.Context, st *Statement, from, to *syntax.Name) error {
	before, _ := st.findTable(ctx, from)
	if err := r.rehearsal.CarryOut(ctx, st); err != nil || before == nil || !before.IsLastingTable() {
		return err
	}
	var after *catalog.Table
	if to != nil {
		if after, _ = st.findTable(ctx, to); after == nil {
			after, _ = st.findTable(ctx, &syntax.Name{Parts: []string{before.Name[0], to.Last()}})
		}
	}
	r.staging.move(before, after)
	return nil
}

// createView keeps for the session a view that the warehouse cannot take.
func (r *Review) createView(ctx context.Context, st *Statement, tree *syntax.CreateView) error {
	st.provideDatabaseOf(ctx, tree.Name)
	err := r.rehearsal.CarryOut(ctx, st)
	if !diag.Is(err, diag.RequiresSinglePartNamespace) || tree.Temporary {
		return err
	}
	temporary := *tree
	temporary.Temporary = true
	view, err := st.newView(ctx, st.Viewpoint().Fold(tree.Name.Parts...), &temporary)
	if err == nil {
		st.session.tables.Put(view)
	}
	return err
}

func (r *Review) createTable(ctx context.Context, st *Statement, tree *syntax.CreateTable) error {
	st.provideDatabaseOf(ctx, tree.Name)
	described, unfit := bind.PlainTable(st.Env(ctx), tree)
	old, _ := st.findTable(ctx, tree.Name)
	var err error
	if unfit != nil || old != nil && tree.IfNotExists || !slices.ContainsFunc(described.Columns, func(f types.Field) bool { return f.Type.HasUnknown() }) {
		if err = r.rehearsal.CarryOut(ctx, st); err == nil {
			made, _ := st.findTable(ctx, tree.Name)
			r.inheritUntyped(ctx, st, tree, made)
			r.noteElsewhere(tree, made, errors.New("there are no files"))
			return nil
		}
	}
	if unfit != nil || described.Columns == nil || tree.Query == nil && old != nil && (old.Given || !tree.Replace) || ctx.Err() != nil {
		return err
	}
	inOtherCatalog := st.Viewpoint().Qualify(tree.Name.Parts) == nil
	made, failed := st.standIn(ctx, tree.Name, described, slices.Contains(editableFormats, tree.Format) || tree.Format == "" && inOtherCatalog)
	if failed != nil || tree.Query == nil {
		r.noteElsewhere(tree, made, err)
		return failed
	}
	filling := *st
	filling.Parsed = new(*st.Parsed)
	filling.Parsed.Statement = &syntax.Insert{Place: tree.Place, Table: tree.Name, ByName: true, Query: tree.Query}
	return r.rehearsal.CarryOut(ctx, &filling)
}

func (r *Review) inheritUntyped(ctx context.Context, st *Statement, tree *syntax.CreateTable, made *catalog.Table) {
	if tree.Like != nil && made != nil && made.IsLastingTable() {
		model, _ := st.findTable(ctx, tree.Like)
		r.staging.of(made).untyped = r.staging.find(model).untyped
	}
}

// noteElsewhere remembers that a table which is declared over rows somewhere else may have none here.
func (r *Review) noteElsewhere(tree *syntax.CreateTable, made *catalog.Table, why error) {
	if where := bind.Storage(tree.Storage).Location; made != nil && !made.Given && tree.Query == nil && (where != "" || tree.Format == "jdbc") {
		cause, _ := causeOf(why)
		r.staging.of(made).absent = fmt.Sprintf("the rows of %s are in %s, where they cannot be read: %s", tree.Name, cmp.Or(where, "a database"), cause)
	}
}
