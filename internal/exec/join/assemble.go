package join

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// largestCodedBuild is the size up to which the build side's strings are passed on as a dictionary,
// so that later operators can work once for each build row.
const largestCodedBuild = 1 << 17

// picked is some rows of one side.
type picked struct {
	batch *vector.Batch // nil for NULLs
	rows  []int32
	whole bool // rows is every row, in order
}

// assembler gathers columns of both sides into one batch.
type assembler struct {
	sources []columnSource
	batch   vector.Batch
}

type columnSource struct {
	probe, build int // the column's position on one of the sides; the other is -1, and both are for the flag
	// twin is a probe column that equals this build column in every pair and is cheaper to take, or -1.
	twin int
	own  *vector.Vector
}

func newAssembler(r *run, columns []*logical.Column) *assembler {
	a := &assembler{batch: vector.Batch{Cols: make([]*vector.Vector, len(columns))}}
	for _, column := range columns {
		source := columnSource{
			probe: slices.Index(r.probe.Columns, column), build: slices.Index(r.build.Columns, column),
			twin: -1, own: vector.New(column.Type),
		}
		if key := slices.Index(r.build.Keys, source.build); key >= 0 && column.Type.Layout() == types.LayoutInt {
			source.twin = r.probe.Keys[key]
		}
		a.sources = append(a.sources, source)
	}
	return a
}

// assemble returns n rows. An existence join's column is filled from flags.
func (a *assembler) assemble(n int, probe, build picked, flags []bool) *vector.Batch {
	a.batch.Len = n
	for i, source := range a.sources {
		switch {
		case source.probe >= 0:
			a.batch.Cols[i] = probe.column(source.probe, n, source.own)
		case source.twin >= 0 && probe.batch != nil && build.batch != nil:
			a.batch.Cols[i] = probe.column(source.twin, n, source.own)
		case source.build < 0:
			a.batch.Cols[i] = booleans(flags, source.own)
		case build.batch != nil && build.batch.Len <= largestCodedBuild && source.own.Type.Layout() == types.LayoutBytes:
			source.own.GatherCoded(build.batch.Cols[source.build], build.rows)
			a.batch.Cols[i] = source.own
		default:
			a.batch.Cols[i] = build.column(source.build, n, source.own)
		}
	}
	return &a.batch
}

func (p picked) column(position, n int, buffer *vector.Vector) *vector.Vector {
	switch {
	case p.batch == nil:
		buffer.ResetNull(n)
	case p.whole:
		return p.batch.Cols[position]
	default:
		buffer.Share(p.batch.Cols[position], p.rows)
	}
	return buffer
}

func booleans(flags []bool, buffer *vector.Vector) *vector.Vector {
	buffer.Reset(len(flags))
	for i, flag := range flags {
		buffer.Ints[i] = types.BoolValue(flag).Int
	}
	return buffer
}
