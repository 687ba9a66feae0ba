package textual

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Shape is a type that is being inferred. It changes in place, so that merging costs only what is merged in.
type Shape struct {
	// Type has no fields: those of a struct are in Members, and an array's is Element.
	Type    types.Type
	Members []Member
	Element *Shape
	// places finds the first member with a key.
	places map[string]int
}

// Member is a field of a struct that is being inferred. Those with one key are merged.
type Member struct {
	Name, Key string
	*Shape
}

// Plain returns the shape of a type without parts.
func Plain(t types.Type) *Shape { return &Shape{Type: t} }

// Object returns the shape of a struct that has no members yet.
func Object() *Shape { return Plain(types.Type{Kind: types.KindStruct}) }

// ArrayOf returns the shape of an array.
func ArrayOf(element *Shape) *Shape {
	return &Shape{Type: types.Type{Kind: types.KindArray}, Element: element}
}

// Member returns the first member that has a key, or nil. It is valid until the next Add.
func (s *Shape) Member(key string) *Member {
	if at, found := s.places[key]; found {
		return &s.Members[at]
	}
	return nil
}

// Add appends a member.
func (s *Shape) Add(m Member) {
	if s.places == nil {
		s.places = map[string]int{}
	}
	if s.Member(m.Key) == nil {
		s.places[m.Key] = len(s.Members)
	}
	s.Members = append(s.Members, m)
}

// Merge returns the shape that holds the values of a and b, and uses both up.
// Where they are not two structs, two arrays or two numbers or times, unlike says what does.
func Merge(a, b *Shape, unlike func(a, b *Shape) *Shape) *Shape {
	switch x, y := a.Type.Kind, b.Type.Kind; {
	case x == types.KindNull:
		return b
	case y == types.KindNull:
	case x == types.KindStruct && y == x:
		for _, m := range b.Members {
			if known := a.Member(m.Key); known != nil {
				known.Shape = Merge(known.Shape, m.Shape, unlike)
			} else {
				a.Add(m)
			}
		}
	case x == types.KindArray && y == x:
		a.Element = Merge(a.Element, b.Element, unlike)
	case a.Type.Equal(b.Type):
	case a.Type.IsNumeric() && b.Type.IsNumeric():
		a.Type = widerNumber(a.Type, b.Type)
	case isMoment(x) && isMoment(y):
		if a.Type = types.TimestampNTZ; x == types.KindTimestamp || y == types.KindTimestamp {
			a.Type = types.Timestamp
		}
	default:
		return unlike(a, b)
	}
	return a
}

func isMoment(kind types.Kind) bool {
	return kind == types.KindDate || kind == types.KindTimestamp || kind == types.KindTimestampNTZ
}

// widerNumber takes two different types among BIGINT, DOUBLE and the decimals.
func widerNumber(a, b types.Type) types.Type {
	const bigintDigits = 20
	if a.Kind == types.KindFloat64 || b.Kind == types.KindFloat64 {
		return types.Float64
	}
	whole, scale := max(a.Precision-a.Scale, b.Precision-b.Scale), max(a.Scale, b.Scale)
	if a.Kind != b.Kind {
		whole = max(whole, bigintDigits)
	}
	if whole+scale > types.MaxPrecision {
		return types.Float64
	}
	return types.Decimal(whole+scale, scale)
}

// Settle sorts members by name, and drops those without a name and structs without members. What was only NULL
// becomes a string, or is dropped too. It returns nil if nothing is left.
func (s *Shape) Settle(dropNulls bool) *Shape {
	switch s.Type.Kind {
	case types.KindNull:
		if dropNulls {
			return nil
		}
		s.Type = types.String
	case types.KindArray:
		if s.Element = s.Element.Settle(dropNulls); s.Element == nil {
			return nil
		}
	case types.KindStruct:
		s.Members, s.places = slices.DeleteFunc(s.Members, func(m Member) bool { return m.Name == "" || m.Settle(dropNulls) == nil }), nil
		if len(s.Members) == 0 {
			return nil
		}
		slices.SortStableFunc(s.Members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	}
	return s
}

var bareName = lazyregexp.New(`^[A-Za-z_]\w*$`)

// appendSQL spells the type so that it can be read again as a schema.
func (s *Shape) appendSQL(dst []byte) []byte {
	switch s.Type.Kind {
	case types.KindArray:
		return append(s.Element.appendSQL(append(dst, "ARRAY<"...)), '>')
	case types.KindStruct:
		dst = append(dst, "STRUCT<"...)
		for i, m := range s.Members {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			if !bareName().MatchString(m.Name) {
				m.Name = syntax.QuoteName(m.Name)
			}
			dst = m.appendSQL(append(append(dst, m.Name...), ": "...))
		}
		return append(dst, '>')
	}
	return append(dst, s.Type.SQL()...)
}

var decimalNumber = lazyregexp.New(`^[-+]?(\d*)\.?(\d*)(?:[eE]([-+]?\d{1,9}))?$`)

// DecimalDigits returns the precision and the scale that a number is written with. The scale of 1e2 is -2.
func DecimalDigits(text string) (precision, scale int, ok bool) {
	parts := decimalNumber().FindStringSubmatch(text)
	if parts == nil || parts[1]+parts[2] == "" {
		return 0, 0, false
	}
	exponent, _ := strconv.Atoi(parts[3])
	return max(1, len(strings.TrimLeft(parts[1]+parts[2], "0"))), len(parts[2]) - exponent, true
}

// DecimalOf returns the narrowest decimal type that holds a number as it is written, if there is one.
func DecimalOf(text string) (types.Type, bool) {
	precision, scale, ok := DecimalDigits(text)
	precision = max(precision, scale)
	return types.Decimal(precision, scale), ok && scale >= 0 && precision <= types.MaxPrecision
}
