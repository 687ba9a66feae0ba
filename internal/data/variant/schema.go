package variant

import (
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Schema is the narrowest type of some variants. Its zero value is that of none.
type Schema struct {
	// kind is unknown if they have nothing in common.
	kind         Kind
	whole, scale uint8 // a decimal's digits before and after the point
	// parts has an object's fields, or an array's elements under the empty key.
	parts map[string]*Schema
}

// partBytes is about what a Schema takes, with its entry in a map.
const partBytes = 128

// Add widens s to hold v, and returns about how many bytes that took.
func (s *Schema) Add(v Value) (bytes int64) {
	other := Schema{kind: v.Kind()}
	switch other.kind {
	case Int:
		other.whole = 20
	case Decimal:
		unscaled, scale := v.Decimal()
		other.whole, other.scale = uint8(max(decimal.Digits(unscaled), scale, 1)-scale), uint8(scale)
	}
	if !s.widen(&other) {
		return 0
	}
	members := v.Members()
	for i := range members.Len {
		key := ""
		if other.kind == Object {
			key = members.Key(i)
		}
		grown := s.part(key, &bytes).Add(members.At(i))
		bytes += grown
	}
	return bytes
}

// Merge is Add for all that another schema holds.
func (s *Schema) Merge(other *Schema) (bytes int64) {
	if s.widen(other) {
		for key, part := range other.parts {
			grown := s.part(key, &bytes).Merge(part)
			bytes += grown
		}
	}
	return bytes
}

func (s *Schema) part(key string, bytes *int64) *Schema {
	part := s.parts[key]
	if part == nil {
		if s.parts == nil {
			s.parts, *bytes = map[string]*Schema{}, *bytes+2*partBytes
		}
		part, *bytes = new(Schema), *bytes+partBytes+int64(len(key))
		s.parts[strings.Clone(key)] = part
	}
	return part
}

// widen merges all but the parts, and reports whether those are to be merged too.
func (s *Schema) widen(other *Schema) bool {
	s.kind, s.whole, s.scale = commonKind(s.kind, other.kind), max(s.whole, other.whole), max(s.scale, other.scale)
	if s.kind == Decimal && s.whole+s.scale > types.MaxPrecision {
		s.kind = Double
	} else if s.kind == unknown {
		s.parts = nil
	}
	return s.kind == other.kind && (s.kind == Object || s.kind == Array)
}

func commonKind(a, b Kind) Kind {
	isNumber := func(k Kind) bool { return k == Int || k == Decimal || k == Float || k == Double }
	switch a, b = min(a, b), max(a, b); {
	case a == b, a == Null, a == Int && isNumber(b), a == Date && (b == Timestamp || b == TimestampNTZ):
		return b
	case isNumber(a) && isNumber(b):
		return Double
	case a == Timestamp && b == TimestampNTZ:
		return Timestamp
	}
	return unknown
}

var kindNames = [...]string{
	Null: "VOID", Bool: "BOOLEAN", Int: "BIGINT", Double: "DOUBLE", Decimal: "DECIMAL", Date: "DATE", Timestamp: "TIMESTAMP",
	TimestampNTZ: "TIMESTAMP_NTZ", Float: "FLOAT", Binary: "BINARY", String: "STRING", UUID: "UUID", Object: "OBJECT", Array: "ARRAY", unknown: "VARIANT",
}

// AppendSQL spells s as schema_of_variant does.
func (s *Schema) AppendSQL(dst []byte) []byte {
	switch dst = append(dst, kindNames[s.kind]...); s.kind {
	case Decimal:
		dst = strconv.AppendInt(append(dst, '('), int64(s.whole+s.scale), 10)
		return append(strconv.AppendInt(append(dst, ','), int64(s.scale), 10), ')')
	case Array:
		if element := s.parts[""]; element != nil {
			return append(element.AppendSQL(append(dst, '<')), '>')
		}
		return append(dst, "<VOID>"...)
	case Object:
		dst = append(dst, '<')
		for i, key := range slices.SortedFunc(maps.Keys(s.parts), CompareKeys) {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			dst = s.parts[key].AppendSQL(append(appendName(dst, key), ": "...))
		}
		return append(dst, '>')
	}
	return dst
}

func appendName(dst []byte, key string) []byte {
	plain := key != "" && !isDigit(key[0])
	for _, c := range []byte(key) {
		plain = plain && (c == '_' || isDigit(c) || (c|0x20)-'a' < 26)
	}
	if plain {
		return append(dst, key...)
	}
	return append(append(append(dst, '`'), strings.ReplaceAll(key, "`", "``")...), '`')
}

// AppendSaved appends s in the form that Load reads.
func (s *Schema) AppendSaved(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(append(dst, byte(s.kind), s.whole, s.scale), uint32(len(s.parts)))
	for key, part := range s.parts {
		dst = part.AppendSaved(append(binary.LittleEndian.AppendUint32(dst, uint32(len(key))), key...))
	}
	return dst
}

// Load makes s the schema that was saved, and returns about how many bytes it takes.
func (s *Schema) Load(saved string) (bytes int64) {
	s.load(saved, &bytes)
	return bytes
}

func (s *Schema) load(saved string, bytes *int64) (rest string) {
	*s, rest = Schema{kind: Kind(saved[0]), whole: saved[1], scale: saved[2]}, saved[7:]
	for range unsigned(saved[3:], 4) {
		end := 4 + unsigned(rest, 4)
		rest = s.part(rest[4:end], bytes).load(rest[end:], bytes)
	}
	return rest
}
