package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func (st *Statement) analyze(ctx context.Context, tree *syntax.Analyze) error {
	if tree.Table == nil {
		return st.analyzeTables(ctx, tree)
	}
	t, err := st.tableOrLoggedPath(ctx, tree.Table)
	forColumns := tree.AllColumns || tree.Columns != nil
	switch {
	case err != nil:
		return err
	case t.Given: // nothing is stored about it
		return nil
	case t.IsLastingTable() && t.KeepsLog():
		return diag.Place(tree.Table.Pos(), cannotAnalyzeLog(t))
	case t.Temporary && !forColumns:
		return diag.ExpectPermanentView.With("ANALYZE TABLE", fullName(t)).At(tree.Table.Pos(), "%s is a temporary view, which has no statistics", tree.Table)
	case !t.IsLastingTable() && st.session.cache.find(t) != nil:
		return nil
	case t.Temporary:
		return diag.AnalyzeUncachedView.With(fullName(t)).At(tree.Table.Pos(), "%s is a temporary view, which must be cached before it is analysed", tree.Table)
	case t.Kind == catalog.KindView:
		return diag.AnalyzeView.With().At(tree.Table.Pos(), "%s is a view, which has no statistics", tree.Table)
	}
	analyzed := *t
	switch {
	case forColumns:
		if tree.Partition != nil {
			st.warnAt(tree.Partition.Pos(), "as in Spark, FOR COLUMNS analyses the whole table, whatever PARTITION says")
		}
		err = st.analyzeColumns(ctx, &analyzed, tree)
	case tree.Partition != nil:
		err = st.analyzeClause(ctx, &analyzed, tree)
	default:
		err = st.analyzeTable(ctx, &analyzed, tree.NoScan)
	}
	if err == nil {
		err = st.putAnalyzed(ctx, analyzed)
	}
	return diag.Place(tree.Pos(), err)
}

func cannotAnalyzeLog(t *catalog.Table) error {
	return diag.NotSupportedForV2Table.With("ANALYZE TABLE").Errorf("ANALYZE TABLE is not supported for a table USING %s, here or in Spark: its size comes from its log", t.Format)
}

// analyzeTables passes over a table that cannot be read, as Spark does.
func (st *Statement) analyzeTables(ctx context.Context, tree *syntax.Analyze) error {
	tables, err := st.tablesIn(ctx, tree.Database, tree, "*")
	if err != nil {
		return err
	}
	var all []catalog.Table
	for _, t := range slices.DeleteFunc(tables, func(t *catalog.Table) bool { return !t.IsLastingTable() }) {
		analyzed := *t
		if t.KeepsLog() {
			st.warnAt(tree.Pos(), fmt.Sprintf("%s is not analysed: %v", t.Name, diag.Unclassified(cannotAnalyzeLog(t))))
			continue
		}
		if err := st.analyzeTable(ctx, &analyzed, tree.NoScan); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			st.warnAt(tree.Pos(), fmt.Sprintf("%s is not analysed: %v", t.Name, err))
			continue
		}
		all = append(all, analyzed)
	}
	return diag.Place(tree.Pos(), st.putAnalyzed(ctx, all...))
}

func (st *Statement) putAnalyzed(ctx context.Context, tables ...catalog.Table) error {
	err := st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		for _, t := range tables {
			now, err := c.Current(&t)
			if err == nil {
				err = warehouse.CheckUnchanged(&t, now)
			}
			if err != nil {
				return err
			}
			c.PutTable(t)
		}
		return nil
	})
	if err == nil {
		for _, t := range tables {
			st.session.cache.outlast(&t)
		}
	}
	return err
}

func (st *Statement) analyzeTable(ctx context.Context, t *catalog.Table, noScan bool) error {
	bytes, err := st.tableBytes(ctx, t)
	if err != nil {
		return err
	}
	var rows *int64
	if !noScan {
		counted, err := st.selectFrom(ctx, t, "count(*)", "")
		if err != nil {
			return err
		}
		rows = &counted[0][0].Int
	}
	if t.Analysis = t.Analysis.Updated(bytes, rows); st.settings.AnalyzePartitions && t.PartitionColumns > 0 {
		return st.analyzePartitions(ctx, t, nil, noScan)
	}
	return nil
}

