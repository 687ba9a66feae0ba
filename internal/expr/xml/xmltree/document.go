// Package xmltree reads an XML text into a flat list of its parts, and walks that for XPath.
// It fetches nothing, and expands no entity but the five of XML and those for characters.
package xmltree

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Deepest is how far elements may nest.
const Deepest = 1000

// ErrTooDeep is the fault of a text whose elements nest further.
var ErrTooDeep = errors.New("elements nest deeper than the limit of 1000")

// Kind is the sort of an event.
type Kind uint8

// The kinds. The first event of a document is Begin, and the last is Stop: the text has ended, or is malformed from there on.
const (
	Begin Kind = iota
	Start
	End
	Text
	Comment
	Instruction
	Stop
)

// Attribute is one of an element.
type Attribute struct{ Name, Value string }

// Event is a tag, a text or a comment. Names keep their prefixes, as Spark knows nothing of namespaces.
type Event struct {
	Kind       Kind
	Name, Text string
	Attributes []Attribute
	// These are places among the events. previous is 0 for a first child, and after is the event that follows all within this one.
	parent, previous, after int32
	// firstPiece is the length of a text up to the first edge of a CDATA section.
	firstPiece int32
}

// After returns the place of the event that follows all within this one, which if it is a tag must have been closed.
func (e *Event) After() int { return int(e.after) }

// Document is a text that has been read. It can be used again for another.
type Document struct {
	Events []Event
	// Err says why the text is malformed. The events up to there are sound.
	Err error
	// DeclaresAttributes says that the text has a DTD which may give attributes their defaults.
	DeclaresAttributes bool

	text       string
	attributes []Attribute
	// parent is the element that is open, and last its latest child.
	parent, last int32
	depth        int
	hasRoot      bool
	// joined is the last event's text, while pieces are added to it.
	joined []byte
}

// Bytes returns about the most memory that reading a text takes.
func Bytes(text string) int64 {
	const tagBytes, attributeBytes = 3 * 80, 3 * 48
	return int64(2*len(text) + tagBytes*strings.Count(text, "<") + attributeBytes*strings.Count(text, "="))
}

// Parse reads a text.
func (d *Document) Parse(text string) {
	text = withoutDeclaration(text)
	*d = Document{Events: append(d.Events[:0], Event{Kind: Begin}), attributes: d.attributes[:0], text: text}
	decoder := xml.NewDecoder(strings.NewReader(text))
	for d.Err == nil {
		from := decoder.InputOffset()
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			if d.depth > 0 || !d.hasRoot {
				d.Err = errors.New("it ends before a root element does")
			}
			break
		} else if d.Err = err; err == nil {
			d.Err = d.add(token, text[from:decoder.InputOffset()])
		}
	}
	d.Events[0].after = int32(len(d.Events))
	d.Events = append(d.Events, Event{Kind: Stop})
}

var declaration = lazyregexp.New(`^<\?xml\s+version\s*=\s*["']1\.[01]["'](\s+encoding\s*=\s*["'][\w.-]+["'])?(\s+standalone\s*=\s*["'](yes|no)["'])?\s*\?>`)

// withoutDeclaration drops what names an encoding, since a string has been decoded already.
func withoutDeclaration(text string) string {
	if !strings.HasPrefix(text, "<?xml") {
		return text
	}
	return text[len(declaration().FindString(text)):]
}

// add takes a token, which was written as raw.
func (d *Document) add(token xml.Token, raw string) error {
	switch t := token.(type) {
	case xml.StartElement:
		return d.start(t, raw)
	case xml.EndElement:
		name := d.Events[d.parent].Name
		if d.depth == 0 || name != fullName(t.Name) {
			return fmt.Errorf("</%s> closes no such element", fullName(t.Name))
		}
		d.Events = append(d.Events, Event{Kind: End, Name: name})
		d.Events[d.parent].after = int32(len(d.Events))
		d.parent, d.last, d.depth = d.Events[d.parent].parent, d.parent, d.depth-1
	case xml.CharData:
		if d.depth > 0 {
			d.addText(t, raw)
		} else if !IsSpace(raw) {
			return errors.New("it has text outside the root element")
		}
	case xml.Comment:
		d.addChild(Event{Kind: Comment, Text: string(t)})
	case xml.ProcInst:
		if strings.EqualFold(t.Target, "xml") {
			return errors.New("its XML declaration is malformed, or is not at the start")
		}
		d.addChild(Event{Kind: Instruction, Name: t.Target, Text: string(t.Inst)})
	case xml.Directive:
		if d.hasRoot || !strings.HasPrefix(raw, "<!DOCTYPE") {
			return errors.New("it has <! in the wrong place")
		}
		d.DeclaresAttributes = strings.Contains(raw, "<!ATTLIST")
	}
	return nil
}

func (d *Document) addChild(e Event) {
	at := int32(len(d.Events))
	e.parent, e.previous, e.after = d.parent, d.last, at+1
	d.Events, d.last = append(d.Events, e), at
}

func (d *Document) addText(text []byte, raw string) {
	if last := &d.Events[len(d.Events)-1]; last.Kind == Text {
		if d.joined == nil {
			d.joined = []byte(last.Text)
		}
		d.joined = append(d.joined, text...)
		last.Text = vector.View(d.joined)
	} else if len(text) > 0 {
		if d.joined = nil; string(text) != raw {
			raw = string(text)
		}
		d.addChild(Event{Kind: Text, Text: raw, firstPiece: int32(len(raw))})
	}
}

func (d *Document) start(t xml.StartElement, raw string) error {
	switch {
	case d.depth == Deepest:
		return ErrTooDeep
	case d.depth == 0 && d.hasRoot:
		return errors.New("it has a second root element")
	case slices.ContainsFunc(t.Attr, func(a xml.Attr) bool { return strings.ContainsAny(a.Value, "\t\n") }):
		t = withSpacesFolded(t, raw)
	}
	first := len(d.attributes)
	for _, a := range t.Attr {
		d.attributes = append(d.attributes, Attribute{fullName(a.Name), a.Value})
	}
	slices.SortFunc(t.Attr, func(a, b xml.Attr) int {
		return cmp.Or(cmp.Compare(a.Name.Local, b.Name.Local), cmp.Compare(a.Name.Space, b.Name.Space))
	})
	for i := 1; i < len(t.Attr); i++ {
		if t.Attr[i].Name == t.Attr[i-1].Name {
			return fmt.Errorf("an element has the attribute %s twice", fullName(t.Attr[i].Name))
		}
	}
	d.addChild(Event{Kind: Start, Name: fullName(t.Name), Attributes: d.attributes[first:]})
	d.parent, d.last, d.depth, d.hasRoot = d.last, 0, d.depth+1, true
	return nil
}

// withSpacesFolded reads a tag again, since XML makes spaces of the tabs and line ends that are written out in a value.
func withSpacesFolded(t xml.StartElement, raw string) xml.StartElement {
	for _, space := range [...]string{"\r\n", "\r", "\n", "\t"} {
		raw = strings.ReplaceAll(raw, space, " ")
	}
	token, _ := xml.NewDecoder(strings.NewReader(raw)).RawToken() // It has been read once.
	if folded, ok := token.(xml.StartElement); ok {
		return folded
	}
	return t
}

func fullName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// LocalName returns a name without its prefix.
func LocalName(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// IsSpace reports whether a text has nothing but white space.
func IsSpace(text string) bool { return strings.TrimLeft(text, " \t\r\n") == "" }
