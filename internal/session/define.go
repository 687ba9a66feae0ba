package session

import (
	"context"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// creation is the part that all CREATE statements share.
type creation struct {
	name                            *syntax.Name
	temporary, replace, ifNotExists bool
}

// create completes a description that has only its name, by build, and adds it. Build is not called if the name is taken.
func (st *Statement) create(c creation, build func(catalog.Table) (*catalog.Table, error)) error {
	name, err := bind.TableName(c.name)
	if err != nil {
		return err
	}
	if tables := &st.session.tables; c.replace || !tables.Holds(name, c.temporary) {
		t, err := build(catalog.Table{Name: name, Temporary: c.temporary})
		if err != nil {
			return err
		}
		if !c.temporary {
			st.session.noteScratch()
		}
		if c.replace {
			tables.Put(t)
			return nil
		} else if tables.Add(t) {
			return nil
		}
		t.Drop()
	}
	if c.ifNotExists {
		return nil
	}
	taken := diag.TableOrViewAlreadyExists.With(diag.Parts(name))
	if c.temporary {
		taken = diag.TempTableOrViewAlreadyExists.With(diag.Parts(name))
	}
	return taken.At(c.name.Pos(), "%s exists already; drop it, or add OR REPLACE", name)
}

func (st *Statement) createView(ctx context.Context, tree *syntax.CreateView) error {
	return st.create(creation{tree.Name, tree.Temporary, tree.Replace, tree.IfNotExists}, func(t catalog.Table) (_ *catalog.Table, err error) {
		t.Kind = catalog.KindView
		t.View, err = bind.NewView(st.env(ctx), tree)
		return &t, err
	})
}

func (st *Statement) createFileView(ctx context.Context, tree *syntax.CreateFileView) error {
	return st.create(creation{name: tree.Name, temporary: true, replace: tree.Replace}, func(t catalog.Table) (*catalog.Table, error) {
		t.Columns, t.Storage = tree.Schema, storageOf(tree.Storage)
		if t.Columns != nil && t.Location == "" {
			// Spark finds no files, and so no rows.
			t.Columns = types.Plain(t.Columns)
			return st.session.withNoRows(t), checkProvider(tree.Pos(), tree.Format)
		}
		return st.openFiles(ctx, tree.Pos(), t)
	})
}

// openFiles is withFiles, but opens them now so that a fault shows at its statement.
func (st *Statement) openFiles(ctx context.Context, pos diag.Pos, described catalog.Table) (*catalog.Table, error) {
	if described.Location == "" {
		return nil, diag.At(pos, "say where the files are, with OPTIONS (path '...')")
	}
	t := st.session.withFiles(described)
	_, err := t.Source.Open(ctx, st.Settings())
	return t, placed(pos, err)
}

func storageOf(clauses syntax.Storage) catalog.Storage {
	where := catalog.Storage{Format: clauses.Format, Location: clauses.Location, Options: map[string]string{}}
	for _, option := range clauses.Options {
		if !strings.EqualFold(option.Key, "path") {
			where.Options[option.Key] = option.Value
		} else if clauses.Location == "" {
			where.Location = option.Value
		}
	}
	return where
}

func (st *Statement) createTable(ctx context.Context, tree *syntax.CreateTable) error {
	return st.create(creation{name: tree.Name, replace: tree.Replace, ifNotExists: tree.IfNotExists}, func(t catalog.Table) (*catalog.Table, error) {
		return st.buildTable(ctx, tree, t)
	})
}

func (st *Statement) buildTable(ctx context.Context, tree *syntax.CreateTable, t catalog.Table) (*catalog.Table, error) {
	t.Columns, t.Storage = tree.Schema, storageOf(tree.Storage)
	switch located := t.Location != ""; {
	case located && tree.Query != nil:
		return nil, diag.At(tree.Pos(), "CREATE TABLE AS with a location is not supported: use INSERT OVERWRITE DIRECTORY")
	case located:
		return st.openFiles(ctx, tree.Pos(), t)
	}
	t.PartitionColumns = len(tree.PartitionedBy)
	if err := checkProvider(tree.Pos(), tree.Format); err != nil {
		return nil, err
	}
	if _, err := overwriteMode(&t, st.Settings()); err != nil {
		return nil, placed(tree.Pos(), err)
	}
	if tree.Query == nil {
		order, err := st.columnOrder(tree, tree.Schema)
		t.Columns = pick(tree.Schema, order)
		return st.session.withNoRows(t), err
	}
	query, err := st.bind(ctx, tree)
	if err != nil {
		return nil, err
	}
	order, err := st.columnOrder(tree, st.columnsFor(query))
	if err != nil {
		return nil, err
	}
	query = reorder(query, order)
	t.Columns = st.declaredColumnsFor(query)
	if query, err = bind.Stored(st.env(ctx), tree, query, &t); err != nil {
		return nil, err
	}
	return st.withRows(ctx, t, query)
}

// columnsFor returns the columns of a table that holds a query's rows. As in Spark, they are all nullable.
func (st *Statement) columnsFor(query *logical.Query) []types.Field {
	return types.Nullable(derive.Fields(query, st.Settings()))
}

// declaredColumnsFor is columnsFor with the lengths that columns bring from their tables.
func (st *Statement) declaredColumnsFor(query *logical.Query) []types.Field {
	fields := st.columnsFor(query)
	for i, column := range query.Root.Output() {
		if column.Declared != nil {
			fields[i].Type = *column.Declared
		}
	}
	return fields
}

// columnOrder checks a new table's columns, and lists them with those of PARTITIONED BY last, as Spark stores them.
func (st *Statement) columnOrder(tree *syntax.CreateTable, fields []types.Field) (order []int, err error) {
	if len(fields) == 0 {
		return nil, diag.UnableToInferSchema.With("").At(tree.Pos(), "a table needs columns, a query or a location")
	}
	fold := strings.ToLower
	if st.settings.CaseSensitive {
		fold = strings.Clone
	}
	unplaced := map[string]int{}
	for i, field := range fields {
		if _, repeated := unplaced[fold(field.Name)]; repeated {
			return nil, diag.ColumnAlreadyExists.With(field.Name).At(tree.Pos(), "the table would have two columns named %s", field.Name)
		}
		unplaced[fold(field.Name)] = i
	}
	var partitions []int
	for _, column := range tree.PartitionedBy {
		i, ok := unplaced[fold(column.Name)]
		if !ok {
			c := diag.ColumnNotDefinedInTable.With("partition", column.Name, diag.Parts(tree.Name.Parts), types.Names(fields))
			return nil, c.At(column.Pos(), "%s is not a column of the table, or is listed twice", column.Name)
		}
		partitions = append(partitions, i)
		delete(unplaced, fold(column.Name))
	}
	for i, field := range fields {
		if _, ok := unplaced[fold(field.Name)]; ok {
			order = append(order, i)
		}
	}
	return append(order, partitions...), nil
}

func pick[T any](items []T, order []int) []T {
	picked := make([]T, len(order))
	for i, at := range order {
		picked[i] = items[at]
	}
	return picked
}

func (s *Session) noteScratch() {
	s.scratchNotice.Do(func() {
		s.options.Note("tables and views last only until the process ends; to keep rows, use -o or INSERT OVERWRITE DIRECTORY")
	})
}

func (st *Statement) drop(tree *syntax.Drop) error {
	name, err := bind.TableName(tree.Name)
	if err != nil {
		return err
	}
	switch t := st.session.tables.Find(name); {
	case t == nil && tree.IfExists:
	case t == nil:
		return st.unknownTable(tree.Name)
	case t.IsLastingTable() && tree.View:
		return diag.WrongCommandForObjectType.With("DROP VIEW", "VIEW", name, "MANAGED", "DROP TABLE").At(tree.Name.Pos(), "%s is a table: use DROP TABLE", name)
	case t.Kind == catalog.KindView && !t.Temporary && !tree.View:
		return diag.WrongCommandForObjectType.With("DROP TABLE", "EXTERNAL or MANAGED", name, "VIEW", "DROP VIEW").At(tree.Name.Pos(), "%s is a view: use DROP VIEW", name)
	default:
		st.session.tables.Remove(t)
	}
	return nil
}

func (st *Statement) unknownTable(name *syntax.Name) error {
	return diag.TableOrViewNotFound.With(diag.Parts(name.Parts)).At(name.Pos(), "there is no table or view %s%s", name, diag.Suggest(name.Last(), st.session.Tables()))
}
