package csv

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// rowReader splits a chunk into rows of the table's width.
type rowReader struct {
	splitter
	layout *layout
	chunk  *text.Chunk
	// firstEmpty is where the chunk's first doubtful empty row is, or -1: one that may or may not mean NULLs.
	firstEmpty int
	// short lists the rows of the last read that were padded.
	short []shortRow
}

type shortRow struct{ row, fields int }

func (r *rowReader) start(c *text.Chunk) {
	r.chunk, r.firstEmpty = c, -1
	r.reset(&r.layout.dialect, c.Text)
}

// index returns the index in starts of a column's field in the first row. Each later row is width+1 further.
func (r *rowReader) index(column int) int {
	if positions := r.chunk.Framer.(*framer).positions; positions != nil {
		return positions[column]
	}
	return column
}

// read splits up to limit rows, and returns how many.
func (r *rowReader) read(limit int) (rows int, err error) {
	stride := r.layout.width + 1
	r.starts, r.short = r.starts[:0], r.short[:0]
	for rows < limit && r.more() {
		first := len(r.starts)
		fault, keep := r.split(), true
		if fault != nil || len(r.starts)-first != stride || r.allBlank(first) {
			if keep, err = r.mend(first, fault); err != nil {
				return 0, err
			}
		}
		if keep {
			rows++
		}
		r.starts = r.starts[:rows*stride]
	}
	return rows, nil
}

// mend decides on a record that is empty or malformed, and pads it to the table's width.
func (r *rowReader) mend(first int, fault error) (keep bool, err error) {
	l, offset, fields := r.layout, int(r.starts[first]), len(r.starts)-first-1
	fits := fields == l.width || fields == l.width+1 && l.trailingSeparator && r.allBlank(first+l.width)
	switch {
	case r.allBlank(first) && (fits || fields == 1 || l.Declared == nil || l.skipEmptyRows):
		if fits && r.firstEmpty < 0 {
			r.firstEmpty = offset
		}
		return fits && !l.skipEmptyRows && (fields > 1 || !l.skipBlankLines), nil
	case fits && fault == nil:
		return true, nil
	case errors.Is(fault, errOpenQuote), fault != nil && l.Mode == text.FailFast:
		return false, r.chunk.Errorf(offset, "%w; option escape says how a quote is written inside quotes, "+
			"and an empty option quote makes quotes plain text", fault)
	case l.Mode == text.FailFast:
		return false, r.chunk.Errorf(offset, "split at %q, the row's number of fields is %d but the table's is %d; "+
			"correct the row, or set option sep, skipRows or mode (PERMISSIVE pads or cuts such rows)", l.separator, fields, l.width)
	}
	if l.Mode == text.DropMalformed {
		return false, nil
	}
	if fault != nil || fields > l.width { // a short row may be from before a column was added
		l.Excuse(r.chunk, offset)
	}
	r.short = append(r.short, shortRow{first / (l.width + 1), fields})
	for ; fields < l.width; fields++ {
		r.starts = append(r.starts, r.starts[len(r.starts)-1])
	}
	return true, nil
}

// value returns a field as a string column holds it, and whether it is not NULL.
func (l *layout) value(field string, memory *vector.Vector) (string, bool) {
	value, quoted := l.unquote(field, memory)
	if quoted && value == "" {
		return l.empty, !l.quotedEmptyIsNull
	}
	if quoted {
		return value, value != l.null
	}
	if l.trimLeft {
		value = trimLeft(value)
	}
	if l.trimRight {
		value = trimRight(value)
	}
	return value, value != "" && value != l.null
}

// bare returns a field as other types read it: without quotes or spaces, and empty if it is NULL.
func (l *layout) bare(field string, memory *vector.Vector) string {
	if field != "" && (field[0] <= ' ' || field[0] == l.quote || field[len(field)-1] <= ' ') {
		var quoted bool
		if field, quoted = l.unquote(field, memory); quoted && field == "" {
			field = l.empty
		}
		if field != l.null {
			field = trim(field)
		}
	}
	if field == l.null {
		return ""
	}
	return field
}

// spaced is bare with the spaces that no option drops.
func (l *layout) spaced(field string, memory *vector.Vector) string {
	if value, present := l.value(field, memory); present {
		return value
	}
	return ""
}

// synonym is how a file spells a value, and how a parser does.
type synonym struct{ written, usual string }

// usualFloat respells the user's words for NaN and the infinities.
func (l *layout) usualFloat(value string) string {
	for _, s := range l.notFinite {
		if value == s.written {
			return s.usual
		}
	}
	return value
}

// decoder converts only the columns that a scan needs.
type decoder struct {
	rowReader
	rows      *text.Rows
	columns   []int
	parsers   []textvalue.Parser
	fillers   []*format.Filler
	lacking   []int32
	batchRows int
}

func (l *layout) newDecoder(columns []int, batchRows int) text.Decoder {
	d := &decoder{rowReader: rowReader{layout: l}, rows: text.NewRows(&l.Config, l.fields, columns), columns: columns, batchRows: batchRows}
	for _, column := range columns {
		d.parsers = append(d.parsers, l.parsers[column])
		d.fillers = append(d.fillers, l.Declared.Filler(l.fields[column]))
	}
	return d
}

func (d *decoder) Decode(c *text.Chunk, emit func(*vector.Batch) error) error {
	d.start(c)
	for {
		rows, err := d.read(d.batchRows)
		if err != nil || rows == 0 {
			return err
		}
		d.rows.Reset(rows)
		for i, v := range d.rows.Cols {
			if v.Type.Layout() == types.LayoutBytes {
				d.fillStrings(v, d.columns[i])
			} else if err := d.fillParsed(v, d.columns[i], &d.parsers[i]); err != nil {
				return err
			}
			if filler := d.fillers[i]; filler != nil {
				filler.Patch(v, d.rowsWithout(d.columns[i]))
			}
		}
		if err := d.rows.Emit(emit); err != nil {
			return err
		}
	}
}

// rowsWithout lists the rows that end before a column.
func (d *decoder) rowsWithout(column int) []int32 {
	d.lacking = d.lacking[:0]
	for _, short := range d.short {
		if short.fields <= column {
			d.lacking = append(d.lacking, int32(short.row))
		}
	}
	return d.lacking
}

func (d *decoder) fillStrings(v *vector.Vector, column int) {
	strs, index := v.Strings(), d.index(column)
	for row := range strs {
		var present bool
		if strs[row], present = d.layout.value(d.field(index), v); !present {
			v.SetNull(row)
		}
		index += d.layout.width + 1
	}
}

func (d *decoder) fillParsed(v *vector.Vector, column int, parser *textvalue.Parser) error {
	respell := d.layout.notFinite != nil && v.Type.IsFloating()
	// Spark passes over the spaces around only a float or a time.
	minded := parser.AsSpark && (v.Type.IsIntegral() || v.Type.Kind == types.KindDecimal || v.Type.Kind == types.KindBool)
	for row, index := 0, d.index(column); row < v.Len; row, index = row+1, index+d.layout.width+1 {
		var value string
		if minded {
			value = d.layout.spaced(d.field(index), v)
		} else {
			value = d.layout.bare(d.field(index), v)
		}
		if value != "" {
			if respell {
				value = d.layout.usualFloat(value)
			}
			if (!minded || trim(value) == value) && parser.Set(v, row, value) {
				continue
			}
			if err := d.rows.Misfit(d.chunk, int(d.starts[index]), row, d.layout.fields[column], value); err != nil {
				return err
			}
		}
		v.SetDecimal(row, types.Int128{})
		v.SetNull(row)
	}
	return nil
}
