package xml

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveToXML(r *expr.Request) logical.Expr {
	if !textual.TakeOptions(r, 1) {
		return expr.UntypedNull()
	}
	if kind := r.TypeOf(0).Kind; kind != types.KindStruct && kind != types.KindVariant && kind != types.KindNull {
		return r.WrongType(0, "struct")
	}
	textual.RefuseTypes(r, r.TypeOf(0), textual.HasKeysWithoutSpelling)
	return textual.Checked(r, types.String, func(o *textual.Options) { newWriter(o) })
}

// writer says which elements and attributes a value makes.
type writer struct {
	markup
	naming
	scalars          textual.Writer
	rowTag, itemName string
	row              *expr.Row
	scratch          []byte
}

func newWriter(o *textual.Options) *writer {
	w := &writer{
		markup: markup{indent: o.Text("indent", "    "), checksNames: o.Bool("validateName", true)}, naming: namingOf(o), scalars: textual.NewWriter(o),
		rowTag: textual.Trim(o.Text("rowTag", "ROW")), itemName: o.Text("arrayElementName", "item"),
	}
	o.Require(w.attributePrefix != "", "attributePrefix", "is empty")
	o.Require(w.rowTag != "" && w.rowTag[0] != '<' && !strings.HasSuffix(w.rowTag, ">"), "rowTag", "is empty or has angle brackets")
	return w
}

func toXML(s *expr.Site) expr.Kernel {
	return expr.Texts(newWriter(textual.OptionsOf(s.Call, s.Settings)).document)(s)
}

func (w *writer) document(r *expr.Row) ([]byte, error) {
	w.row = r
	w.begin(r.Room)
	if w.element(w.rowTag, r.Vectors[0], r.At); w.fault != nil {
		return nil, r.Fail(diag.InvalidParameterValue.With("struct", r.Name), "%s: %v", r.Name, w.fault)
	} else if w.indent == "" {
		w.text = append(w.text, '\n')
	}
	return w.text, nil
}

func (w *writer) isAttribute(name string) bool {
	return strings.HasPrefix(name, w.attributePrefix) && name != w.valueTag
}

// member writes a field or an entry. An array is an element for each of its own.
func (w *writer) member(name string, v *vector.Vector, row int) {
	switch {
	case v.IsNull(row) && !w.hasNull:
	case w.isAttribute(name):
		if w.scratch = append(w.scratch[:0], w.null...); !v.IsNull(row) {
			if v.Type.Holds(textual.HasNoSpelling) {
				w.fail("the attribute %s cannot be of %s", name, v.Type)
			}
			w.scratch = textual.AppendStored(w.scratch[:0], v, row)
		}
		w.attribute(name[len(w.attributePrefix):], vector.View(w.scratch))
	case v.Type.Kind == types.KindArray && !v.IsNull(row):
		for at := int(v.Offsets[row]); at < int(v.Offsets[row+1]) && !w.row.Overruns(w.text); at++ {
			w.element(name, v.Children[0], at)
		}
	default:
		w.element(name, v, row)
	}
}

func (w *writer) element(name string, v *vector.Vector, row int) {
	switch {
	case v.IsNull(row) && !w.hasNull:
	case name == w.valueTag:
		w.content(v, row)
	case v.Type.Kind == types.KindVariant && !v.IsNull(row):
		w.variant(name, variant.Open(v.StringAt(row)))
	default:
		w.open(name)
		w.content(v, row)
		w.close(name)
	}
}

func (w *writer) content(v *vector.Vector, row int) {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		w.characters(w.null)
	case kind == types.KindArray:
		for at := int(v.Offsets[row]); at < int(v.Offsets[row+1]) && !w.row.Overruns(w.text); at++ {
			w.member(w.itemName, v.Children[0], at)
		}
	case kind == types.KindStruct || kind == types.KindMap:
		w.members(v, row, true)
		w.members(v, row, false)
	case kind > types.KindTimestampNTZ:
		w.fail("a value of %s cannot be written as XML", v.Type)
	default:
		w.scratch = w.scalars.Append(w.scratch[:0], v, row)
		w.characters(vector.View(w.scratch))
	}
}

// members writes either the attributes of a struct or a map, or the rest.
func (w *writer) members(v *vector.Vector, row int, attributes bool) {
	if v.Type.Kind == types.KindStruct {
		for i, field := range v.Children {
			if name := v.Type.Fields[i].Name; w.isAttribute(name) == attributes {
				w.member(name, field, row)
			}
		}
		return
	}
	for at := int(v.Offsets[row]); at < int(v.Offsets[row+1]) && !w.row.Overruns(w.text); at++ {
		if name := keyAt(v.Children[0], at); w.isAttribute(name) == attributes {
			w.member(name, v.Children[1], at)
		}
	}
}

func keyAt(keys *vector.Vector, at int) string {
	if keys.Type.Kind == types.KindString {
		return keys.StringAt(at)
	}
	return string(textual.AppendStored(nil, keys, at))
}
