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
	"github.com/tenon-sql/tenon/internal/table/warehouse"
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
			described, err := bind.TableFor(st.Env(ctx), insert)
			if err == nil {
				_, err = st.standIn(ctx, insert.Table, described)
			}
			if err != nil {
				return err
			}
		}
	}
	return r.rehearsal.CarryOut(ctx, st)
}

// provideDatabase leaves a fault for the statement to report.
func (st *Statement) provideDatabase(ctx context.Context, name catalog.Identifier) {
	if len(name) == 1 && warehouse.IsValidName(name[0]) {
		_ = st.createDatabase(ctx, &syntax.CreateDatabase{Name: &syntax.Name{Parts: name}, IfNotExists: true})
	}
}

func (st *Statement) provideDatabaseOf(ctx context.Context, name *syntax.Name) {
	if id := st.Viewpoint().Qualify(name.Parts); id != nil && warehouse.IsValidName(id[1]) {
		st.provideDatabase(ctx, id[:1])
	}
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
			r.noteElsewhere(tree, made, errors.New("there are no files"))
			return nil
		}
	}
	if unfit != nil || described.Columns == nil || tree.Query == nil && old != nil && (old.Given || !tree.Replace) || ctx.Err() != nil {
		return err
	}
	made, failed := st.standIn(ctx, tree.Name, described)
	if failed != nil || tree.Query == nil {
		r.noteElsewhere(tree, made, err)
		return failed
	}
	filling := *st
	filling.Parsed = new(*st.Parsed)
	filling.Parsed.Statement = &syntax.Insert{Place: tree.Place, Table: tree.Name, ByName: true, Query: tree.Query}
	return r.rehearsal.CarryOut(ctx, &filling)
}

// noteElsewhere remembers that a table which is declared over rows somewhere else may have none here.
func (r *Review) noteElsewhere(tree *syntax.CreateTable, made *catalog.Table, why error) {
	if where := bind.Storage(tree.Storage).Location; made != nil && !made.Given && tree.Query == nil && (where != "" || tree.Format == "jdbc") {
		cause, _ := causeOf(why)
		r.staging.of(made).absent = fmt.Sprintf("the rows of %s are in %s, where they cannot be read: %s", tree.Name, cmp.Or(where, "a database"), cause)
	}
}

// standIn gives a name an empty table in the overlay, in the place of any other.
func (st *Statement) standIn(ctx context.Context, name *syntax.Name, t catalog.Table) (*catalog.Table, error) {
	s := st.session
	if t.Name = st.Viewpoint().Qualify(name.Parts); t.Name == nil || !warehouse.IsValidName(t.Name[0]) || !warehouse.IsValidName(t.Name[1]) {
		t.Name = catalog.Identifier{catalog.DefaultDatabase, fmt.Sprint("stand_in_", len(st.review.staging))}
		s.adopted[catalog.Identifier(name.Parts).Key()] = t.Name
	}
	var known stagedRows
	t.Columns, t.Storage, t.Created = slices.Clone(t.Columns), catalog.Storage{Format: "parquet"}, st.settings.Now
	for i, column := range t.Columns {
		if column.Type.HasUnknown() || column.Type.Kind == types.KindNull {
			known.untyped, t.Columns[i].Type = append(known.untyped, column.Name), types.String
		}
	}
	st.provideDatabase(ctx, t.Name[:1])
	err := st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		t.Location = (&catalog.Database{Location: c.FolderForDatabase(t.Name[0])}).FolderFor(t.Name[1])
		c.Files.Delete(t.Location)
		c.Files.MakeFolder(t.Location)
		c.PutTable(t)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if given := s.tables.Find(name.Parts, st.Viewpoint()); given != nil && given.Given {
		s.tables.Remove(given)
	}
	*st.review.staging.of(&t) = known
	return &t, nil
}