func (st *Statement) analyzeClause(ctx context.Context, t *catalog.Table, tree *syntax.Analyze) error {
	spec, err := bind.PartitionSpec(st.Env(ctx), t, tree.Partition)
	if err != nil {
		return err
	}
	open := slices.Index(spec, "")
	if open >= 0 && strings.Join(spec[open:], "") != "" {
		return diag.At(tree.Partition.Pos(), "give %s a value too: those with values must be the first of the partition columns", t.PartitionFields()[open].Name)
	} else if open != 0 && len(t.Matching(spec)) == 0 {
		return diag.Place(tree.Partition.Pos(), noPartition(t, spec))
	}
	return st.analyzePartitions(ctx, t, spec, tree.NoScan)
}

func (st *Statement) analyzePartitions(ctx context.Context, t *catalog.Table, spec catalog.PartitionSpec, noScan bool) (err error) {
	var counted catalog.Table
	if !noScan {
		if counted.Partitions, err = st.countPartitions(ctx, t, spec); err != nil {
			return err
		}
	}
	t.Partitions = slices.Clone(t.Partitions)
	for i, p := range t.Partitions {
		if !spec.Matches(p) {
			continue
		}
		bytes, err := st.folderBytes(ctx, t.FolderOf(p))
		if err != nil {
			return err
		}
		var rows *int64
		if at, found := counted.FindPartition(p.Values); found {
			rows = counted.Partitions[at].Analysis.Rows
		}
		t.Partitions[i].Analysis = p.Analysis.Updated(bytes, rows)
	}
	return nil
}

// countPartitions lists, in order, the partitions that match and have rows, with the number of those as their Analysis.
func (st *Statement) countPartitions(ctx context.Context, t *catalog.Table, spec catalog.PartitionSpec) ([]catalog.Partition, error) {
	var columns, values []string
	conditions := []string{"true"}
	for i, field := range t.PartitionFields() {
		columns = append(columns, syntax.QuoteName(field.Name))
		values = append(values, fmt.Sprintf("coalesce(CAST(%s AS STRING), '%s')", columns[i], catalog.NullPartition))
		if spec != nil && spec[i] != "" {
			conditions = append(conditions, values[i]+" = "+syntax.Dialect{}.QuoteValue(types.String, types.Value{Str: spec[i]}))
		}
	}
	rows, err := st.selectFrom(ctx, t, "count(*), "+strings.Join(values, ", "), "WHERE "+strings.Join(conditions, " AND ")+" GROUP BY "+strings.Join(columns, ", "))
	partitions := make([]catalog.Partition, len(rows))
	for i, row := range rows {
		partitions[i].Analysis = &catalog.Analysis{Rows: &row[0].Int}
		for _, value := range row[1:] {
			partitions[i].Values = append(partitions[i].Values, value.Str)
		}
	}
	slices.SortFunc(partitions, func(a, b catalog.Partition) int { return slices.Compare(a.Values, b.Values) })
	return partitions, err
}

// selectFrom runs a query of few rows over one table. It sees no temporary function.
func (st *Statement) selectFrom(ctx context.Context, t *catalog.Table, items, rest string) (rows [][]types.Value, err error) {
	name := make([]string, len(t.Name))
	for i, part := range t.Name {
		name[i] = syntax.QuoteName(part)
	}
	tree, err := syntax.ParseQuery("SELECT " + items + " FROM " + strings.Join(name, ".") + " " + rest)
	if err != nil {
		return nil, err
	}
	env := st.Env(ctx)
	env.Routines = nil
	query, err := bind.Query(env, tree)
	if err == nil {
		err = st.RunBound(ctx, query, func(b *vector.Batch) error {
			b = b.Clone()
			for row := range b.Len {
				values := make([]types.Value, len(b.Cols))
				for i, column := range b.Cols {
					values[i] = column.Value(row)
				}
				rows = append(rows, values)
			}
			return nil
		})
	}
	if placed, ok := errors.AsType[*diag.Error](err); ok { // its place is in a text that the user never wrote
		err = placed.Unwrap()
	}
	return rows, err
}

func (st *Statement) tableBytes(ctx context.Context, t *catalog.Table) (sum int64, err error) {
	if t.PartitionColumns == 0 {
		return st.folderBytes(ctx, t.Location)
	}
	for _, p := range t.Partitions {
		bytes, err := st.folderBytes(ctx, t.FolderOf(p))
		if err != nil {
			return 0, err
		}
		sum += bytes
	}
	return sum, nil
}

func (st *Statement) folderBytes(ctx context.Context, folder string) (sum int64, err error) {
	files, err := st.warehouse().Store().List(ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	for _, file := range files {
		sum += file.Size
	}
	return sum, err
}
