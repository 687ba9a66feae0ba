package csv

import (
	"math"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveFromCSV(r *expr.Request) logical.Expr {
	t, ok := textual.TakeSchema(r)
	if !ok {
		return expr.UntypedNull()
	} else if t.Kind != types.KindStruct {
		return r.Mismatch(diag.SchemaNotStruct.With(expr.Excerpt(r.Args[1]), t), "the schema must be a struct, but it is %s", t)
	}
	for _, f := range t.Fields {
		textual.RefuseTypes(r, f.Type, textual.Is(types.KindNull, types.KindTime, types.KindArray, types.KindMap, types.KindStruct))
	}
	return textual.Format(newDecoder).Call(r, t)
}

// values reads the fields of records.
type values struct {
	*splitter
	readers *textual.Readers
	// notFinite has the spellings of NaN and of the positive and the negative infinity.
	notFinite [3]string
}

func newValues(o *textual.Options) values {
	return values{
		splitter: newSplitter(o), readers: textual.NewReaders(o, textual.Spelling{PrefersDate: true, FallsBack: true}),
		notFinite: [...]string{o.Text("nanValue", "NaN"), o.Text("positiveInf", "Inf"), o.Text("negativeInf", "-Inf")},
	}
}

type decoder struct {
	*textual.Record
	values
	columns  []*textual.Node
	variants variants
}

func newDecoder(r *textual.Record) textual.Decoder {
	d := &decoder{Record: r, values: newValues(r.Options)}
	d.columns = d.readers.Tree(types.Field{Type: r.Type}).Parts
	d.variants = newVariants(r, d.values)
	if name, given := r.Lookup("singleVariantColumn"); given {
		r.Require(len(d.columns) == 1 && d.columns[0].Name == name && d.columns[0].Type.Kind == types.KindVariant, "singleVariantColumn", "is not the schema's one field, a variant")
		return d.decodeWhole
	}
	return d.decode
}

func (d *decoder) decode(text string) types.Value {
	fields, row := d.split(text), d.Nulls(len(d.columns))
	if d.Text.Str = strings.TrimSuffix(text, "\n"); len(fields) == 0 {
		d.Text = types.NullValue
	} else if len(d.Text.Str) < len(text) {
		d.Text.Str = strings.TrimSuffix(d.Text.Str, "\r")
	}
	if len(fields) != len(row) {
		d.Refuse("it does not have as many fields as the schema")
	}
	for i, field := range fields[:min(len(fields), len(row))] {
		if d.columns[i].Type.Kind == types.KindVariant {
			d.variants.add(field)
			row[i], _ = d.variants.Value()
		} else if field != d.null {
			row[i] = d.read(field, d.columns[i])
		}
	}
	return types.Value{Items: row}
}

func (d *decoder) read(field string, n *textual.Node) types.Value {
	switch {
	case n.Type.Layout() == types.LayoutBytes && len(d.unquoted) > 0:
		field = d.Keep(vector.ViewBytes(field))
	case n.Type.IsFloating():
		if at := slices.Index(d.notFinite[:], field); at >= 0 {
			return types.Value{Float: [...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[at]}
		}
	}
	value, ok := n.Read(field)
	if !ok {
		d.Misfit(&n.Field, field)
	}
	return value
}

// infer is schema_of_csv.
func infer(text string, o *textual.Options) *textual.Shape {
	v, record := newValues(o), textual.Object()
	for i, field := range v.split(text) {
		name := columnName(i)
		record.Add(textual.Member{Name: name, Key: name, Shape: textual.Plain(v.typeOf(field))})
	}
	if len(record.Members) == 0 {
		v.refuse("has no fields")
	}
	return record
}

func (v values) typeOf(field string) types.Type {
	fits := func(t types.Type) bool { return v.readers.Of(t).Fits(field) }
	whole, isDecimal := textual.DecimalOf(field)
	switch {
	case field == "" || field == v.null:
		return types.String
	case fits(types.Int32):
		return types.Int32
	case fits(types.Int64):
		return types.Int64
	case isDecimal && whole.Scale == 0:
		return whole
	case fits(types.Float64) || slices.Contains(v.notFinite[:], field):
		return types.Float64
	case v.readers.PreferDate && v.readers.Of(types.Date).FitsPattern(field):
		return types.Date
	}
	// Under the legacy parser CSV, unlike JSON and XML, takes for a TIMESTAMP only what fits its pattern.
	if t, ok := v.readers.Moment(field); ok && (t.Kind != types.KindTimestamp || v.readers.Of(t).FitsPattern(field)) {
		return t
	} else if fits(types.Bool) {
		return types.Bool
	}
	return types.String
}
