package textual

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
)

// Variants builds variants of texts that do not say what type they have.
type Variants struct {
	variant.Builder
	record *Record
	stored []byte
}

// NewVariants returns a builder for the variants of a record.
func NewVariants(r *Record) *Variants {
	return &Variants{Builder: variant.Builder{AllowDuplicateKeys: r.Mode.VariantDuplicateKeys, Lenient: true}, record: r}
}

// Number adds an integer or a decimal, if text is one. Nothing is taken for a double, which might lose digits.
func (v *Variants) Number(text string) bool {
	if text == "" || Trim(text) != text || strings.Trim(text, "0123456789+-.,eE") != "" {
		return false
	} else if n, ok := spell.ParseInt(text); ok {
		v.Int(n)
		return true
	}
	text = strings.ReplaceAll(text, ",", "")
	_, scale, ok := DecimalDigits(text)
	if scale = max(scale, 0); !ok || scale > types.MaxPrecision {
		return false
	}
	unscaled, err := spell.ParseDecimal(text, types.MaxPrecision, scale)
	if err == nil {
		v.Decimal(unscaled, scale)
	}
	return err == nil
}

// Truth adds true or false, if text is one.
func (v *Variants) Truth(text string) bool {
	truth, ok := textvalue.ParseBool(text)
	if ok {
		v.Bool(truth)
	}
	return ok
}

// Moment adds a date or a time, if text fits the reader's pattern.
func (v *Variants) Moment(text string, r *Reader) bool {
	ok := r.FitsPattern(text)
	if ok {
		v.Row(r.scratch, 0)
	}
	return ok
}

// Value returns what has been built. If that is no variant, the record is malformed.
func (v *Variants) Value() (types.Value, bool) {
	var err error
	if v.stored, err = v.Finish(v.stored[:0]); err != nil {
		return v.record.Refuse(diag.Unclassified(err).Error()), false
	}
	v.record.Count(len(v.stored) / storedBytes)
	return types.Value{Str: v.record.Keep(v.stored)}, true
}
