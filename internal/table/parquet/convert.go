package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"math/bits"
	"unsafe"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
	"github.com/tenon-sql/tenon/internal/table/parquet/packed"
)

var (
	errDecimalRange   = errors.New("a decimal has more digits than its type")
	errTimestampRange = errors.New("a timestamp is out of range")
)

// conversion turns a leaf's PLAIN values into those of a SQL type.
type conversion struct {
	*leaf
	target types.Type
	// steps run in order on the values as they are stored, widened to 64 bits.
	steps []func(*vector.Vector) error
}

// newConversion reads a field as the table's type, which may be wider than the file's in the ways that Spark allows.
func newConversion(field *node, target types.Type, stored *format.Stored, c calendar) (*conversion, error) {
	conv := &conversion{leaf: field.leaf, target: target}
	conv.normalize(c)
	from := field.Type
	smallInteger := from.IsIntegral() && from.Kind <= types.KindInt32
	switch {
	case target.Kind == types.KindVariant:
		return nil, mismatch(field, target)
	case stored != nil && stored.IsUUID && from.Kind == types.KindBinary && field.leaf.width() == 16:
		conv.steps = append(conv.steps, spellUUIDs)
	case from.SameShape(target),
		from.IsIntegral() && target.IsIntegral() && from.Kind < target.Kind,
		from.Kind == types.KindFloat32 && target.Kind == types.KindFloat64,
		from.Layout() == types.LayoutBytes && target.Layout() == types.LayoutBytes,
		coerce.IsTimestamp(from) && coerce.IsTimestamp(target),
		from.Kind == types.KindTime && target.Kind == types.KindTime,
		storesInterval(from, target):
	case smallInteger && target.Kind == types.KindFloat64:
		conv.mapInts(func(n int64) int64 { return int64(math.Float64bits(float64(n))) })
	case from.Kind == types.KindDate && target.Kind == types.KindTimestampNTZ:
		conv.scaleTime(microsPerDay)
	case target.Kind == types.KindDecimal && fitsDecimal(from, target):
		conv.rescale(target.Scale - from.Scale)
	default:
		return nil, mismatch(field, target)
	}
	return conv, nil
}

func mismatch(field *node, target types.Type) error {
	return diag.ParquetTypeMismatch.With("", field.Name, target, field.Type).Errorf("it is %s in this file and %s in the table", field.Type, target)
}

func fitsDecimal(from, target types.Type) bool {
	switch {
	case from.Kind == types.KindInt64:
		from = types.Decimal(20, 0)
	case from.IsIntegral():
		from = types.Decimal(10, 0)
	}
	return from.Kind == types.KindDecimal && target.Scale >= from.Scale &&
		target.Precision-target.Scale >= from.Precision-from.Scale
}

// normalize adds the steps that give values the meaning of the file's own type.
func (c *conversion) normalize(cal calendar) {
	switch {
	case c.Unsigned && c.Type == meta.Int32:
		c.mapInts(func(n int64) int64 { return int64(uint32(n)) })
	case c.Unsigned && c.Type == meta.Int64:
		c.steps = append(c.steps, func(v *vector.Vector) error {
			for i, n := range v.Ints {
				v.SetDecimal(i, types.Int128{Lo: uint64(n)})
			}
			return nil
		})
	case c.Meaning == meta.Time:
		c.scaleTime(datetime.NanosPerMicro)
	case c.Unit == meta.Millis:
		c.scaleTime(1000)
	case c.Unit == meta.Nanos:
		c.mapInts(func(n int64) int64 { return datetime.FloorDiv(n, 1000) })
	}
	switch {
	case c.Meaning == meta.Date && cal.julian:
		c.mapInts(rebaseDays)
	case c.Meaning == meta.Timestamp && !c.Local && cal.julian, c.Type == meta.Int96 && cal.julianInt96:
		c.mapInts(cal.rebaseMicros)
	}
}

func (c *conversion) mapInts(change func(int64) int64) {
	c.steps = append(c.steps, func(v *vector.Vector) error {
		for i, n := range v.Ints {
			v.Ints[i] = change(n)
		}
		return nil
	})
}

func (c *conversion) scaleTime(factor int64) {
	c.steps = append(c.steps, func(v *vector.Vector) error {
		most := math.MaxInt64 / factor
		for i, n := range v.Ints {
			if n > most || n < -most {
				return errTimestampRange
			}
			v.Ints[i] = n * factor
		}
		return nil
	})
}

