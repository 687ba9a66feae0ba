package xml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/expr/xml/xmltree"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveFromXML(r *expr.Request) logical.Expr {
	switch t, ok := textual.TakeSchema(r); {
	case !ok:
		return expr.UntypedNull()
	case t.Kind != types.KindStruct && t.Kind != types.KindVariant:
		return r.Mismatch(diag.InvalidXMLSchema.With(r.ShownCall(), t), "%s is not a struct or a variant", t)
	case t.Holds(textual.HasOtherKeys):
		return r.Mismatch(diag.InvalidXMLMapKeyType.With(r.ShownCall(), t), "the keys of a map must be strings")
	case t.Holds(textual.Is(types.KindTime)):
		return r.Mismatch(diag.UnsupportedTimeType.With(), "values of TIME cannot be read from XML")
	default:
		textual.RefuseTypes(r, t, func(t types.Type) bool { return t.Kind == types.KindMap && t.Fields[1].Type.Kind == types.KindArray })
		return textual.Format(newDecoder).Call(r, t)
	}
}

// decoder reads events in turn. After a value that is not of its type it goes on from where it stands, as Spark does,
// so the end of that element is taken for the end of its parent.
type decoder struct {
	*textual.Record
	*source
	root     *textual.Node
	wildcard string
	// markup is a string in which elements are kept as text.
	markup   *textual.Node
	variants *textual.Variants
	text     []byte
}

func newDecoder(r *textual.Record) textual.Decoder {
	d := &decoder{Record: r, source: newSource(r.Options), variants: textual.NewVariants(r), wildcard: r.Options.Text("wildcardColName", "xs_any")}
	r.Only("singleVariantColumn")
	d.root, d.markup = d.readers.Tree(types.Field{Type: r.Type}), d.readers.Tree(types.Field{Type: types.String})
	return d.decode
}

func (d *decoder) decode(text string) types.Value {
	if d.Hold(xmltree.Bytes(text)); d.Full() {
		return types.NullValue
	}
	root := d.open(text)
	if root == nil {
		return d.Refuse(d.document.Err.Error())
	} else if d.root.Type.Kind == types.KindVariant {
		value, _ := d.readVariant(root)
		return value
	}
	fields := d.Nulls(len(d.root.Parts))
	if !d.readAttributes(root, d.root, fields) {
		return types.NullValue
	}
	value, _ := d.readStruct(d.root, fields)
	return value
}

// find returns the place of a struct's field, or -1.
func (d *decoder) find(n *textual.Node, name string) int {
	if at := n.Find(name, 0); at >= 0 || d.CaseSensitive {
		return at
	}
	return slices.IndexFunc(n.Parts, func(part *textual.Node) bool { return strings.EqualFold(part.Name, name) })
}

func (d *decoder) readAttributes(e *xmltree.Event, n *textual.Node, fields []types.Value) (ok bool) {
	for _, a := range d.attributes(e) {
		d.text = append(append(d.text[:0], d.attributePrefix...), d.name(a.Name)...)
		if at := d.find(n, vector.View(d.text)); at >= 0 {
			if fields[at], ok = d.readText(a.Value, n.Parts[at]); !ok {
				return false
			}
		}
	}
	return true
}

// readStruct reads up to the end of an element. If a child did not fit, it returns the others and false.
func (d *decoder) readStruct(n *textual.Node, fields []types.Value) (_ types.Value, sound bool) {
	d.Count(n.Width - len(n.Parts))
	for sound = true; !d.Full(); {
		switch e := d.next(); {
		case d.broken(e):
			return d.Refuse(d.document.Err.Error()), false
		case e.Kind == xmltree.Start:
			sound = d.readChild(e, n, fields) && sound
		case e.Kind != xmltree.Text:
			return types.Value{Items: fields}, sound
		case !xmltree.IsSpace(e.Text):
			if at := n.Find(d.valueTag, 0); at >= 0 {
				value, ok := d.readText(e.Text, itemOf(n.Parts[at]))
				if !ok {
					return types.NullValue, false
				}
				d.store(&fields[at], n.Parts[at], value)
			}
		}
	}
	return types.NullValue, false
}

// itemOf returns what one element is to a field, which if it is an array takes many.
func itemOf(field *textual.Node) *textual.Node {
	if field.Type.Kind == types.KindArray {
		return field.Parts[0]
	}
	return field
}

func (d *decoder) store(place *types.Value, field *textual.Node, value types.Value) {
	if field.Type.Kind == types.KindArray {
		d.Count(2 * field.Parts[0].Width)
		value = types.Value{Items: append(place.Items, value)}
	}
	*place = value
}

