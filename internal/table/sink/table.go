package sink

import (
	"encoding/hex"
	"io"
	"slices"
	"time"

	"github.com/rivo/uniseg"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// A page is measured before it is printed, so that a long result streams.
	pageRows  = 1000
	pageBytes = 4 << 20
	// narrowestCut is the width below which a column is not cut to fit the screen.
	narrowestCut = 12
	// widestPadding keeps one huge value from padding every other row to its size.
	widestPadding = 1000
	ellipsis      = "…"
)

// tableEncoder aligns rows. Columns only grow, and the header is printed again when one does.
type tableEncoder struct {
	out    io.Writer
	schema []types.Field
	zone   *time.Location
	screen int

	header  []cell
	page    []cell
	rows    int
	text    []byte // what the page's cells point into
	needed  []int  // the widest cell so far in each column
	printed []int  // the widths under the last header

	scratch, lines []byte
}

type cell struct {
	text  string
	width int
}

func newTableEncoder(w io.Writer, schema []types.Field, o Options) *tableEncoder {
	e := &tableEncoder{out: w, schema: schema, zone: o.Zone, screen: o.Width}
	for _, f := range schema {
		name := measure(string(appendHarmless(nil, f.Name, false)))
		e.header, e.needed = append(e.header, name), append(e.needed, min(name.width, widestPadding))
	}
	return e
}

func measure(text string) cell {
	if plainPrefix(text) == len(text) {
		return cell{text, len(text)}
	}
	return cell{text, uniseg.StringWidth(text)}
}

func (e *tableEncoder) write(b *vector.Batch) error {
	for row := range b.Len {
		for i, col := range b.Cols {
			c := e.spell(col, row)
			e.page, e.needed[i] = append(e.page, c), max(e.needed[i], min(c.width, widestPadding))
		}
		if e.rows++; e.rows == pageRows || len(e.text) >= pageBytes {
			if err := e.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *tableEncoder) spell(v *vector.Vector, row int) cell {
	switch {
	case v.IsNull(row):
		return cell{"NULL", len("NULL")}
	case v.Type.Kind == types.KindBinary:
		e.scratch = hex.AppendEncode(append(e.scratch[:0], "0x"...), vector.ViewBytes(v.StringAt(row)))
	default:
		e.scratch = spell.AppendCast(e.scratch[:0], v, row, e.zone)
	}
	start := len(e.text)
	e.text = appendHarmless(e.text, vector.View(e.scratch), false)
	return measure(vector.View(e.text[start:]))
}

func (e *tableEncoder) flush() error {
	e.appendPage()
	return e.print()
}

func (e *tableEncoder) close() error {
	if len(e.schema) == 0 {
		return nil
	}
	e.appendPage()
	e.appendRule()
	return e.print()
}

func (e *tableEncoder) print() error {
	_, err := e.out.Write(e.lines)
	e.lines = e.lines[:0]
	return err
}

func (e *tableEncoder) appendPage() {
	if widths := e.fit(); !slices.Equal(widths, e.printed) {
		e.printed = widths
		e.appendRule()
		e.appendLine(e.header)
		e.appendRule()
	}
	for row := range e.rows {
		e.appendLine(e.page[row*len(e.schema):][:len(e.schema)])
	}
	e.page, e.text, e.rows = e.page[:0], e.text[:0], 0
}

// fit returns the columns' widths, with the widest text cut until the table fits the screen. Numbers and times stay whole.
func (e *tableEncoder) fit() []int {
	widths, total := slices.Clone(e.needed), len("|")
	for _, width := range widths {
		total += width + len("  |")
	}
	for ; e.screen > 0 && total > e.screen; total-- {
		widest := -1
		for i, width := range widths {
			if e.canCut(i) && width > narrowestCut && (widest < 0 || width > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func (e *tableEncoder) canCut(column int) bool {
	return e.screen > 0 && e.schema[column].Type.Layout() >= types.LayoutBytes
}

func (e *tableEncoder) appendRule() {
	for _, width := range e.printed {
		e.lines = appendRepeated(append(e.lines, '+'), '-', width+len("  "))
	}
	e.lines = append(e.lines, "+\n"...)
}

func (e *tableEncoder) appendLine(cells []cell) {
	line := e.lines
	for i, c := range cells {
		if c.width > e.printed[i] && e.canCut(i) {
			c = cut(c.text, e.printed[i])
		}
		line = append(line, "| "...)
		if padding := e.printed[i] - c.width; e.schema[i].Type.IsNumeric() {
			line = append(appendRepeated(line, ' ', padding), c.text...)
		} else {
			line = appendRepeated(append(line, c.text...), ' ', padding)
		}
		line = append(line, ' ')
	}
	e.lines = append(line, "|\n"...)
}

// cut shortens text to a width, between whole characters, and marks the cut.
func cut(text string, width int) cell {
	end, used, state := 0, 1, -1
	for end < len(text) {
		character, _, characterWidth, next := uniseg.FirstGraphemeClusterInString(text[end:], state)
		if used+characterWidth > width {
			break
		}
		end, used, state = end+len(character), used+characterWidth, next
	}
	return cell{text[:end] + ellipsis, used}
}

func appendRepeated(dst []byte, c byte, count int) []byte {
	for range count {
		dst = append(dst, c)
	}
	return dst
}
