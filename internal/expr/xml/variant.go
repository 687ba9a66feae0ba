package xml

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/xml/xmltree"
)

// part is an attribute, a text or a child of an element that becomes a variant.
type part struct {
	name, key, text string
	// tag is the place of a child among the events, or 0.
	tag int
}

// readVariant reads the element whose tag has just been passed.
func (d *decoder) readVariant(tag *xmltree.Event) (types.Value, bool) {
	start := d.at
	for depth := 1; depth > 0; {
		switch d.next().Kind {
		case xmltree.Start:
			depth++
		case xmltree.End:
			depth--
		case xmltree.Stop:
			return d.Refuse(d.document.Err.Error()), false
		}
	}
	end := d.at
	d.addElement(tag, start)
	d.at = end
	return d.variants.Value()
}

// addElement makes an object of an element's parts, unless it has only text. A name that comes again is an array.
func (d *decoder) addElement(tag *xmltree.Event, start int) {
	var parts []part
	add := func(name, text string, tag int) { parts = append(parts, part{name, d.key(name), text, tag}) }
	for _, a := range d.attributes(tag) {
		add(d.attributePrefix+d.name(a.Name), a.Value, 0)
	}
	for at := start; d.document.Events[at].Kind != xmltree.End; at = d.document.Events[at].After() {
		if e := &d.document.Events[at]; e.Kind == xmltree.Start {
			add(d.name(e.Name), "", at)
		} else if e.Kind == xmltree.Text && !xmltree.IsSpace(e.Text) {
			add(d.valueTag, e.Text, 0)
		}
	}
	if len(parts) == 0 {
		d.variants.Null()
		return
	} else if !slices.ContainsFunc(parts, func(p part) bool { return p.name != d.valueTag }) {
		d.addPart(parts[0])
		return
	}
	slices.SortStableFunc(parts, func(a, b part) int { return strings.Compare(a.key, b.key) })
	d.variants.Begin()
	for len(parts) > 0 {
		alike := 1
		for alike < len(parts) && parts[alike].key == parts[0].key {
			alike++
		}
		d.addField(parts[:alike])
		parts = parts[alike:]
	}
	d.variants.EndObject()
}

func (d *decoder) addField(parts []part) {
	if d.variants.Key(parts[0].name); len(parts) == 1 {
		d.addPart(parts[0])
		return
	}
	d.variants.Begin()
	for _, p := range parts {
		d.variants.Element()
		d.addPart(p)
	}
	d.variants.EndArray()
}

func (d *decoder) addPart(p part) {
	switch text, isNull := d.cleaned(p.text); {
	case p.tag > 0:
		d.addElement(&d.document.Events[p.tag], p.tag+1)
	case isNull:
		d.variants.Null()
	case !d.variants.Truth(text) && !d.variants.Number(text):
		d.variants.Text(text)
	}
}

// variant writes an object as an element, and an array as an element for each of its own.
func (w *writer) variant(name string, v variant.Value) {
	switch kind := v.Kind(); {
	case w.row.Overruns(w.text):
	case kind == variant.Object:
		w.open(name)
		fields := v.Members()
		for _, attributes := range [...]bool{true, false} {
			for i := range fields.Len {
				if w.isAttribute(fields.Key(i)) == attributes {
					w.variant(fields.Key(i), fields.At(i))
				}
			}
		}
		w.close(name)
	case kind == variant.Array:
		elements := v.Members()
		for i := range elements.Len {
			if element := elements.At(i); element.Kind() == variant.Array {
				w.variant(w.itemName, element)
			} else {
				w.variant(name, element)
			}
		}
	case kind == variant.Null && !w.hasNull:
		w.open(name)
		w.close(name)
	case w.isAttribute(name):
		w.attribute(name[len(w.attributePrefix):], w.spellVariant(v))
	case name == w.valueTag:
		w.characters(w.spellVariant(v))
	default:
		w.open(name)
		w.characters(w.spellVariant(v))
		w.close(name)
	}
}

// spellVariant returns the text of one that has no parts, which lasts until the next call.
func (w *writer) spellVariant(v variant.Value) string {
	switch v.Kind() {
	case variant.Null:
		return w.null
	case variant.String:
		return v.Text()
	case variant.Date:
		w.scratch = w.scalars.AppendMoment(w.scratch[:0], types.KindDate, v.Int())
	case variant.Timestamp:
		w.scratch = w.scalars.AppendMoment(w.scratch[:0], types.KindTimestamp, v.Int())
	case variant.TimestampNTZ:
		w.scratch = w.scalars.AppendMoment(w.scratch[:0], types.KindTimestampNTZ, v.Int())
	case variant.Decimal:
		unscaled, scale := v.Decimal()
		if w.scratch = spell.AppendJavaDecimal(w.scratch[:0], unscaled, scale); scale == 0 {
			w.scratch = withoutEndingZeros(w.scratch)
		}
	default:
		w.scratch = spell.AppendVariant(w.scratch[:0], v, time.UTC)
	}
	return strings.Trim(vector.View(w.scratch), `"`)
}

// withoutEndingZeros respells a whole number as Java does once those are stripped: 1200 is 1.2E+3.
func withoutEndingZeros(number []byte) []byte {
	first, kept := bytes.IndexAny(number, "123456789"), len(bytes.TrimRight(number, "0"))
	if first < 0 || kept == len(number) {
		return number
	}
	exponent := len(number) - first - 1
	if number = number[:kept]; kept > first+1 {
		number = slices.Insert(number, first+1, '.')
	}
	return strconv.AppendInt(append(number, "E+"...), int64(exponent), 10)
}
