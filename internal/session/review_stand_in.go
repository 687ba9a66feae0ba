package session

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func (r *Review) provideTarget(ctx context.Context, st *Statement, insert *syntax.Insert) error {
	described, err := bind.TableFor(st.Env(ctx), insert)
	if err != nil {
		return err
	}
	r.inferred[strings.ToLower(insert.Table.Last())] = st.spotOf(0).Place
	made, err := st.standIn(ctx, insert.Table, described, st.Viewpoint().Qualify(insert.Table.Parts) == nil && st.Tree() == insert)
	if err == nil {
		r.staging.of(made).partial = !insert.Overwrite || insert.Partition != nil
	}
	return err
}

// simplifyStorage parses a write anew without the clauses on its format and layout, if those are what Tenon cannot read.
func (st *Statement) simplifyStorage() {
	const mostBranches = 64
	for range mostBranches {
		if st.SyntaxError == nil || st.argumentError != nil {
			return
		}
		cause, pos := causeOf(st.SyntaxError)
		clauses, plain, found := syntax.StorageClausesAt(st.Source, int(pos)-1)
		if !found || st.Script[clauses.Start:clauses.End] == plain {
			return
		}
		st.session.options.Note(fmt.Sprintf("%s: how the rows are stored is passed over: %s", st.spotOf(pos).Place, cause))
		st.rewrite([]edit{{clauses, plain}})
		st.SyntaxError = exec.Guard(st.resolve)
	}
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

// editableFormats are those that a MERGE may follow.
var editableFormats = []string{catalog.Delta, catalog.Iceberg, "hudi"}

// standIn gives a name an empty table in the overlay, in the place of any other. An editable one is Delta's, if it can be.
func (st *Statement) standIn(ctx context.Context, name *syntax.Name, t catalog.Table, editable bool) (*catalog.Table, error) {
	s := st.session
	if t.Name = st.Viewpoint().Qualify(name.Parts); t.Name == nil || !warehouse.IsValidName(t.Name[0]) || !warehouse.IsValidName(t.Name[1]) {
		t.Name = catalog.Identifier{catalog.DefaultDatabase, fmt.Sprintf("stand_in_%x", sha256.Sum256([]byte(catalog.Identifier(name.Parts).Key())))[:25]}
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
	if editable && t.Buckets == nil {
		tree := &syntax.CreateTable{Name: &syntax.Name{Parts: t.Name}, Replace: true, Schema: t.Columns, Storage: syntax.Storage{Format: catalog.Delta}}
		for _, field := range t.PartitionFields() {
			tree.PartitionedBy = append(tree.PartitionedBy, syntax.Ident{Name: field.Name})
		}
		_ = st.createTable(ctx, tree) // the plain one stays if Delta refuses a column
		if made, _ := st.findTable(ctx, tree.Name); made != nil {
			t = *made
		}
	}
	*st.review.staging.of(&t) = known
	return &t, nil
}
