package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// ToVariant is the kernel that makes a variant of its argument.
func ToVariant(s *Site) Kernel {
	var b variant.Builder
	return Texts(func(r *Row) ([]byte, error) {
		b.Row(r.Vectors[0], r.At)
		stored, err := b.Finish(r.Room)
		switch {
		case err == nil:
			return stored, nil
		case s.trying:
			return nil, ErrNull
		}
		return nil, diag.Place(s.Pos, err)
	})(s)
}

// FromVariant is the kernel that casts a part of its first argument, which find picks. Without find it is the whole.
func FromVariant(s *Site, find func(*Row, variant.Value) (variant.Value, error)) Kernel {
	r, unpack := &Row{Site: s}, s.unpacker(s.Type)
	var values []variant.Value
	return func(out *vector.Vector, args []*vector.Vector, n int) (err error) {
		values = slices.Grow(values[:0], n)[:n]
		clear(values)
		for r.Vectors, r.At = args, 0; r.At < n; r.At++ {
			if r.AnyNull() {
				continue
			}
			if values[r.At] = variant.Open(r.Str(0)); find != nil {
				if values[r.At], err = find(r, values[r.At]); err != nil {
					return err
				}
			}
		}
		return unpack(out, values)
	}
}

// An unpacker makes out the casts of some values. One that is missing gives NULL.
type unpacker func(out *vector.Vector, values []variant.Value) error

// valueBytes is what a variant.Value takes.
const valueBytes = 2 * stringBytes

func (s *Site) unpacker(to types.Type) unpacker {
	switch to.Kind {
	case types.KindVariant:
		return s.repacker()
	case types.KindStruct:
		return s.structUnpacker(to)
	case types.KindArray, types.KindMap:
		return s.listUnpacker(to)
	}
	return (&scalarUnpacker{Site: s, to: to}).unpack
}

// refuse makes a row NULL. That is an error unless the value is null or missing, or the call only tries.
func (s *Site) refuse(out *vector.Vector, row int, v variant.Value) error {
	if out.SetNull(row); s.trying || v.IsMissing() || v.Kind() == variant.Null {
		return nil
	}
	shown := Shorten(string(spell.AppendVariant(nil, v, s.Zone)))
	return diag.InvalidVariantCast.With(shown, out.Type).At(s.Pos, "cannot cast the variant %s to %s; try_cast and try_variant_get give NULL instead", shown, out.Type)
}

func (s *Site) repacker() unpacker {
	var b variant.Builder
	var room []byte
	return func(out *vector.Vector, values []variant.Value) (err error) {
		out.Reset(len(values))
		for row, v := range values {
			if out.Strings()[row] = ""; v.IsMissing() {
				out.SetNull(row)
				continue
			}
			b.Copy(v)
			if room, err = b.Finish(room[:0]); err != nil {
				return diag.Place(s.Pos, err)
			} else if err := s.Spend(int64(len(room))); err != nil {
				return err
			}
			out.Strings()[row] = out.Keep(vector.View(room))
		}
		return nil
	}
}

func (s *Site) structUnpacker(to types.Type) unpacker {
	fields, last := make([]unpacker, len(to.Fields)), map[string]int{}
	for i, field := range to.Fields {
		fields[i], last[field.Name] = s.unpacker(field.Type), i
	}
	var parts []variant.Value
	return func(out *vector.Vector, values []variant.Value) error {
		if err := s.Spend(int64(len(values) * len(fields) * WordBytes)); err != nil {
			return err
		}
		out.Reset(len(values))
		for row, v := range values {
			if v.IsMissing() || v.Kind() != variant.Object {
				if err := s.refuse(out, row, v); err != nil {
					return err
				}
			}
		}
		parts = slices.Grow(parts[:0], len(values))[:len(values)]
		for i, field := range to.Fields {
			clear(parts)
			// Of fields with one name, Spark fills only the last.
			for row, filled := 0, last[field.Name] == i; row < len(values) && filled; row++ {
				if !out.IsNull(row) {
					members := values[row].Members()
					parts[row] = members.Find(field.Name)
				}
			}
			if err := fields[i](out.Children[i], parts); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *Site) listUnpacker(to types.Type) unpacker {
	last, kind := len(to.Fields)-1, variant.Array
	if to.Kind == types.KindMap {
		kind = variant.Object
	}
	unpack := s.unpacker(to.Fields[last].Type)
	var parts []variant.Value
	return func(out *vector.Vector, values []variant.Value) error {
		out.Reset(len(values))
		parts = parts[:0]
		for row, v := range values {
			var members variant.Members
			if !v.IsMissing() && v.Kind() == kind {
				members = v.Members()
			} else if err := s.refuse(out, row, v); err != nil {
				return err
			}
			if err := s.Spend(int64(members.Len * valueBytes)); err != nil {
				return err
			}
			for i := range members.Len {
				if parts = append(parts, members.At(i)); kind == variant.Object {
					out.Children[0].AppendValue(types.Value{Str: members.Key(i)})
				}
			}
			out.Offsets[row+1] = int32(len(parts))
		}
		return unpack(out.Children[last], parts)
	}
}
