package spell

import (
	"encoding/base64"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// AppendVariant appends a variant as JSON. Spark uses the session's zone in to_json and casts, and UTC when it prints one.
func AppendVariant(dst []byte, v variant.Value, zone *time.Location) []byte {
	switch kind := v.Kind(); kind {
	case variant.Null:
		return append(dst, "null"...)
	case variant.Bool:
		return strconv.AppendBool(dst, v.Bool())
	case variant.Int:
		return strconv.AppendInt(dst, v.Int(), 10)
	case variant.Decimal:
		unscaled, scale := v.Decimal()
		return AppendDecimal(dst, unscaled, scale)
	case variant.Double:
		return appendJSONFloat(dst, v.Float(), 64)
	case variant.Float:
		return appendJSONFloat(dst, v.Float(), 32)
	case variant.String:
		return appendJSONString(dst, v.Text())
	case variant.Array:
		elements := v.Members()
		dst = append(dst, '[')
		for i := range elements.Len {
			dst = AppendVariant(appendComma(dst, i > 0), elements.At(i), zone)
		}
		return append(dst, ']')
	case variant.Object:
		fields := v.Members()
		dst = append(dst, '{')
		for i := range fields.Len {
			dst = AppendVariant(append(appendJSONString(appendComma(dst, i > 0), fields.Key(i)), ':'), fields.At(i), zone)
		}
		return append(dst, '}')
	}
	return append(appendVariantText(append(dst, '"'), v, zone), '"')
}

// appendVariantText appends a value that JSON has no type for.
func appendVariantText(dst []byte, v variant.Value, zone *time.Location) []byte {
	switch v.Kind() {
	case variant.Date:
		return AppendDate(dst, v.Int())
	case variant.TimestampNTZ:
		return AppendTimestamp(dst, v.Int(), time.UTC)
	case variant.Timestamp:
		minutes, sign := datetime.Offset(v.Int(), zone)/datetime.Minute, byte('+')
		if minutes < 0 {
			minutes, sign = -minutes, '-'
		}
		return appendPair(appendPair(AppendTimestamp(dst, v.Int(), zone), sign, minutes/60), ':', minutes%60)
	case variant.UUID:
		return AppendUUID(dst, v.Text())
	}
	return base64.StdEncoding.AppendEncode(dst, vector.ViewBytes(v.Text()))
}

// AppendUUID appends a UUID that is given as its 16 bytes.
func AppendUUID(dst []byte, bytes string) []byte {
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, bytes = append(hex.AppendEncode(dst, vector.ViewBytes(bytes[:size])), '-'), bytes[size:]
	}
	return hex.AppendEncode(dst, vector.ViewBytes(bytes))
}

func appendJSONFloat(dst []byte, f float64, bits int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return append(AppendFloat(append(dst, '"'), f, bits), '"')
	}
	return AppendFloat(dst, f, bits)
}

func appendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	done := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst, done = append(append(dst, s[done:i]...), '\\'), i+1
		if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			dst = append(dst, `"\bfnrt`[short])
		} else {
			dst = append(dst, 'u', '0', '0', '0'+c>>4, "0123456789ABCDEF"[c&15])
		}
	}
	return append(append(dst, s[done:]...), '"')
}
