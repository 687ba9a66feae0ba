package csv

import (
	"slices"
	"strconv"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/textual"
)

// variants reads fields as the first type that fits.
type variants struct {
	*textual.Variants
	null    string
	moments []*textual.Reader
}

func newVariants(r *textual.Record, of values) variants {
	v := variants{Variants: textual.NewVariants(r), null: of.null}
	if of.readers.PreferDate {
		v.moments = append(v.moments, of.readers.Of(types.Date))
	}
	if r.Mode.ZonelessTimestamps {
		v.moments = append(v.moments, of.readers.Of(types.TimestampNTZ))
	}
	v.moments = append(v.moments, of.readers.Of(types.Timestamp))
	return v
}

func (v variants) add(field string) {
	switch {
	case field == v.null:
		v.Null()
	case v.Number(field), slices.ContainsFunc(v.moments, func(r *textual.Reader) bool { return v.Moment(field, r) }), v.Truth(field):
	default:
		v.Text(field)
	}
}

// decodeWhole makes one object of all the fields, for the option singleVariantColumn.
func (d *decoder) decodeWhole(text string) types.Value {
	row := d.Nulls(1)
	fields := d.split(text)
	if len(fields) == 0 {
		return d.Refuse("it has no fields")
	}
	d.variants.Begin()
	for i, field := range fields {
		d.variants.Key(columnName(i))
		d.variants.add(field)
	}
	d.variants.EndObject()
	row[0], _ = d.variants.Value()
	return types.Value{Items: row}
}

func columnName(i int) string { return "_c" + strconv.Itoa(i) }
