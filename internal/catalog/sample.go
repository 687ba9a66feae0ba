package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Sample is the rows at hand of an Unreachable. They answer its scans, while plans go by its description.
type Sample struct {
	// Rows has columns of its own, which serve those of the table that have the same name and type.
	Rows Snapshot
	// Files is the table that Rows were taken from, or nil if they were computed.
	Files Snapshot
	// Whole says that the table has no other rows, so that only its layout is taken from the description.
	Whole bool
}

// SampleOf returns the rows at hand of a table that is only described, or nil.
func SampleOf(table Snapshot) *Sample {
	if described, ok := table.(*Unreachable); ok {
		return described.Sample
	}
	return nil
}

// IsSampled reports whether a table's scans yield only some of its rows.
func IsSampled(table Snapshot) bool {
	sample := SampleOf(table)
	return sample != nil && !sample.Whole
}

// partial returns the sample, which may be nil, for a table that has changed since it was taken.
func (s *Sample) partial() *Sample {
	if s == nil {
		return nil
	}
	return &Sample{Rows: s.Rows, Files: s.Files}
}

// Position returns where the sample has a column, or -1.
func (s *Sample) Position(field types.Field) int {
	return slices.IndexFunc(s.Rows.Schema(), func(own types.Field) bool {
		return strings.EqualFold(own.Name, field.Name) && own.Type.Plain().Equal(field.Type.Plain())
	})
}

// Lacks returns the error of a statement that reads some of the table's columns, or nil if there are rows with those.
func (t *Unreachable) Lacks(columns []int) error {
	if t.Sample == nil {
		return t.NoRows()
	}
	for _, column := range columns {
		if t.Sample.Position(t.Columns[column]) < 0 {
			return NoRowsError{Table: t.Name.String(), Column: t.Columns[column].Name}
		}
	}
	return nil
}

// Scan implements Snapshot. It reads the sample, and without one fails with ErrNoRows.
func (t *Unreachable) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	if err := t.Lacks(request.Needed()); err != nil {
		return nil, err
	}
	return t.Sample.Rows.Scan(ctx, request.Moved(func(column int) int { return t.Sample.Position(t.Columns[column]) }))
}

// AtHand returns a table with the sizes of the rows that its scans yield, by which a run should be planned.
func AtHand(table Snapshot) Snapshot {
	if SampleOf(table) == nil {
		return table
	}
	return atHand{table.(*Unreachable)}
}

type atHand struct{ table *Unreachable }

func (h atHand) Schema() []types.Field { return h.table.Schema() }

func (h atHand) Bytes() int64 { return h.table.Sample.Rows.Bytes() }

func (h atHand) Rows(ctx context.Context) (int64, error) { return h.table.Sample.Rows.Rows(ctx) }

func (h atHand) Statistics(ctx context.Context, column int) (Statistics, error) {
	if err := h.table.Lacks([]int{column}); err != nil {
		return Statistics{}, err
	}
	return h.table.Sample.Rows.Statistics(ctx, h.table.Sample.Position(h.table.Columns[column]))
}

func (h atHand) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	return h.table.Scan(ctx, request)
}
