package sink

import (
	"encoding/base64"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// jsonSpeller spells values as JSON.
type jsonSpeller struct {
	scalarSpeller
	skipNulls bool
	scratch   []byte
}

type jsonRows struct {
	jsonSpeller
	schema []types.Field
	// hasDefault marks the columns that a reader would not take for NULL if they were left out.
	hasDefault []bool
}

func newJSONEncoder(w io.Writer, schema []types.Field, o Options) (encoder, error) {
	err := o.checkDistinct(schema)
	if err != nil {
		return nil, err
	}
	rows := &jsonRows{schema: schema, hasDefault: make([]bool, len(schema))}
	for _, declared := range o.Declared {
		if _, found := declared.Metadata.Text(types.ExistsDefaultKey); found {
			if at := slices.IndexFunc(schema, func(f types.Field) bool { return f.Name == declared.Name }); at >= 0 {
				rows.hasDefault[at] = true
			}
		}
	}
	if rows.scalarSpeller, err = newScalarSpeller(o); err != nil {
		return nil, err
	}
	rows.skipNulls, err = o.Settings.Bool("ignoreNullFields", false)
	return newTextEncoder(w, rows, nil, o), err
}

func (j *jsonRows) appendRows(dst []byte, b *vector.Batch) []byte {
	for row := range b.Len {
		dst = append(j.appendObject(dst, j.schema, j.hasDefault, b.Cols, row), '\n')
	}
	return dst
}

func (j *jsonSpeller) appendObject(dst []byte, fields []types.Field, always []bool, values []*vector.Vector, row int) []byte {
	dst = append(dst, '{')
	for i, v := range values {
		if !j.skipNulls || !v.IsNull(row) || always != nil && always[i] {
			dst = append(j.appendValue(append(appendJSONString(dst, fields[i].Name), ':'), v, row), ',')
		}
	}
	return closeList(dst, '}')
}

// closeList puts a bracket in place of the comma after the last item, if there is one.
func closeList(dst []byte, bracket byte) []byte {
	if dst[len(dst)-1] == ',' {
		dst = dst[:len(dst)-1]
	}
	return append(dst, bracket)
}

func (j *jsonSpeller) appendValue(dst []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		return append(dst, "null"...)
	case kind == types.KindVariant:
		return spell.AppendVariant(dst, variant.Open(v.StringAt(row)), j.times.Zone)
	case kind == types.KindStruct:
		return j.appendObject(dst, v.Type.Fields, nil, v.Children, row)
	case kind == types.KindArray:
		dst = append(dst, '[')
		for item := int(v.Offsets[row]); item < int(v.Offsets[row+1]); item++ {
			dst = append(j.appendValue(dst, v.Children[0], item), ',')
		}
		return closeList(dst, ']')
	case kind == types.KindMap:
		dst = append(dst, '{')
		for item := int(v.Offsets[row]); item < int(v.Offsets[row+1]); item++ {
			dst = append(j.appendAsString(dst, v.Children[0], item), ':')
			dst = append(j.appendValue(dst, v.Children[1], item), ',')
		}
		return closeList(dst, '}')
	case kind > types.KindDecimal, v.Type.IsFloating() && isNotFinite(v.Floats()[row]):
		return j.appendAsString(dst, v, row)
	}
	return j.appendScalar(dst, v, row)
}

func isNotFinite(f float64) bool { return math.IsNaN(f) || math.IsInf(f, 0) }

func (j *jsonSpeller) appendAsString(dst []byte, v *vector.Vector, row int) []byte {
	switch v.Type.Kind {
	case types.KindString:
		return appendJSONString(dst, v.StringAt(row))
	case types.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), vector.ViewBytes(v.StringAt(row))), '"')
	}
	j.scratch = j.appendScalar(j.scratch[:0], v, row)
	return appendJSONString(dst, vector.View(j.scratch))
}

// appendJSONString quotes s. JSON cannot hold bytes that are not UTF-8, so they become U+FFFD, as in Spark.
func appendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	copied := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		dst = append(dst, s[copied:i]...)
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case drivesTerminal(r):
			dst = appendEscape(dst, r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
		i += size
		copied = i
	}
	return append(append(dst, s[copied:]...), '"')
}
