package xml

import (
	"cmp"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/expr/xml/xmltree"
)

type inference struct {
	*source
	typed, decimals bool
}

// infer is schema_of_xml.
func infer(text string, o *textual.Options) *textual.Shape {
	i, failFast := inference{newSource(o), o.Bool("inferSchema", true), o.Bool("prefersDecimal", false)}, o.FailFast()
	shape := textual.Object()
	if root := i.open(text); root != nil {
		i.addAttributes(shape, root)
		if i.addContent(shape) {
			return cmp.Or(shape.Settle(false), textual.Object())
		}
	}
	if failFast {
		o.Fail(diag.MalformedRecord.With(o.CorruptColumn(), "FAILFAST"), "%q is malformed: %v", expr.Shorten(text), i.document.Err)
	}
	shape = textual.Object()
	shape.Add(textual.Member{Name: o.CorruptColumn(), Shape: textual.Plain(types.String)})
	return shape
}

// add makes an array of a name that comes again.
func (i inference) add(to *textual.Shape, name string, shape *textual.Shape) {
	known := to.Member(i.key(name))
	if known == nil {
		to.Add(textual.Member{Name: name, Key: i.key(name), Shape: shape})
		return
	} else if known.Element == nil {
		known.Shape = textual.ArrayOf(known.Shape)
	}
	known.Element = textual.Merge(known.Element, shape, i.reconcile)
}

// reconcile merges one value with many, and a text with an element that has a text beside its attributes.
func (i inference) reconcile(a, b *textual.Shape) *textual.Shape {
	if a.Element != nil || b.Element != nil {
		return textual.ArrayOf(textual.Merge(cmp.Or(a.Element, a), cmp.Or(b.Element, b), i.reconcile))
	} else if b.Type.Kind == types.KindStruct {
		a, b = b, a
	}
	if text := a.Member(i.key(i.valueTag)); text != nil {
		text.Shape = textual.Merge(text.Shape, b, i.reconcile)
		return a
	}
	return textual.Plain(types.String)
}

func (i inference) addAttributes(to *textual.Shape, e *xmltree.Event) {
	for _, a := range i.attributes(e) {
		text, isNull := i.cleaned(a.Value)
		if isNull {
			text = ""
		}
		name := i.attributePrefix + i.name(a.Name)
		to.Add(textual.Member{Name: name, Key: i.key(name), Shape: textual.Plain(i.typeOf(text))})
	}
}

// addContent reads up to the end of an element, and reports whether that is well formed.
func (i inference) addContent(to *textual.Shape) bool {
	for {
		switch e := i.next(); {
		case e.Kind == xmltree.Start:
			child := textual.Object()
			if !i.addContent(child) {
				return false
			}
			i.add(to, i.name(e.Name), i.withAttributes(child, e))
		case e.Kind != xmltree.Text:
			return !i.broken(e)
		case !xmltree.IsSpace(e.Text):
			text, _ := i.cleaned(e.Text)
			i.add(to, i.valueTag, textual.Plain(i.typeOf(text)))
		}
	}
}

// withAttributes returns an element's shape, which is that of its text if it has nothing else.
func (i inference) withAttributes(content *textual.Shape, e *xmltree.Event) *textual.Shape {
	switch text := content.Member(i.key(i.valueTag)); {
	case len(i.attributes(e)) > 0:
		i.addAttributes(content, e)
	case len(content.Members) == 0:
		return textual.Plain(types.Null)
	case len(content.Members) == 1 && text != nil && text.Type.Kind < types.KindArray:
		return text.Shape
	}
	return content
}

func (i inference) typeOf(text string) types.Type {
	if !i.typed {
		return types.String
	} else if text == "" {
		return types.Null
	}
	fits := func(t types.Type, text string) bool { return i.readers.Of(t).Fits(text) }
	if unsigned, _ := cutSign(text); unsigned != "" && (unsigned[0]-'0' < 10 || unsigned[0] == '.') && !strings.ContainsAny(text[len(text)-1:], "dDfF") {
		switch exact, isDecimal := textual.DecimalOf(strings.ReplaceAll(text, ",", "")); {
		case fits(types.Int64, unsigned):
			return types.Int64
		case i.decimals && isDecimal:
			return exact
		case fits(types.Float64, unsigned):
			return types.Float64
		}
	}
	if fits(types.Bool, text) {
		return types.Bool
	} else if fits(types.Date, text) {
		return types.Date
	} else if t, ok := i.readers.Moment(text); ok {
		return t
	}
	return types.String
}
