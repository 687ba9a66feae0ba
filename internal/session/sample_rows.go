package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/report/scaling"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

const (
	// leastScale is how many times its files a described table must be for those to be a sample, and not the table on another day.
	leastScale = 1.5
	// formatsDiffer is how many times more bytes a row may take in one format than in another.
	formatsDiffer = 8
)

// withSample returns a described table with the rows of some files. It has none if they are empty.
func (st *Statement) withSample(ctx context.Context, described *catalog.Unreachable, files catalog.Snapshot) (*catalog.Unreachable, error) {
	rows, err := files.Rows(ctx)
	if err != nil {
		return nil, err
	}
	sampled := *described
	// A column that is newer than the catalog file.
	added := slices.DeleteFunc(slices.Clone(files.Schema()), func(f types.Field) bool { return fieldCalled(described.Columns, f.Name) != nil })
	sampled.Columns = slices.Insert(slices.Clone(described.Columns), len(described.Columns)-described.PartitionedBy, added...)
	if rows == 0 {
		return &sampled, nil
	}
	scale := scaleOf(described, files.Bytes(), rows)
	sampled.Sample = &catalog.Sample{Rows: st.inDescribedTypes(ctx, described, files), Files: files, Whole: scale < leastScale}
	if sampled.Guess = (&catalog.Guess{Rows: rows}); !sampled.Sample.Whole {
		sampled.Guess.Rows = wholeNumber(float64(rows) * scale)
	}
	return &sampled, nil
}

// scaleOf goes by rows, unless the bytes belie them, as they do in a catalog file in which only those were edited.
func scaleOf(described *catalog.Unreachable, bytes, rows int64) float64 {
	byBytes := float64(described.FileBytes) / float64(max(1, bytes))
	all, known := described.KnownRows()
	byRows := float64(all) / float64(rows)
	if !known || byRows < leastScale && byBytes > formatsDiffer || byBytes > formatsDiffer*formatsDiffer*byRows {
		return byBytes
	}
	return byRows
}

func wholeNumber(n float64) int64 { return int64(min(n+0.5, 1<<62)) }

func fieldCalled(fields []types.Field, name string) *types.Field {
	if at := slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) }); at >= 0 {
		return &fields[at]
	}
	return nil
}

// retyped returns the described type of each of the files' columns that has another there, as those of a CSV file may.
func retyped(described *catalog.Unreachable, files catalog.Snapshot) map[int]types.Type {
	wanted := map[int]types.Type{}
	for i, field := range files.Schema() {
		if own := fieldCalled(described.Columns, field.Name); own != nil && !own.Type.Plain().Equal(field.Type.Plain()) {
			wanted[i] = own.Type.Plain()
		}
	}
	return wanted
}

// inDescribedTypes copies the files' rows if a column needs a cast. One that cannot be cast stays as it is, and so serves no scan.
func (st *Statement) inDescribedTypes(ctx context.Context, described *catalog.Unreachable, files catalog.Snapshot) catalog.Snapshot {
	wanted := retyped(described, files)
	if len(wanted) == 0 {
		return files
	}
	scan, settings := bind.AllRows(files).Root, *st.Settings()
	settings.ANSI = true
	items, fields := logical.PassThrough(scan.Output()), slices.Clone(files.Schema())
	for i, column := range scan.Output() {
		to, differs := wanted[i]
		if !differs {
			continue
		}
		cast, err := expr.Cast(column, to, 0, &settings)
		item := logical.Item{Column: logical.NewColumn(column.Name, to), Expr: cast}
		if err == nil {
			err = st.executeAsIs(ctx, &logical.Project{Input: scan, Items: []logical.Item{item}}, discard)
		}
		if err != nil {
			st.session.Warn(fmt.Sprintf("the column %s of the sample of %s is not used, as it is %s and does not fit the catalog file's %s", column.Name, described.Name, column.Type, to))
			continue
		}
		items[i], fields[i].Type = item, to
	}
	rows, err := st.hold(ctx, &logical.Project{Input: scan, Items: items}, fields)
	if err != nil { // whatever reads the files reports it
		return files
	}
	return rows
}

// hold runs a plan as it is, and keeps its rows until the session ends.
func (st *Statement) hold(ctx context.Context, rows logical.Node, fields []types.Field) (*scratch.Table, error) {
	return st.session.space.NewTable(types.Nullable(fields), func(emit func(*vector.Batch) error) error { return st.executeAsIs(ctx, rows, emit) })
}

// stageSample gives a table that is guessed at the rows that its plan makes of samples, and corrects the guess by them.
// It reports whether there are any.
func (st *Statement) stageSample(ctx context.Context, staged *catalog.Unreachable, plan logical.Node) bool {
	if !derive.ReadsSample(plan) {
		return false
	}
	plan, unknown := opaque.ReachIn(plan).Blanked(plan)
	if unknown != nil {
		return false
	}
	held, err := st.holdIfFew(ctx, plan, staged.Columns)
	if err != nil {
		return false
	}
	count, _ := held.Rows(ctx)
	if count == 0 {
		return false
	}
	run := func(root logical.Node, emit func(*vector.Batch) error) error { return st.executeAsIs(ctx, root, emit) }
	rows := float64(count) * scaling.New(ctx, run).Of(plan)
	correction := rows / float64(max(1, staged.Guess.Rows))
	staged.Sample, staged.Guess.Rows = &catalog.Sample{Rows: held}, wholeNumber(rows)
	staged.FileBytes = max(held.Bytes()/formatsDiffer, wholeNumber(float64(staged.FileBytes)*correction))
	for i, part := range staged.Parts {
		staged.Parts[i].Bytes = wholeNumber(float64(part.Bytes) * correction)
	}
	return true
}

func (st *Statement) holdIfFew(ctx context.Context, rows logical.Node, fields []types.Field) (*scratch.Table, error) {
	if err := derive.MissingRows(rows); err != nil {
		return nil, err
	}
	plan, err := st.planAsIs(ctx, rows)
	if err != nil {
		return nil, err
	} else if err := whyNotRun(ctx, plan.Root); err != nil {
		return nil, err
	}
	return st.hold(ctx, rows, fields)
}

// atHand returns a plan whose tables have the sizes of their samples, so that it is run in the way that suits those.
func atHand(root logical.Node) logical.Node {
	return rewriteEverywhere(root, func(n logical.Node) logical.Node {
		if scan, ok := n.(*logical.Scan); ok && catalog.SampleOf(scan.Table) != nil {
			return logical.Edited(scan, func(s *logical.Scan) { s.Table, s.Cached = catalog.AtHand(s.Table), nil })
		}
		return n
	})
}
