package expr

import (
	"encoding/base64"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func encodingFunctions() []Scalar {
	toBinary, format := checked(resolveToBinary, aString, aString.or(stringLiteral("hex"))), "(s[, format])"
	return []Scalar{
		{usage: "hex(a)", summary: "A bigint, or the bytes of a string, in hexadecimal.", kernel: texts(hexOf), traits: logical.Safe,
			resolve: returns(types.String, castTo(&types.Int64, types.KindString, types.KindBinary))},
		{usage: "unhex(s)", summary: "The bytes that hexadecimal digits spell, or NULL.", resolve: returns(types.Binary, aString), kernel: texts(unhex), traits: logical.Safe | logical.MayBeNull},
		{usage: "bin(n)", summary: "A bigint in binary digits.", resolve: returns(types.String, aBigint), traits: logical.Safe,
			kernel: texts(func(r *row) ([]byte, error) { return strconv.AppendUint(r.room, uint64(r.int(0)), 2), nil })},
		{usage: "conv(digits, from, to)", summary: "A 64-bit number in another base from 2 to 36. It has a sign only if to is negative.",
			resolve: returns(types.String, aString, anInt, anInt), kernel: texts(convertBase), traits: logical.MayBeNull},
		{usage: "base64(b)", summary: "Base64, in lines of 76 characters.", resolve: returns(types.String, aBinary), kernel: texts(toBase64), traits: logical.Safe},
		{usage: "unbase64(s)", summary: "The bytes that Base64 spells. Other characters are skipped.", resolve: returns(types.Binary, aString),
			kernel: texts(func(r *row) ([]byte, error) { return fromBase64(r, false) })},
		{usage: "to_binary" + format, summary: "The bytes of 'hex', 'base64' or 'utf-8'.", resolve: toBinary, kernel: texts(toBytes), traits: logical.MayBeNull},
		{usage: "try_to_binary" + format, summary: "to_binary, or NULL for a malformed value.", resolve: toBinary, kernel: texts(toBytes), traits: logical.Trying},
		{usage: "encode(s, charset)", summary: "The bytes of s in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.",
			resolve: returns(types.Binary, aString, aString), kernel: texts(func(r *row) ([]byte, error) { return transcode(r, true) })},
		{usage: "decode(b, charset)", summary: "The inverse of encode. With more arguments, decode(a, key, result, ...[, default]) is a CASE that matches NULL too.",
			resolve: checked(resolveDecode, anything, anything, anything.many()), Compares: decodedKeys,
			kernel: texts(func(r *row) ([]byte, error) { return transcode(r, false) })},
		{usage: "is_valid_utf8(s)", summary: "Whether s is UTF-8.", resolve: returns(types.Bool, aString), traits: logical.Safe,
			condition: passes(func(r *row) (bool, error) { return utf8.ValidString(r.str(0)), nil })},
	}
}

// capitalised changes ASCII letters in place.
func capitalised(text []byte) []byte {
	for i, c := range text {
		if c-'a' < 26 {
			text[i] = c &^ 0x20
		}
	}
	return text
}

func hexOf(r *row) ([]byte, error) {
	if r.args[0].Type.IsIntegral() {
		return capitalised(strconv.AppendUint(r.room, uint64(r.int(0)), 16)), nil
	}
	text, err := r.reserve(r.room, 2*int64(len(r.str(0))))
	if err != nil {
		return nil, err
	}
	return capitalised(hex.AppendEncode(text, r.bytes(0))), nil
}

func unhex(r *row) ([]byte, error) {
	digits := r.bytes(0)
	if len(digits)%2 == 1 {
		digits = append([]byte{'0'}, digits...)
	}
	decoded, err := hex.AppendDecode(r.room, digits)
	if err != nil {
		return nil, errNull
	}
	return decoded, nil
}

func convertBase(r *row) ([]byte, error) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyz"
	s, from, to := strings.ToLower(strings.Trim(r.str(0), " ")), int(r.int(1)), int(max(r.int(2), -r.int(2)))
	if s == "" || min(from, to) < 2 || max(from, to) > len(digits) {
		return nil, errNull
	}
	s, negative := strings.CutPrefix(s, "-")
	n, err := strconv.ParseUint("0"+s[:len(s)-len(strings.TrimLeft(s, digits[:from]))], from, 64)
	signed := r.int(2) < 0
	switch {
	case err != nil && r.ansi:
		return nil, r.fail("ARITHMETIC_OVERFLOW", "%s has more than 64 bits", r.shown(0))
	case signed && n > math.MaxInt64:
		n, negative = -n, true
	case !signed && negative && n > math.MaxInt64:
		n = math.MaxUint64
	case !signed && negative:
		n = -n
	}
	text := r.room
	if signed && negative {
		text = append(text, '-')
	}
	return capitalised(strconv.AppendUint(text, n, to)), nil
}