func spellUUIDs(v *vector.Vector) error {
	values := v.Strings()
	for i, value := range values {
		text := v.Alloc(36)[:0]
		for _, group := range [...]string{value[:4], value[4:6], value[6:8], value[8:10]} {
			text = append(hex.AppendEncode(text, vector.ViewBytes(group)), '-')
		}
		values[i] = vector.View(hex.AppendEncode(text, vector.ViewBytes(value[10:])))
	}
	return nil
}

// rescale adds digits after the point. The target type has room for them.
func (c *conversion) rescale(digits int) {
	for range digits {
		c.steps = append(c.steps, func(v *vector.Vector) error {
			for i := range v.Ints {
				n := v.Decimal(i)
				carry, low := bits.Mul64(n.Lo, 10)
				if err := setDecimal(v, i, types.Int128{Hi: n.Hi*10 + int64(carry), Lo: low}); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

func setDecimal(v *vector.Vector, row int, n types.Int128) error {
	if !n.IsInt64() && !v.Type.IsWide() {
		return errDecimalRange
	}
	v.SetDecimal(row, n)
	return nil
}

// width returns the bytes of a PLAIN value, or 0 for booleans and for strings with a length in front.
func (l *leaf) width() int {
	switch l.Type {
	case meta.Int32, meta.Float:
		return 4
	case meta.Int64, meta.Double:
		return 8
	case meta.Int96:
		return 12
	case meta.FixedByteArray:
		return l.Length
	}
	return 0
}

// holds reports whether data is long enough for count PLAIN values.
func (l *leaf) holds(data []byte, count int) bool {
	switch l.Type {
	case meta.Boolean:
		return count <= 8*len(data)
	case meta.ByteArray:
		return count <= len(data)/4
	}
	return count <= len(data)/l.width()
}

// viewAs reads PLAIN numbers in place. They are little-endian, as are all the machines that Tenon is built for.
func viewAs[T int32 | int64 | float32](data []byte, count int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), count)
}

// decode makes out count PLAIN values. Strings point into data.
func (c *conversion) decode(out *vector.Vector, data []byte, count int) error {
	if !c.holds(data, count) {
		return packed.ErrShort
	}
	out.Reset(count)
	switch c.Type {
	case meta.Boolean:
		for i := range out.Ints {
			out.Ints[i] = int64(data[i>>3] >> (i & 7) & 1)
		}
	case meta.Int32:
		packed.Widen(out.Ints, viewAs[int32](data, count))
	case meta.Int64, meta.Double:
		copy(out.Ints, viewAs[int64](data, count))
	case meta.Float:
		floats := out.Floats()
		for i, f := range viewAs[float32](data, count) {
			floats[i] = float64(f)
		}
	case meta.Int96:
		for i := range out.Ints {
			nanos, day := int64(binary.LittleEndian.Uint64(data[12*i:])), int32(binary.LittleEndian.Uint32(data[12*i+8:]))
			out.Ints[i] = (int64(day)-unixJulianDay)*microsPerDay + nanos/1000
		}
	default:
		if err := c.decodeBytes(out, data); err != nil {
			return err
		}
	}
	for _, step := range c.steps {
		if err := step(out); err != nil {
			return err
		}
	}
	return nil
}

func (c *conversion) decodeBytes(out *vector.Vector, data []byte) (err error) {
	strings := out.Strings()
	for i := 0; i < out.Len && err == nil; i++ {
		var value []byte
		if c.Type == meta.ByteArray {
			value, data, err = packed.CutSized(data)
		} else {
			value, data = data[:c.Length], data[c.Length:]
		}
		switch {
		case err != nil:
		case c.Meaning == meta.Decimal:
			err = setBigEndian(out, i, value)
		default:
			strings[i] = vector.View(value)
		}
	}
	return err
}

// setBigEndian sets a decimal from bytes in two's complement.
func setBigEndian(v *vector.Vector, row int, digits []byte) error {
	var n types.Int128
	if len(digits) > 0 {
		n = types.Widen(int64(int8(digits[0])) >> 7)
	}
	for _, b := range digits {
		if n.Hi<<8>>8 != n.Hi {
			return errDecimalRange
		}
		n = types.Int128{Hi: n.Hi<<8 | int64(n.Lo>>56), Lo: n.Lo<<8 | uint64(b)}
	}
	return setDecimal(v, row, n)
}
