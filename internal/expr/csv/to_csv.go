package csv

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveToCSV(r *expr.Request) logical.Expr {
	if !textual.TakeOptions(r, 1) {
		return expr.UntypedNull()
	}
	if t := r.TypeOf(0); t.Kind != types.KindStruct && t.Kind != types.KindNull || t.Holds(textual.Is(types.KindVariant)) {
		return r.Mismatch(diag.UnwritableInputType.With(r.ShownCall(), r.Written, t), "%s is not a struct without variants", t)
	}
	return textual.Checked(r, types.String, func(o *textual.Options) { newWriter(o) })
}

type writer struct {
	scalars textual.Writer
	quoting textvalue.CSVQuoting
	// innerNull is what a NULL within an array, a map or a struct leaves.
	innerNull string
	field     []byte
}

func newWriter(o *textual.Options) *writer {
	d := dialectOf(o)
	w := &writer{scalars: textual.NewWriter(o), quoting: textvalue.CSVQuoting{
		Separator: d.separator, LineEnd: o.Text("lineSep", ""), Null: d.null, Empty: o.Text("emptyValue", `""`),
		Quote: d.quote, Escape: d.escape, EscapeOfEscape: d.escapeOfEscape, Comment: cmp.Or(d.comment, '#'),
		QuoteAll: o.Bool("quoteAll", false), QuoteQuotes: o.Bool("escapeQuotes", true),
		TrimStart: o.Bool("ignoreLeadingWhiteSpace", true), TrimEnd: o.Bool("ignoreTrailingWhiteSpace", true),
	}}
	if _, given := o.Lookup("nullValue"); given {
		w.innerNull = " " + d.null
	}
	w.quoting.Prepare()
	return w
}

func toCSV(s *expr.Site) expr.Kernel {
	return expr.Texts(newWriter(textual.OptionsOf(s.Call, s.Settings)).record)(s)
}

func (w *writer) record(r *expr.Row) ([]byte, error) {
	text := r.Room
	for i, column := range r.Vectors[0].Children {
		if i > 0 {
			text = append(text, w.quoting.Separator...)
		}
		if column.IsNull(r.At) {
			text = w.quoting.AppendNull(text, i)
			continue
		}
		if w.field = w.append(w.field[:0], r, column, r.At); r.Overruns(w.field) {
			return nil, r.TooLarge()
		}
		text = w.quoting.AppendText(text, vector.View(w.field), i)
	}
	if len(text) == 0 {
		return nil, expr.ErrNull
	}
	return text, nil
}

// append spells a value that is not NULL. One with parts looks much as in a cast to a string.
func (w *writer) append(dst []byte, r *expr.Row, v *vector.Vector, row int) []byte {
	brackets, between, from, to := "{}", ",", row, row+1
	switch v.Type.Kind {
	case types.KindArray:
		brackets, from, to = "[]", int(v.Offsets[row]), int(v.Offsets[row+1])
	case types.KindMap:
		between, from, to = " ->", int(v.Offsets[row]), int(v.Offsets[row+1])
	case types.KindStruct:
	default:
		return w.scalars.Append(dst, v, row)
	}
	dst = append(dst, brackets[0])
	for at := from; at < to && !r.Overruns(dst); at++ {
		for i, child := range v.Children {
			if i > 0 {
				dst = append(dst, between...)
			} else if at > from {
				dst = append(dst, ',')
			}
			if child.IsNull(at) {
				dst = append(dst, w.innerNull...)
			} else if i > 0 || at > from {
				dst = w.append(append(dst, ' '), r, child, at)
			} else {
				dst = w.append(dst, r, child, at)
			}
		}
	}
	return append(dst, brackets[1])
}
