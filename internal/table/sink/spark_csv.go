package sink

import (
	"io"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// sparkCSVRows spells a table's CSV as Spark does, with what that loses: a script gets the rows back that it would there.
type sparkCSVRows struct {
	*delimitedRows
	empty                            string
	comment                          byte
	trimStart, trimEnd, escapeQuotes bool
}

func newSparkCSVEncoder(w io.Writer, schema []types.Field, o Options) (encoder, error) {
	s := &sparkCSVRows{delimitedRows: newDelimitedRows(o), empty: `""`}
	if err := s.configure(o); err != nil {
		return nil, err
	}
	var start []byte
	header, err := o.Settings.Bool("header", false)
	if header {
		for i, f := range schema {
			start = s.appendValue(s.appendSeparator(start, i), f.Name, i)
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
	if empty, ok := o.Settings.Get("emptyValue"); ok {
		s.empty = empty
	}
	for name, flag := range map[string]*bool{"ignoreLeadingWhiteSpace": &s.trimStart, "ignoreTrailingWhiteSpace": &s.trimEnd, "escapeQuotes": &s.escapeQuotes} {
		if *flag, err = o.Settings.Bool(name, true); err != nil {
			return err
		}
	}
	s.forcesQuotes[s.quote] = s.escapeQuotes
	s.comment, err = character(o, "comment", '#')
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
		return s.appendMarker(dst, s.null, column)
	case v.Type.Layout() == types.LayoutBytes:
		text := v.StringAt(row)
		if !utf8.ValidString(text) {
			text = string([]rune(text))
		}
		return s.appendValue(dst, text, column)
	case s.bareNumbers && s.comment == '#':
		return s.appendScalar(dst, v, row)
	}
	s.field = s.appendScalar(s.field[:0], v, row)
	return s.appendValue(dst, vector.View(s.field), column)
}

func (s *sparkCSVRows) appendValue(dst []byte, text string, column int) []byte {
	for s.trimStart && text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	for s.trimEnd && text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	if text == "" {
		return s.appendMarker(dst, s.empty, column)
	}
	return s.appendExactly(dst, text, column)
}

// appendMarker appends the spelling of NULL or of an empty string, which may bring its own quotes.
func (s *sparkCSVRows) appendMarker(dst []byte, text string, column int) []byte {
	if len(text) >= 2 && text[0] == s.quote && text[len(text)-1] == s.quote {
		return append(dst, text...)
	}
	return s.appendExactly(dst, text, column)
}

func (s *sparkCSVRows) appendExactly(dst []byte, text string, column int) []byte {
	if s.quoteAll || text != "" && (text[0] == s.quote || column == 0 && text[0] == s.comment || s.splits(text)) {
		return s.appendQuoted(dst, text)
	}
	return append(dst, text...)
}
