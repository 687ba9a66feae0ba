package session

import (
	"cmp"
	"context"
	"maps"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// rehearseAnalyze is ANALYZE in a dry run. For rows that were guessed at, it stores the guess.
func (st *Statement) rehearseAnalyze(ctx context.Context, tree *syntax.Analyze) error {
	if tree.Table != nil {
		return st.analyzeOne(ctx, tree)
	}
	tables, err := st.tablesIn(ctx, tree.Database, tree, "*")
	if err != nil {
		return err
	}
	for _, t := range tables {
		if !t.IsLastingTable() {
			continue
		}
		one := *tree
		one.Table = &syntax.Name{Place: tree.Place, Parts: t.Name}
		if err := st.analyzeOne(ctx, &one); err != nil {
			st.warnAt(tree.Pos(), t.Name.String()+" is not analysed: "+err.Error())
		}
	}
	return ctx.Err()
}

func (st *Statement) analyzeOne(ctx context.Context, tree *syntax.Analyze) error {
	if t, _ := st.findTable(ctx, tree.Table); st.session.isGuessed(t) && !t.KeepsLog() {
		return diag.Place(tree.Pos(), st.analyzeGuess(ctx, t, tree))
	}
	return st.analyze(ctx, tree)
}

func (st *Statement) analyzeGuess(ctx context.Context, t *catalog.Table, tree *syntax.Analyze) error {
	var fields []types.Field
	if tree.AllColumns {
		fields = t.Columns
	}
	for _, name := range tree.Columns {
		field, err := st.columnOf(t, name.Name, name.Pos())
		if err != nil {
			return err
		}
		fields = append(fields, field)
	}
	if tree.Partition != nil && fields == nil { // no plan goes by a partition's own statistics
		return nil
	}
	rows, err := st.guessedRows(ctx, t)
	if err != nil {
		return err
	}
	analyzed, guess := *t, rows.AsGuess()
	_, exact := rows.KnownRows()
	switch {
	case fields != nil:
		analyzed.Analysis = &catalog.Analysis{Bytes: rows.FileBytes, Rows: &guess.Rows, Columns: map[string]catalog.ColumnAnalysis{}}
		if t.Analysis != nil {
			maps.Copy(analyzed.Analysis.Columns, t.Analysis.Columns)
		}
	case tree.NoScan:
		analyzed.Analysis, exact = t.Analysis.Updated(rows.FileBytes, nil), true
	default:
		analyzed.Analysis = t.Analysis.Updated(rows.FileBytes, &guess.Rows)
	}
	for _, field := range fields {
		if catalog.TypicalLength(field.Type) == 0 {
			return cannotAnalyze(t, field)
		}
		if _, known := analyzed.Analysis.Columns[field.Name]; !known {
			analyzed.Analysis.Columns[field.Name], exact = guess.Analyzed(field), false
		}
	}
	remembered := *rows
	if remembered.Guess = guess; !exact {
		remembered.Caveat = cmp.Or(rows.Caveat, "with estimated statistics, as the script analyses rows that are out of reach")
	}
	st.session.store.Imagine(t.Location, &remembered)
	return st.putAnalyzed(ctx, analyzed)
}
