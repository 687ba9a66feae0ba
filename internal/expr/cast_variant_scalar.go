package expr

import (
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// scalarUnpacker sorts values by the types that they hold, and gives each lot to the kernel of try_cast.
type scalarUnpacker struct {
	*Site
	to types.Type
	// lots has one for each kind, and then one for the decimals of each scale.
	lots [int(variant.Array) + 1 + types.MaxPrecision + 1]*unpackedLot
	room []byte
}

type unpackedLot struct {
	// cast is nil if Spark has none.
	cast    Kernel
	in      [1]*vector.Vector
	results *vector.Vector
	rows    []int32
}

func (u *scalarUnpacker) unpack(out *vector.Vector, values []variant.Value) error {
	out.Reset(len(values))
	if u.to.Layout() == types.LayoutBytes {
		clear(out.Strings())
	}
	for _, lot := range u.lots {
		if lot != nil {
			lot.in[0].Reset(0)
			lot.rows = lot.rows[:0]
		}
	}
	for row, v := range values {
		if v.IsMissing() || !u.sort(out, row, v) {
			if err := u.refuse(out, row, v); err != nil {
				return err
			}
		} else if u.Limits.Left < 0 {
			return u.TooLarge()
		}
	}
	for _, lot := range u.lots {
		if lot != nil && len(lot.rows) > 0 {
			if err := u.finish(lot, out, values); err != nil {
				return err
			}
		}
	}
	return nil
}

// sort puts a value in its lot, or its text in out. It reports whether the value may have a cast.
func (u *scalarUnpacker) sort(out *vector.Vector, row int, v variant.Value) bool {
	var value types.Value
	kind, scale := v.Kind(), 0
	at := int(kind)
	switch kind {
	case variant.Null:
		return false
	case variant.Object, variant.Array, variant.UUID:
		return u.to.Kind == types.KindString && u.spell(out, row, v)
	case variant.Bool:
		value = types.BoolValue(v.Bool())
	case variant.Double, variant.Float:
		value.Float = v.Float()
	case variant.String, variant.Binary:
		value.Str = v.Text()
	case variant.Decimal:
		var unscaled types.Int128
		unscaled, scale = v.Decimal()
		value, at = types.DecimalValue(unscaled), int(variant.Array)+1+scale
	default:
		value = types.IntValue(v.Int())
	}
	if u.to.Kind == types.KindTimestamp && (kind == variant.Int || kind == variant.Decimal) {
		// A plain cast would let these overflow.
		if micros, ok := decimal.Down.Rescale(value.Decimal(), scale, 6); !ok || !micros.IsInt64() {
			return false
		}
	}
	if u.lots[at] == nil {
		u.lots[at] = u.newLot(kind.Type(scale))
	}
	lot := u.lots[at]
	if lot.cast != nil {
		lot.in[0].AppendValue(value)
		lot.rows = append(lot.rows, int32(row))
	}
	return lot.cast != nil
}

func (u *scalarUnpacker) spell(out *vector.Vector, row int, v variant.Value) bool {
	if v.Kind() == variant.UUID {
		u.room = spell.AppendUUID(u.room[:0], v.Text())
	} else {
		u.room = spell.AppendVariant(u.room[:0], v, u.Zone)
	}
	if u.Limits.Take(int64(len(u.room))) {
		out.Strings()[row] = out.Keep(vector.View(u.room))
	}
	return true
}

func (u *scalarUnpacker) newLot(from types.Type) *unpackedLot {
	lot := &unpackedLot{in: [1]*vector.Vector{vector.New(from)}, results: vector.New(u.to)}
	if (coerce.Rules{ANSI: true}).CanCast(from, u.to) {
		lot.cast = castKernel(u.site(&logical.Call{Function: logical.TryCast.Function(), Args: []logical.Expr{logical.Null(from)}, Type: u.to, Pos: u.Pos, Mode: u.Mode}))
	}
	return lot
}

func (u *scalarUnpacker) finish(lot *unpackedLot, out *vector.Vector, values []variant.Value) error {
	if err := lot.cast(lot.results, lot.in[:], len(lot.rows)); err != nil {
		return err
	}
	isText := u.to.Layout() == types.LayoutBytes
	for i, row := range lot.rows {
		switch {
		case lot.results.IsNull(i):
			if err := u.refuse(out, int(row), values[row]); err != nil {
				return err
			}
		case isText:
			out.Strings()[row] = lot.results.StringAt(i)
		default:
			out.SetDecimal(int(row), lot.results.Decimal(i))
		}
	}
	return nil
}
