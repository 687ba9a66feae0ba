package sink

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// delimitedRows spells CSV and its kin. NULL is an empty field and an empty string is a quoted one.
type delimitedRows struct {
	jsonSpeller              // for nested values
	separator, lineEnd, null string
	quote, escape            byte
	quoteAll, spreadsheet    bool
	// forcesQuotes marks the bytes that a bare field cannot hold.
	forcesQuotes [256]bool
	// bareNumbers says that no number, date or time can hold such a byte.
	bareNumbers bool
	field       []byte
}

func newDelimitedRows(o Options) *delimitedRows {
	d := &delimitedRows{separator: ",", lineEnd: "\n", quote: '"', spreadsheet: o.Format == Excel}
	if o.Format == TSV {
		d.separator = "\t"
	}
	return d
}

func newDelimitedEncoder(w io.Writer, schema []types.Field, o Options) (encoder, error) {
	d := newDelimitedRows(o)
	var start []byte
	if o.Format == Excel && !o.Terminal {
		d.lineEnd, start = "\r\n", []byte("\ufeff") // without the mark, Excel reads the system's code page
	}
	if err := d.configure(o); err != nil {
		return nil, err
	}
	header, err := o.Settings.Bool("header", true)
	if header {
		for i, f := range schema {
			start = d.appendText(d.appendSeparator(start, i), f.Name)
		}
		start = append(start, d.lineEnd...)
	}
	e := newTextEncoder(w, d, start, o)
	if _, chosen := o.Settings.Get("nullValue"); o.inFile && !chosen && len(schema) == 1 && schema[0].Type.Layout() == types.LayoutBytes {
		return loneStringEncoder{e, schema[0].Name}, err
	}
	return e, err
}

// loneStringEncoder writes one column of strings, in which CSV has no spelling for NULL.
type loneStringEncoder struct {
	encoder
	name string
}

func (e loneStringEncoder) write(b *vector.Batch) error {
	if slices.Contains(b.Cols[0].Nulls, true) {
		return fmt.Errorf("column `%s` is the file's only one, so its NULL would be a blank line, which readers skip: "+
			"give the option nullValue, such as nullValue=NULL, or leave out those rows", e.name)
	}
	return e.encoder.write(b)
}

func (d *delimitedRows) configure(o Options) (err error) {
	if d.scalarSpeller, err = newScalarSpeller(o); err != nil {
		return err
	}
	if d.quoteAll, err = o.Settings.Bool("quoteAll", false); err != nil {
		return err
	}
	if separator, ok := o.Settings.Get("sep", "delimiter"); ok {
		d.separator = strings.ReplaceAll(separator, `\t`, "\t")
	}
	if lineEnd, ok := o.Settings.Get("lineSep"); ok {
		d.lineEnd = strings.NewReplacer(`\r`, "\r", `\n`, "\n").Replace(lineEnd)
	}
	d.null, _ = o.Settings.Get("nullValue")
	if d.quote, err = character(o, "quote", '"'); err != nil {
		return err
	}
	if d.escape, err = character(o, "escape", d.quote); err != nil {
		return err
	}
	if d.separator == "" || d.lineEnd == "" || strings.ContainsAny(d.separator, string(d.quote)+"\r\n") {
		return errors.New("options sep and lineSep cannot be empty, and sep cannot hold a quote or a line break")
	}
	special := d.separator + d.lineEnd + "\r\n" + string(d.quote)
	if d.spreadsheet {
		special += ";\t" // a spreadsheet may split on these too, and find a formula after one
	}
	for i := range len(special) {
		d.forcesQuotes[special[i]] = true
	}
	hasPattern := d.times.Date != nil || d.times.Timestamp != nil || d.times.TimestampNTZ != nil
	d.bareNumbers = !d.quoteAll && !hasPattern && d.null == "" && strings.Trim(special, ",;|\t\r\n\"") == ""
	return nil
}

func character(o Options, name string, fallback byte) (byte, error) {
	text, ok := o.Settings.Get(name)
	if !ok {
		return fallback, nil
	}
	if len(text) != 1 {
		return 0, fmt.Errorf("option %s is %q, which is not one ASCII character", name, text)
	}
	return text[0], nil
}

func (d *delimitedRows) appendSeparator(dst []byte, column int) []byte {
	switch {
	case column == 0:
		return dst
	case len(d.separator) == 1:
		return append(dst, d.separator[0])
	}
	return append(dst, d.separator...)
}

func (d *delimitedRows) appendRows(dst []byte, b *vector.Batch) []byte {
	for row := range b.Len {
		start := len(dst)
		for i, col := range b.Cols {
			dst = d.appendField(d.appendSeparator(dst, i), col, row)
		}
		// Readers skip empty lines. Quotes keep the row, and for other types than strings still mean NULL.
		if len(dst) == start && len(b.Cols) == 1 && b.Cols[0].Type.Layout() != types.LayoutBytes {
			dst = append(dst, d.quote, d.quote)
		}
		dst = append(dst, d.lineEnd...)
	}
	return dst
}

func (d *delimitedRows) appendField(dst []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		return append(dst, d.null...)
	case kind == types.KindString || kind == types.KindBinary:
		return d.appendText(dst, v.StringAt(row))
	case kind >= types.KindArray || kind == types.KindVariant:
		d.field = d.appendValue(d.field[:0], v, row)
	case d.spreadsheet && kind >= types.KindDate && d.times.Pattern(kind) == nil:
		d.field = spell.AppendCast(d.field[:0], v, row, d.times.Zone) // spreadsheets do not read the T of ISO 8601
		return d.appendText(dst, vector.View(d.field))
	case d.spreadsheet && (kind >= types.KindDate || v.Type.IsFloating() && isNotFinite(v.Floats()[row])):
		d.field = d.appendScalar(d.field[:0], v, row)
		return d.appendText(dst, vector.View(d.field))
	case d.bareNumbers && kind != types.KindCalendar:
		return d.appendScalar(dst, v, row)
	default:
		d.field = d.appendScalar(d.field[:0], v, row)
	}
	return d.appendQuotable(dst, vector.View(d.field))
}

// appendText appends a string. For a spreadsheet, an apostrophe keeps one that starts like a formula as text.
func (d *delimitedRows) appendText(dst []byte, s string) []byte {
	if d.spreadsheet && startsLikeFormula(s) {
		s = "'" + s
	}
	return d.appendQuotable(dst, s)
}

func startsLikeFormula(s string) bool {
	s = strings.TrimLeft(s, " ")
	return strings.IndexAny(s[:min(len(s), len("＝"))], "=+-@\t\r\n＝＋－＠") == 0
}

func (d *delimitedRows) appendQuotable(dst []byte, s string) []byte {
	if !d.needsQuotes(s) {
		return append(dst, s...)
	}
	return d.appendQuoted(dst, s)
}

func (d *delimitedRows) appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, d.quote)
	for i := range len(s) {
		if s[i] == d.quote || s[i] == d.escape {
			dst = append(dst, d.escape)
		}
		dst = append(dst, s[i])
	}
	return append(dst, d.quote)
}

func (d *delimitedRows) needsQuotes(s string) bool {
	return d.quoteAll || s == "" || s == d.null || s[0] == ' ' || s[len(s)-1] == ' ' || d.splits(s)
}

// splits reports whether a reader could take s, if it were bare, for more or less than one field.
func (d *delimitedRows) splits(s string) bool {
	for i := range len(s) {
		if d.forcesQuotes[s[i]] {
			return true
		}
	}
	return false
}
