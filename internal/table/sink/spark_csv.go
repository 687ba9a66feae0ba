package sink

import (
	"io"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// sparkCSVRows spells a table's CSV as Spark does, with what that loses: a script gets the rows back that it would there.
type sparkCSVRows struct {
	*delimitedRows
	quoting textvalue.CSVQuoting
}

func newSparkCSVEncoder(w io.Writer, schema []types.Field, o Options) (encoder, error) {
	s := &sparkCSVRows{delimitedRows: newDelimitedRows(o)}
	if err := s.configure(o); err != nil {
		return nil, err
	}
	var start []byte
	header, err := o.Settings.Bool("header", false)
	if header {
		for i, f := range schema {
			start = s.quoting.AppendText(s.appendSeparator(start, i), f.Name, i)
		}
		start = append(start, s.lineEnd...)
	}
	return newTextEncoder(w, s, start, o), err
}

func (s *sparkCSVRows) configure(o Options) (err error) {
	if _, ok := o.Settings.Get("escape"); !ok {
		o.Settings = o.Settings.With("escape", `\`)
	}
	for _, name := range [...]string{"quote", "escape", "comment"} {
		if text, ok := o.Settings.Get(name); ok && text == "" {
			o.Settings = o.Settings.With(name, "\x00")
		}
	}
	if err := s.delimitedRows.configure(o); err != nil {
		return err
	}
	q := &s.quoting
	*q = textvalue.CSVQuoting{Separator: s.separator, LineEnd: s.lineEnd, Null: s.null, Empty: `""`, Quote: s.quote, Escape: s.escape, EscapeOfEscape: s.escape, QuoteAll: s.quoteAll}
	if empty, ok := o.Settings.Get("emptyValue"); ok {
		q.Empty = empty
	}
	for name, flag := range map[string]*bool{"ignoreLeadingWhiteSpace": &q.TrimStart, "ignoreTrailingWhiteSpace": &q.TrimEnd, "escapeQuotes": &q.QuoteQuotes} {
		if *flag, err = o.Settings.Bool(name, true); err != nil {
			return err
		}
	}
	q.Prepare()
	q.Comment, err = character(o, "comment", '#')
	return err
}

func (s *sparkCSVRows) appendRows(dst []byte, b *vector.Batch) []byte {
	for row := range b.Len {
		start := len(dst)
		for i, col := range b.Cols {
			dst = s.appendField(s.appendSeparator(dst, i), col, row, i)
		}
		if len(dst) > start { // Spark writes no blank line.
			dst = append(dst, s.lineEnd...)
		}
	}
	return dst
}

func (s *sparkCSVRows) appendField(dst []byte, v *vector.Vector, row, column int) []byte {
	switch {
	case v.IsNull(row):
		return s.quoting.AppendNull(dst, column)
	case v.Type.Layout() == types.LayoutBytes:
		text := v.StringAt(row)
		if !utf8.ValidString(text) {
			text = string([]rune(text))
		}
		return s.quoting.AppendText(dst, text, column)
	case s.bareNumbers && s.quoting.Comment == '#':
		return s.appendScalar(dst, v, row)
	}
	s.field = s.appendScalar(s.field[:0], v, row)
	return s.quoting.AppendText(dst, vector.View(s.field), column)
}
