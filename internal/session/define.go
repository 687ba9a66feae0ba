package session

import (
	"context"
	"errors"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// creation is the part that all CREATE statements share.
type creation struct {
	name                            *syntax.Name
	temporary, replace, ifNotExists bool
}

// create gives the name to what build returns. Build is not called if the name is taken.
func (st *Statement) create(c creation, build func() (*relation, error)) error {
	name, err := bind.TableName(c.name)
	if err != nil {
		return err
	}
	taken := diag.At(c.name.Pos(), "[TABLE_OR_VIEW_ALREADY_EXISTS] %s exists already; drop it, or add OR REPLACE", name)
	checkFree := func(rs relations) error {
		if rs[keyOf(name, c.temporary)] != nil && !c.replace {
			return taken
		}
		return nil
	}
	if err = st.session.change(checkFree); err == nil {
		var r *relation
		if r, err = build(); err != nil {
			return err
		}
		r.name, r.temporary = name, c.temporary
		err = st.session.change(func(rs relations) error {
			if err := checkFree(rs); err != nil {
				r.free()
				return err
			}
			rs.put(r)
			return nil
		})
	}
	if c.ifNotExists && errors.Is(err, taken) {
		return nil
	}
	return err
}

func (st *Statement) createView(ctx context.Context, tree *syntax.CreateView) error {
	return st.create(creation{tree.Name, tree.Temporary, tree.Replace, tree.IfNotExists}, func() (*relation, error) {
		view, err := bind.NewView(st.env(ctx), tree)
		if !tree.Temporary && err == nil {
			st.session.noteScratch()
		}
		return &relation{view: view}, err
	})
}

func (st *Statement) createFileView(ctx context.Context, tree *syntax.CreateFileView) error {
	return st.create(creation{name: tree.Name, temporary: true, replace: tree.Replace}, func() (*relation, error) {
		if tree.Schema != nil && filesOf(tree.Storage).Path == "" {
			// Spark finds no files, and so no rows.
			return &relation{table: scratch.Empty(types.Plain(tree.Schema))}, checkProvider(tree.Pos(), tree.Format)
		}
		return st.openStorage(ctx, tree.Pos(), tree.Storage, tree.Schema)
	})
}

// openStorage returns the files that a statement names, opened now so that a fault shows at its statement.
func (st *Statement) openStorage(ctx context.Context, pos diag.Pos, storage syntax.Storage, schema []types.Field) (*relation, error) {
	where := filesOf(storage)
	if where.Path == "" {
		return nil, diag.At(pos, "say where the files are, with OPTIONS (path '...')")
	}
	where.Schema = schema
	files := st.session.newFiles(where)
	_, err := files.open(ctx, &st.settings.Settings)
	return &relation{files: files, declared: schema}, placed(pos, err)
}

func filesOf(storage syntax.Storage) Files {
	where := Files{Path: storage.Location, Format: storage.Format, Options: map[string]string{}}
	for _, option := range storage.Options {
		if !strings.EqualFold(option.Key, "path") {
			where.Options[option.Key] = option.Value
		} else if storage.Location == "" {
			where.Path = option.Value
		}
	}
	return where
}

func (st *Statement) createTable(ctx context.Context, tree *syntax.CreateTable) error {
	return st.create(creation{name: tree.Name, replace: tree.Replace, ifNotExists: tree.IfNotExists}, func() (*relation, error) {
		r, err := st.buildTable(ctx, tree)
		if err == nil {
			r.created = true
			st.session.noteScratch()
		}
		return r, err
	})
}

func (st *Statement) buildTable(ctx context.Context, tree *syntax.CreateTable) (*relation, error) {
	switch located := filesOf(tree.Storage).Path != ""; {
	case located && tree.Query != nil:
		return nil, diag.At(tree.Pos(), "CREATE TABLE AS with a location is not supported: use INSERT OVERWRITE DIRECTORY")
	case located:
		return st.openStorage(ctx, tree.Pos(), tree.Storage, tree.Schema)
	}
	r := &relation{declared: tree.Schema, partitionColumns: len(tree.PartitionedBy)}
	if err := checkProvider(tree.Pos(), tree.Format); err != nil {
		return nil, err
	}
	for _, option := range tree.Options {
		if strings.EqualFold(option.Key, "partitionOverwriteMode") {
			own := conf.Default()
			if _, err := own.Set("spark.sql.sources.partitionOverwriteMode", option.Value); err != nil {
				return nil, placed(option.Pos(), err)
			}
			r.dynamicOverwrite = &own.DynamicOverwrite
		}
	}
	if tree.Query == nil {
		order, err := st.columnOrder(tree, tree.Schema)
		r.declared = pick(tree.Schema, order)
		r.table = scratch.Empty(types.Plain(r.declared))
		return r, err
	}
	query, err := st.bind(ctx, tree)
	if err != nil {
		return nil, err
	}
	order, err := st.columnOrder(tree, fieldsOf(query))
	if err != nil {
		return nil, err
	}
	query = reorder(query, order)
	r.declared = declaredFieldsOf(query)
	if query, err = bind.Stored(st.env(ctx), tree, query, r.target()); err != nil {
		return nil, err
	}
	r.table, err = st.fill(ctx, query)
	return r, err
}

// declaredFieldsOf is fieldsOf with the lengths that columns bring from their tables.
func declaredFieldsOf(query *logical.Query) []types.Field {
	fields := fieldsOf(query)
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
		return nil, diag.At(tree.Pos(), "[UNABLE_TO_INFER_SCHEMA] a table needs columns, a query or a location")
	}
	fold := strings.ToLower
	if st.settings.CaseSensitive {
		fold = strings.Clone
	}
	unplaced := map[string]int{}
	for i, field := range fields {
		if _, repeated := unplaced[fold(field.Name)]; repeated {
			return nil, diag.At(tree.Pos(), "[COLUMN_ALREADY_EXISTS] the table would have two columns named %s", field.Name)
		}
		unplaced[fold(field.Name)] = i
	}
	var partitions []int
	for _, column := range tree.PartitionedBy {
		i, ok := unplaced[fold(column.Name)]
		if !ok {
			return nil, diag.At(column.Pos(), "[COLUMN_NOT_DEFINED_IN_TABLE] %s is not a column of the table, or is listed twice", column.Name)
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
	missing := st.unknownTable(tree.Name)
	return st.session.change(func(rs relations) error {
		switch r := rs.find(name); {
		case r == nil && tree.IfExists:
		case r == nil:
			return missing
		case !r.temporary && r.created && tree.View:
			return diag.At(tree.Name.Pos(), "[WRONG_COMMAND_FOR_OBJECT_TYPE] %s is a table: use DROP TABLE", name)
		case !r.temporary && !r.created && !tree.View:
			return diag.At(tree.Name.Pos(), "[WRONG_COMMAND_FOR_OBJECT_TYPE] %s is a view: use DROP VIEW", name)
		default:
			rs.remove(r)
		}
		return nil
	})
}

func (st *Statement) unknownTable(name *syntax.Name) error {
	return diag.At(name.Pos(), "[TABLE_OR_VIEW_NOT_FOUND] there is no table or view %s%s", name, diag.Suggest(name.Last(), st.session.Tables()))
}
