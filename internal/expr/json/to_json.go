package json

import (
	"encoding/base64"
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/json/jsontext"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveToJSON(r *expr.Request) logical.Expr {
	if !textual.TakeOptions(r, 1) {
		return expr.UntypedNull()
	}
	t := r.TypeOf(0)
	if !isDocument(t) && t.Kind != types.KindNull {
		return notDocument(r, t)
	}
	textual.RefuseTypes(r, t, func(t types.Type) bool { return t.Kind == types.KindTime || textual.HasKeysWithoutSpelling(t) })
	return textual.Checked(r, types.String, func(o *textual.Options) { newWriter(o) })
}

func toJSON(s *expr.Site) expr.Kernel {
	w := newWriter(textual.OptionsOf(s.Call, s.Settings))
	return expr.Texts(func(r *expr.Row) ([]byte, error) {
		w.row = r
		return w.append(r.Room, r.Vectors[0], r.At), nil
	})(s)
}

type writer struct {
	scalars           textual.Writer
	keepNulls, pretty bool
	escapeFrom        rune
	row               *expr.Row
	// depth counts the objects that are open.
	depth int
	text  []byte
}

func newWriter(o *textual.Options) *writer {
	w := &writer{scalars: textual.NewWriter(o), keepNulls: !o.Bool("ignoreNullFields", !o.Mode.KeepJSONNulls), pretty: o.Bool("pretty", false), escapeFrom: jsontext.EscapeNone}
	if o.Bool("writeNonAsciiCharacterAsCodePoint", false) {
		w.escapeFrom = jsontext.EscapeBeyondASCII
	}
	return w
}

// append stops adding items once the text is too long, since the call will then fail.
func (w *writer) append(dst []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		return append(dst, "null"...)
	case kind == types.KindStruct:
		dst = w.openObject(dst)
		for i, field := range v.Children {
			if w.keepNulls || !field.IsNull(row) {
				dst = append(w.append(w.appendName(dst, v.Type.Fields[i].Name), field, row), ',')
			}
		}
		return w.closeObject(dst)
	case kind == types.KindMap:
		dst = w.openObject(dst)
		for at := int(v.Offsets[row]); at < int(v.Offsets[row+1]) && !w.row.Overruns(dst); at++ {
			w.text = textual.AppendStored(w.text[:0], v.Children[0], at)
			dst = append(w.append(w.appendName(dst, vector.View(w.text)), v.Children[1], at), ',')
		}
		return w.closeObject(dst)
	case kind == types.KindArray:
		return w.appendArray(dst, v.Children[0], int(v.Offsets[row]), int(v.Offsets[row+1]))
	case kind == types.KindString:
		return jsontext.AppendString(dst, v.StringAt(row), w.escapeFrom)
	case kind == types.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), vector.ViewBytes(v.StringAt(row))), '"')
	case kind == types.KindVariant:
		return w.scalars.Append(dst, v, row)
	case kind > types.KindDecimal, v.Type.IsFloating() && !(math.Abs(v.Floats()[row]) <= math.MaxFloat64):
		w.text = w.scalars.Append(w.text[:0], v, row)
		return jsontext.AppendString(dst, vector.View(w.text), w.escapeFrom)
	}
	return w.scalars.Append(dst, v, row)
}

func (w *writer) appendArray(dst []byte, elements *vector.Vector, from, to int) []byte {
	dst = append(dst, '[')
	for at := from; at < to && !w.row.Overruns(dst); at++ {
		if at > from {
			dst = append(dst, ',')
		}
		dst = w.append(w.space(dst), elements, at)
	}
	return append(w.space(dst), ']')
}

func (w *writer) openObject(dst []byte) []byte {
	w.depth++
	return append(dst, '{')
}

func (w *writer) appendName(dst []byte, name string) []byte {
	return w.space(append(w.space(jsontext.AppendString(w.newLine(dst), name, w.escapeFrom)), ':'))
}

func (w *writer) closeObject(dst []byte) []byte {
	if w.depth--; dst[len(dst)-1] == '{' {
		return append(w.space(dst), '}')
	}
	return append(w.newLine(dst[:len(dst)-1]), '}')
}

func (w *writer) space(dst []byte) []byte {
	if w.pretty {
		return append(dst, ' ')
	}
	return dst
}

func (w *writer) newLine(dst []byte) []byte {
	if w.pretty {
		dst = append(dst, '\n')
		for range w.depth {
			dst = append(dst, "  "...)
		}
	}
	return dst
}
