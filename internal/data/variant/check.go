package variant

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Malformed returns the error for bytes that are no variant.
func Malformed(why string) error {
	return diag.MalformedVariant.With().Errorf("a variant is damaged: %s", why)
}

// Import appends a variant from outside as a vector holds it, or says what is wrong with it.
func (b *Builder) Import(dst []byte, metadata, value string) ([]byte, error) {
	c, err := NewChecker(metadata)
	if err != nil {
		return dst, err
	}
	v, err := c.Check(value)
	if err != nil {
		return dst, err
	}
	if c.unordered {
		b.Copy(v)
		return b.Finish(dst)
	}
	return append(append(dst, c.metadata...), value...), nil
}

// Checker checks values from outside that share their metadata.
type Checker struct {
	metadata string
	keys     int
	// Members may overlap and keys repeat, so a few bytes could stand for any number. left and keyBytesLeft bound that.
	left, keyBytesLeft int
	unordered          bool
}

// NewChecker checks metadata.
func NewChecker(metadata string) (Checker, error) {
	if metadata == "" || metadata[0]&0x0F != version {
		return Checker{}, Malformed("its metadata is not of version 1")
	}
	width := offsetWidth(metadata)
	if len(metadata) <= width || 1+(unsigned(metadata[1:], width)+2)*width > len(metadata) {
		return Checker{}, Malformed("its metadata is cut short")
	}
	count, end := unsigned(metadata[1:], width), 0
	for i := range count + 1 {
		offset := unsigned(metadata[1+(i+1)*width:], width)
		if offset < end {
			return Checker{}, Malformed("a key ends before it begins")
		}
		end = offset
	}
	if end += 1 + (count+2)*width; end > len(metadata) {
		return Checker{}, Malformed("its metadata is cut short")
	}
	return Checker{metadata: metadata[:end], keys: count, keyBytesLeft: 2 * MaxBytes}, nil
}

// Check checks a value. Its objects' fields may be in any order, which Builder.Copy mends.
func (c *Checker) Check(value string) (Value, error) {
	if max(len(value), len(c.metadata)) > MaxBytes {
		return Value{}, errTooLarge()
	}
	v := Value{c.metadata, value}
	c.left = len(value)
	return v, c.check(v, 0)
}

// take counts the first bytes of v as read.
func (c *Checker) take(v Value, bytes int) error {
	if bytes > len(v.data) {
		return Malformed("a value is cut short")
	}
	if c.left -= bytes; c.left < 0 {
		return Malformed("its values overlap")
	}
	return nil
}

func (c *Checker) check(v Value, depth int) error {
	if v.data == "" {
		return c.take(v, 1)
	}
	kind, id := v.Kind(), int(v.data[0]>>2)
	switch {
	case kind == Object || kind == Array:
		return c.checkMembers(v, depth)
	case kind == unknown:
		return diag.UnknownPrimitiveTypeInVariant.With(id).Errorf("a variant holds a value of the type %d, which Spark does not have", id)
	case v.data[0]&3 == basicPrimitive && len(v.data) <= primitives[id].size:
		return c.take(v, 1+primitives[id].size)
	case kind == Decimal:
		if !fitsDecimal(v.storedDecimal()) {
			return errLongDecimal()
		}
	}
	return c.take(v, v.scalarSize())
}

func fitsDecimal(unscaled types.Int128, scale int) bool {
	return scale <= types.MaxPrecision && decimal.Fits(unscaled, types.MaxPrecision)
}

func errLongDecimal() error { return Malformed("a decimal has more than 38 digits") }

func (c *Checker) checkMembers(v Value, depth int) error {
	if depth == MaxDepth {
		return errTooDeep()
	}
	if width := countWidth(v.data[0]); len(v.data) <= width {
		return c.take(v, 1+width)
	}
	m := v.Members()
	if err := c.take(v, m.values); err != nil {
		return err
	}
	for i := range m.Len {
		if m.values+m.offset(i) >= len(v.data) {
			return Malformed("a value is cut short")
		}
		if m.idWidth > 0 {
			if m.id(i) >= c.keys {
				return Malformed("a field's key is not in the metadata")
			}
			if c.keyBytesLeft -= len(m.Key(i)); c.keyBytesLeft < 0 {
				return errTooLarge()
			}
			c.unordered = c.unordered || i > 0 && CompareKeys(m.Key(i-1), m.Key(i)) >= 0
		}
		if err := c.check(m.At(i), depth+1); err != nil {
			return err
		}
	}
	return nil
}
