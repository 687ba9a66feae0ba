// Package xml holds the functions that read and write XML.
package xml

import (
	"errors"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/expr/xml/xmltree"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Functions lists those that turn XML into structs and back.
func Functions() []expr.Scalar {
	return []expr.Scalar{
		{Usage: "from_xml(xml, schema[, options])", Summary: "The root element as a struct of a schema such as '_id INT, name STRING', in which _ marks an attribute.",
			Resolve: resolveFromXML, Kernel: textual.Format(newDecoder).Kernel, Traits: logical.MayBeNull},
		{Usage: "to_xml(struct[, options])", Summary: "A struct or a variant as XML.", Resolve: resolveToXML, Kernel: toXML, Traits: logical.MayBeNull},
		{Usage: "schema_of_xml(xml[, options])", Summary: "The schema of a constant text, for from_xml.", Resolve: textual.Inferring("xml", infer)},
	}
}

// naming says how attributes and loose text become fields, in both directions.
type naming struct {
	attributePrefix, valueTag string
	// null is the spelling of NULL, if hasNull.
	null    string
	hasNull bool
}

func namingOf(o *textual.Options) naming {
	n := naming{attributePrefix: o.Text("attributePrefix", "_"), valueTag: o.Text("valueTag", "_VALUE")}
	n.null, n.hasNull = o.Lookup("nullValue")
	o.Require(n.valueTag != "", "valueTag", "is empty")
	o.Require(n.valueTag != n.attributePrefix, "valueTag", "is also the attributePrefix")
	return n
}

// source reads documents under the options that from_xml and schema_of_xml share.
type source struct {
	naming
	options                               *textual.Options
	readers                               *textual.Readers
	skipAttributes, skipPrefixes, trimmed bool

	document xmltree.Document
	// at is the next event.
	at int
}

func newSource(o *textual.Options) *source {
	o.Only("rowValidationXSDPath")
	return &source{
		naming: namingOf(o), options: o, readers: textual.NewReaders(o, textual.Spelling{PrefersDate: true}),
		skipAttributes: o.Bool("excludeAttribute", false), skipPrefixes: o.Bool("ignoreNamespace", false), trimmed: o.Bool("ignoreSurroundingSpaces", true),
	}
}

// open moves into the root element of a text, and returns its tag, or nil if there is none.
func (s *source) open(text string) *xmltree.Event {
	s.document.Parse(text)
	if errors.Is(s.document.Err, xmltree.ErrTooDeep) {
		s.options.Fail(diag.InvalidParameterValue.With("xml", s.options.Function), "%v", s.document.Err)
		return nil
	}
	s.at = 1
	if root := s.next(); root.Kind == xmltree.Start {
		return root
	}
	return nil
}

// peek returns the next event that is no comment or instruction.
func (s *source) peek() *xmltree.Event {
	for kind := s.document.Events[s.at].Kind; kind == xmltree.Comment || kind == xmltree.Instruction; kind = s.document.Events[s.at].Kind {
		s.at++
	}
	return &s.document.Events[s.at]
}

// next is peek, and moves past any event but the last.
func (s *source) next() *xmltree.Event {
	e := s.peek()
	if e.Kind != xmltree.Stop {
		s.at++
	}
	return e
}

// broken reports whether an event is the place from which the text is malformed.
func (s *source) broken(e *xmltree.Event) bool {
	return e.Kind == xmltree.Stop && s.document.Err != nil
}

func (s *source) name(written string) string {
	if s.skipPrefixes {
		return xmltree.LocalName(written)
	}
	return written
}

func (s *source) attributes(e *xmltree.Event) []xmltree.Attribute {
	if s.skipAttributes {
		return nil
	}
	return e.Attributes
}

// cleaned returns a text as it is to be read, and whether it stands for NULL.
func (s *source) cleaned(text string) (_ string, isNull bool) {
	if s.trimmed {
		text = textual.Trim(text)
	}
	return text, s.hasNull && text == s.null
}

// key is what fields of one name have in common.
func (s *source) key(name string) string {
	if s.options.CaseSensitive {
		return name
	}
	return strings.ToLower(name)
}