func toBase64(r *row) ([]byte, error) {
	const bytesPerLine = 57
	b := r.bytes(0)
	text, err := r.reserve(r.room, int64(base64.StdEncoding.EncodedLen(len(b))+len(b)/bytesPerLine*2))
	if err != nil {
		return nil, err
	}
	for ; len(b) > bytesPerLine && !r.Mode.UnchunkedBase64; b = b[bytesPerLine:] {
		text = append(base64.StdEncoding.AppendEncode(text, b[:bytesPerLine]), "\r\n"...)
	}
	return base64.StdEncoding.AppendEncode(text, b), nil
}

func isBase64(c rune) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '/' && c <= '9' || c == '+' }

// isStrictBase64 reports whether s has only spaces among its digits, and then no padding or all that they need.
func isStrictBase64(s string, digits int) bool {
	body := strings.TrimRight(s, "=")
	padding := len(s) - len(body)
	return (padding == 0 || padding <= 2 && digits%4+padding == 4) &&
		!strings.ContainsFunc(body, func(c rune) bool { return !isBase64(c) && !strings.ContainsRune(" \t\n\v\f\r\x1c\x1d\x1e\x1f", c) })
}

func fromBase64(r *row, strict bool) ([]byte, error) {
	digits := strings.Map(func(c rune) rune {
		if isBase64(c) {
			return c
		}
		return -1
	}, r.str(0))
	decoded, err := base64.RawStdEncoding.AppendDecode(r.room, vector.ViewBytes(digits))
	if err != nil || strict && !isStrictBase64(r.str(0), len(digits)) {
		return nil, r.fail("CONVERSION_INVALID_INPUT", "%s is not Base64", r.shown(0))
	}
	return decoded, nil
}

func resolveToBinary(r *Request) logical.Expr {
	switch format := r.constant(1); strings.ToLower(format.Str) {
	case "utf-8", "utf8":
		return r.cast(r.args[0], types.Binary)
	case "hex", "base64":
		return r.call(types.Binary)
	default:
		if format.Null || r.function.Is(logical.Trying) {
			return logical.Null(types.Binary)
		}
		return r.mismatch("INVALID_ARG_VALUE", "the format must be 'hex', 'base64' or 'utf-8', not %s", excerpt(r.args[1]))
	}
}

func toBytes(r *row) ([]byte, error) {
	if !strings.EqualFold(r.str(1), "hex") {
		return fromBase64(r, true)
	}
	decoded, err := unhex(r)
	if err != nil {
		return nil, r.fail("CONVERSION_INVALID_INPUT", "%s is not hexadecimal", r.shown(0))
	}
	return decoded, nil
}

func resolveDecode(r *Request) logical.Expr {
	if len(r.args) == 2 {
		return returns(types.String, aBinary, aString)(r)
	}
	branches := r.args[1:]
	for i := 0; i+1 < len(branches); i += 2 {
		branches[i] = r.apply("<=>", r.args[0], branches[i])
	}
	return r.apply("case", branches...)
}

// decodedKeys lists the value and the keys of a decode that is a CASE.
func decodedKeys(count int) []int {
	if count <= 2 {
		return nil
	}
	places := []int{0}
	for i := 1; i < count-1; i += 2 {
		places = append(places, i)
	}
	return places
}