func (d *decoder) readChild(e *xmltree.Event, n *textual.Node, fields []types.Value) bool {
	var value types.Value
	at, ok := d.find(n, d.name(e.Name)), false
	if at < 0 {
		at = n.Find(d.wildcard, 0)
		if value, ok = d.readContent(e, d.markup, nil); at < 0 {
			return ok
		} else if itemOf(n.Parts[at]).Type.Kind != types.KindString {
			d.Misfit(&n.Parts[at].Field, value.Str)
			return false
		}
	} else if item := itemOf(n.Parts[at]); item.Type.Kind == types.KindStruct {
		value, ok = d.readElement(e, item)
	} else if item == n.Parts[at] {
		value, ok = d.readContent(e, item, e.Attributes)
	} else {
		value, ok = d.readContent(e, item, nil)
	}
	if ok {
		d.store(&fields[at], n.Parts[at], value)
	}
	return ok
}

// readElement reads a struct with its attributes, which win over children of the same name.
func (d *decoder) readElement(e *xmltree.Event, n *textual.Node) (types.Value, bool) {
	fields := d.Nulls(len(n.Parts))
	if !d.readAttributes(e, n, fields) {
		return types.NullValue, false
	}
	value, ok := d.readStruct(n, fields)
	return value, ok && d.readAttributes(e, n, fields)
}

// readContent reads what follows the tag e, up to its end. Only a map takes the attributes.
func (d *decoder) readContent(e *xmltree.Event, n *textual.Node, attributes []xmltree.Attribute) (types.Value, bool) {
	switch first, kind := d.peek(), n.Type.Kind; {
	case first.Kind == xmltree.Stop:
		return types.NullValue, false
	case kind == types.KindVariant:
		return d.readVariant(e)
	case first.Kind == xmltree.End:
		return types.Value{Null: kind != types.KindString || d.hasNull && d.null == ""}, d.leave()
	case kind == types.KindString:
		text, ok := d.readMarkup()
		value, _ := d.readText(text, n)
		return value, ok
	case kind == types.KindStruct:
		return d.readStruct(n, d.Nulls(len(n.Parts)))
	case kind == types.KindMap && first.Kind == xmltree.Start:
		return d.readMap(n, attributes)
	case first.Kind == xmltree.Start, kind == types.KindArray:
		d.Misfit(&n.Field, cmp.Or(first.Text, "<"+first.Name+">"))
		return types.NullValue, false
	case xmltree.IsSpace(first.Text):
		for d.peek().Kind == xmltree.Text && xmltree.IsSpace(d.peek().Text) {
			d.next()
		}
		return d.readContent(e, n, attributes)
	default:
		value, ok := d.readText(first.Text, n)
		if ok {
			if d.next(); !d.leave() {
				d.Misfit(&n.Field, first.Text+"...")
				return value, false
			}
		}
		return value, ok
	}
}

// leave moves past the next event that is not white space, and reports whether that ended an element.
func (d *decoder) leave() bool {
	e := d.next()
	for e.Kind == xmltree.Text && xmltree.IsSpace(e.Text) {
		e = d.next()
	}
	return e.Kind == xmltree.End
}

// readMarkup returns all up to the end of an element, with the tags but with nothing escaped.
func (d *decoder) readMarkup() (string, bool) {
	if first := d.peek(); first.Kind == xmltree.Text && d.document.Events[d.at+1].Kind == xmltree.End {
		d.at += 2
		return first.Text, true
	}
	d.text = d.text[:0]
	for depth := 0; ; {
		switch e := d.next(); e.Kind {
		case xmltree.Start:
			d.text, depth = append(append(d.text, '<'), e.Name...), depth+1
			for _, a := range e.Attributes {
				d.text = fmt.Appendf(d.text, ` %s="%s"`, a.Name, a.Value)
			}
			d.text = append(d.text, '>')
		case xmltree.Text:
			d.text = append(d.text, e.Text...)
		default:
			if depth--; depth < 0 || e.Kind == xmltree.Stop {
				return d.Keep(d.text), e.Kind == xmltree.End
			}
			d.text = append(append(append(d.text, "</"...), e.Name...), '>')
		}
	}
}

// readMap gives a repeated key its last value.
func (d *decoder) readMap(n *textual.Node, attributes []xmltree.Attribute) (types.Value, bool) {
	var entries []types.Value
	places, values, ok := map[string]int{}, n.Parts[1], true
	put := func(key string) func(types.Value, bool) {
		return func(value types.Value, fits bool) {
			if at, known := places[key]; known {
				entries[at] = value
			} else {
				entries, places[key] = append(entries, types.Value{Str: key}, value), len(entries)+1
				d.Count(2 + 2*values.Width)
			}
			ok = ok && fits && !d.Full()
		}
	}
	for _, a := range attributes {
		put(d.attributePrefix + a.Name)(d.readText(a.Value, values))
	}
	for ok {
		switch e := d.next(); {
		case e.Kind == xmltree.Start:
			put(d.name(e.Name))(d.readContent(e, values, nil))
		case e.Kind != xmltree.Text:
			return types.Value{Items: entries}, !d.broken(e)
		case !xmltree.IsSpace(e.Text):
			put(d.valueTag)(d.readText(e.Text, values))
		}
	}
	return types.NullValue, false
}
