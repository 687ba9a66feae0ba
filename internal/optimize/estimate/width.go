package estimate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// rowOverhead is what Spark adds to every row, so that a row of no columns has a size.
const rowOverhead = 8

// RowWidth returns the bytes that Spark assumes for a row, whatever its values.
func RowWidth(columns []*logical.Column) int64 {
	width := int64(rowOverhead)
	for _, column := range columns {
		width += typeWidth(column.Type)
	}
	return width
}

// sourceOf returns the node under a projection and its filters, with their expressions.
func sourceOf(p *logical.Project) (n logical.Node, readers []logical.Expr) {
	n, readers = p.Input, logical.Exprs(p)
	for f, ok := n.(*logical.Filter); ok; f, ok = n.(*logical.Filter) {
		n, readers = f.Input, append(readers, f.Condition)
	}
	return n, readers
}

// readWidth is the width of the rows that readers get from n. In Spark a generator and a scan leave out
// some of what nothing above them uses, though their sizes do not shrink with it.
func (e *Estimator) readWidth(n logical.Node, readers []logical.Expr) int64 {
	switch n := n.(type) {
	case *logical.Sample:
		return e.readWidth(n.Input, readers)
	case *logical.Generate:
		return generatedWidth(n, readers)
	case *logical.Scan:
		if e.settings.Features().PruneNestedFields && n.Cached == nil {
			return scannedWidth(n, readers)
		}
	}
	return RowWidth(n.Output())
}

func generatedWidth(g *logical.Generate, readers []logical.Expr) int64 {
	input := g.Input.Output()
	kept := slices.DeleteFunc(logical.ColumnsIn(readers...), func(column *logical.Column) bool { return !slices.Contains(input, column) })
	if g.RepeatsRows() {
		// Spark's generator yields every column but the count a second time.
		return RowWidth(slices.Concat(kept, input[:len(input)-1]))
	}
	return RowWidth(slices.Concat(kept, g.Columns))
}

// scannedWidth counts, of a struct that is read in part, only those fields.
func scannedWidth(scan *logical.Scan, readers []logical.Expr) int64 {
	uses, width := derive.NewFieldUses(), RowWidth(scan.Columns)
	for _, e := range readers {
		uses.Add(e)
	}
	for _, column := range scan.Columns {
		var read int64
		for _, field := range uses.Of(column) {
			read += typeWidth(field.DataType())
		}
		if read > 0 {
			width -= max(typeWidth(column.Type)-read, 0)
		}
	}
	return width
}

func typeWidth(t types.Type) int64 {
	if t.Equal(types.Unknown) { // most functions that users add yield text
		t = types.String
	}
	switch t.Kind {
	case types.KindNull, types.KindBool, types.KindInt8:
		return 1
	case types.KindInt16:
		return 2
	case types.KindInt32, types.KindFloat32, types.KindDate, types.KindYearMonth:
		return 4
	case types.KindString:
		return 20
	case types.KindBinary:
		return 100
	case types.KindVariant:
		return 2048
	case types.KindArray, types.KindMap, types.KindStruct, types.KindCalendar:
		// A collection is taken to have one element.
		var width int64
		for _, field := range t.Fields {
			width += typeWidth(field.Type)
		}
		return width
	}
	if t.IsWide() {
		return 16
	}
	return 8
}
