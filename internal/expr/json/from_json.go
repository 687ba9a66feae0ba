package json

import (
	"encoding/base64"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/json/jsontext"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveFromJSON(r *expr.Request) logical.Expr {
	switch t, ok := textual.TakeSchema(r); {
	case !ok:
		return expr.UntypedNull()
	case !isDocument(t):
		return notDocument(r, t)
	case t.Holds(textual.HasOtherKeys):
		return r.Mismatch(diag.InvalidJSONMapKeyType.With(r.ShownCall(), t), "the keys of a map must be strings")
	default:
		textual.RefuseTypes(r, t, textual.Is(types.KindTime))
		return textual.Format(newDecoder).Call(r, t)
	}
}

func isDocument(t types.Type) bool {
	return t.Kind == types.KindStruct || t.Layout() == types.LayoutList || t.Kind == types.KindVariant
}

func notDocument(r *expr.Request, t types.Type) logical.Expr {
	return r.Mismatch(diag.InvalidJSONSchema.With(r.ShownCall(), t), "%s is not a struct, an array, a map or a variant", t)
}

func dialectOf(o *textual.Options) jsontext.Dialect {
	return jsontext.Dialect{
		SingleQuotes: o.Bool("allowSingleQuotes", true), ControlCharacters: o.Bool("allowUnquotedControlChars", false),
		AnyEscape: o.Bool("allowBackslashEscapingAnyCharacter", false), Comments: o.Bool("allowComments", false),
		BareNames: o.Bool("allowUnquotedFieldNames", false), LeadingZeros: o.Bool("allowNumericLeadingZeros", false),
		NotFinite: o.Bool("allowNonNumericNumbers", true),
	}
}

var spelling = textual.Spelling{FallsBack: true}

type decoder struct {
	*textual.Record
	dialect  jsontext.Dialect
	root     *textual.Node
	variants *textual.Variants
	text     []byte
}

func newDecoder(r *textual.Record) textual.Decoder {
	r.Only("encoding", "UTF-8")
	r.Only("charset", "UTF-8")
	r.Only("singleVariantColumn")
	d := &decoder{Record: r, dialect: dialectOf(r.Options), variants: textual.NewVariants(r)}
	d.root = textual.NewReaders(r.Options, spelling).Tree(types.Field{Type: r.Type})
	return d.decode
}

func (d *decoder) decode(text string) types.Value {
	root := d.root
	value, ok := d.dialect.Parse(text)
	switch {
	case !ok && strings.Trim(text, " \t\r\n") == "":
		return types.NullValue
	case !ok:
		return d.Refuse("it is not JSON, or nests deeper than 1000")
	case root.Type.Kind == types.KindStruct && value.IsArray():
		d.Note(textual.Fault{Kind: textual.ArrayAsStruct, Cause: "it is an array, and the schema is a struct"})
	case root.Type.Kind == types.KindArray && root.Parts[0].Type.Kind == types.KindStruct && value.IsObject():
		opened := d.Open()
		d.Push(d.readStruct(value, root.Parts[0]))
		return d.Close(opened)
	case value.Type == gjson.Null && root.Type.Kind != types.KindVariant:
		return d.Refuse("it is null")
	}
	read, _ := d.read(value, root)
	return read
}

// read reports false if the value is not of the node's type. A struct is of it even if a field is not.
func (d *decoder) read(value gjson.Result, n *textual.Node) (read types.Value, ok bool) {
	switch kind := n.Type.Kind; {
	case kind == types.KindVariant:
		d.variants.JSON(jsontext.WithNaN(value.Raw))
		return d.variants.Value()
	case value.Type == gjson.Null, kind == types.KindNull:
		d.Count(n.Width)
		return types.NullValue, true
	case kind == types.KindString && value.Type == gjson.String:
		return types.Value{Str: value.Str}, true
	case kind == types.KindString:
		d.text = jsontext.AppendCompact(d.text[:0], value, jsontext.EscapeSurrogates)
		return types.Value{Str: d.Keep(d.text)}, true
	case kind == types.KindStruct && value.IsObject():
		return d.readStruct(value, n), true
	case kind == types.KindArray && value.IsArray(), kind == types.KindMap && value.IsObject():
		return d.readList(value, n)
	case value.IsBool():
		read, ok = types.BoolValue(value.Bool()), kind == types.KindBool
	case value.Type == gjson.Number:
		read, ok = readNumber(value.Raw, n)
	case value.Type == gjson.String && n.Reader != nil:
		read, ok = d.readString(value.Str, n)
	}
	if !ok {
		d.Misfit(&n.Field, value.Raw)
		return types.NullValue, false
	}
	return read, true
}

func (d *decoder) readStruct(object gjson.Result, n *textual.Node) types.Value {
	fields, next := d.Nulls(len(n.Parts)), 0
	d.Count(n.Width - len(n.Parts))
	object.ForEach(func(key, member gjson.Result) bool {
		if at := n.Find(key.Str, next); at >= 0 {
			if value, ok := d.read(member, n.Parts[at]); ok {
				fields[at] = value
			}
			next = at + 1
		}
		return true
	})
	return types.Value{Items: fields}
}

// readList gives up a whole array or map for one item that is not of its type.
func (d *decoder) readList(list gjson.Result, n *textual.Node) (types.Value, bool) {
	opened, ok := d.Open(), true
	list.ForEach(func(key, member gjson.Result) bool {
		if n.Type.Kind == types.KindMap {
			d.Push(types.Value{Str: key.Str})
		}
		var item types.Value
		item, ok = d.read(member, n.Parts[len(n.Parts)-1])
		d.Push(item)
		return ok && !d.Full()
	})
	if items := d.Close(opened); ok {
		return items, true
	}
	return types.NullValue, false
}

func readNumber(text string, n *textual.Node) (types.Value, bool) {
	switch kind := n.Type.Kind; {
	case kind == types.KindInt8: // Jackson takes a byte for signed or unsigned.
		whole, ok := spell.ParseInt(text)
		return types.IntValue(int64(int8(whole))), ok && whole >= math.MinInt8 && whole <= math.MaxUint8
	case n.Type.IsFloating():
		return types.Value{Float: jsontext.Float(text, 32<<(kind-types.KindFloat32))}, true
	case n.Type.IsIntegral(), kind == types.KindDecimal && !math.IsNaN(jsontext.Float(text, 64)):
		return n.Read(text)
	case kind == types.KindTimestamp:
		seconds, ok := spell.ParseInt(text)
		return types.IntValue(seconds * datetime.Second), ok
	}
	return types.NullValue, false
}

func (d *decoder) readString(text string, n *textual.Node) (read types.Value, ok bool) {
	switch {
	case n.Type.Kind == types.KindBinary:
		var err error
		d.text, err = base64.StdEncoding.AppendDecode(d.text[:0], vector.ViewBytes(strings.ReplaceAll(text, " ", "")))
		return types.Value{Str: d.Keep(d.text)}, err == nil
	case text == "":
		return read, false
	}
	if read, ok = n.ReadQuoted(text); n.Type.IsFloating() && (!ok || !d.dialect.NotFinite) {
		d.Note(textual.Fault{Kind: textual.StringAsFloat, Field: n.Name, Value: text, Type: &n.Type})
		return read, false
	}
	return read, ok
}
