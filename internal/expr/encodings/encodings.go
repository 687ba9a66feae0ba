// Package encodings holds the functions of bytes: encodings, character sets, URLs and hashes.
package encodings

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Functions lists the functions between bytes and the text that spells them.
func Functions() []expr.Scalar {
	toBinary, format := expr.Checked(resolveToBinary, param.String, param.String.Or(expr.StringLiteral("hex"))), "(s[, format])"
	return slices.Concat([]expr.Scalar{
		{Usage: "hex(a)", Summary: "A bigint, or the bytes of a string, in hexadecimal.", Kernel: expr.Texts(hexOf), Traits: logical.Safe,
			Resolve: expr.Checked(resolveHex, param.Any)},
		{Usage: "unhex(s)", Summary: "The bytes that hexadecimal digits spell, or NULL.", Resolve: expr.Returns(types.Binary, param.String), Kernel: expr.Texts(unhex), Traits: logical.Safe | logical.MayBeNull},
		{Usage: "bin(n)", Summary: "A bigint in binary digits.", Resolve: expr.Returns(types.String, param.Bigint), Traits: logical.Safe,
			Kernel: expr.Texts(func(r *expr.Row) ([]byte, error) { return strconv.AppendUint(r.Room, uint64(r.Int(0)), 2), nil })},
		{Usage: "conv(digits, from, to)", Summary: "A 64-bit number in another base from 2 to 36. It has a sign only if to is negative.",
			Resolve: expr.Returns(types.String, param.String, param.Int, param.Int), Kernel: expr.Texts(convertBase), Traits: logical.MayBeNull},
		{Usage: "base64(b)", Summary: "Base64, in lines of 76 characters.", Resolve: expr.Returns(types.String, param.Binary), Kernel: expr.Texts(toBase64), Traits: logical.Safe},
		{Usage: "unbase64(s)", Summary: "The bytes that Base64 spells. Other characters are skipped.", Resolve: expr.Returns(types.Binary, param.String),
			Kernel: expr.Texts(func(r *expr.Row) ([]byte, error) { return fromBase64(r, false) })},
		{Usage: "to_binary" + format, Summary: "The bytes of 'hex', 'base64' or 'utf-8'.", Resolve: toBinary, Kernel: expr.Texts(toBytes)},
		{Usage: "try_to_binary" + format, Summary: "to_binary, or NULL for a malformed value.", Resolve: toBinary, Kernel: expr.Texts(toBytes), Traits: logical.Trying},
		{Usage: "encode(s, charset)", Summary: "The bytes of s in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.", Traits: logical.MayBeNull,
			Resolve: expr.Returns(types.Binary, param.String, param.String), Kernel: transcoder(true)},
		{Usage: "decode(b, charset)", Summary: "The inverse of encode. With more arguments, decode(a, key, result, ...[, default]) is a CASE that matches NULL too.", Traits: logical.MayBeNull,
			Resolve: expr.Checked(resolveDecode, param.Any, param.Any, param.Any.Many()), Compares: decodedKeys, Kernel: transcoder(false)},
	}, validityFunctions(), cipherFunctions())
}

// resolveHex spells what is neither a number nor bytes as a string first.
func resolveHex(r *expr.Request) logical.Expr {
	if t := r.TypeOf(0); t.IsNumeric() || t.Kind == types.KindNull {
		r.Pass(0, param.Bigint)
	} else {
		r.Pass(0, param.StringOrBinary)
	}
	return r.Call(types.String)
}

func hexOf(r *expr.Row) ([]byte, error) {
	if r.Vectors[0].Type.IsIntegral() {
		return chars.Capitalised(strconv.AppendUint(r.Room, uint64(r.Int(0)), 16)), nil
	}
	text, err := r.Reserve(r.Room, 2*int64(len(r.Str(0))))
	if err != nil {
		return nil, err
	}
	return chars.Capitalised(hex.AppendEncode(text, r.Bytes(0))), nil
}

func unhex(r *expr.Row) ([]byte, error) {
	digits := r.Bytes(0)
	if len(digits)%2 == 1 {
		digits = append([]byte{'0'}, digits...)
	}
	decoded, err := hex.AppendDecode(r.Room, digits)
	if err != nil {
		return nil, expr.ErrNull
	}
	return decoded, nil
}

func convertBase(r *expr.Row) ([]byte, error) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyz"
	s, from, to := strings.ToLower(strings.Trim(r.Str(0), " ")), int(r.Int(1)), int(max(r.Int(2), -r.Int(2)))
	if s == "" || min(from, to) < 2 || max(from, to) > len(digits) {
		return nil, expr.ErrNull
	}
	s, negative := strings.CutPrefix(s, "-")
	n, err := strconv.ParseUint("0"+s[:len(s)-len(strings.TrimLeft(s, digits[:from]))], from, 64)
	signed := r.Int(2) < 0
	switch {
	case err != nil && r.ANSI:
		return nil, r.Fail(diag.ArithmeticOverflow.With("overflow", ""), "%s has more than 64 bits", r.Shown(0))
	case signed && n > math.MaxInt64:
		n, negative = -n, true
	case !signed && negative && n > math.MaxInt64:
		n = math.MaxUint64
	case !signed && negative:
		n = -n
	}
	text := r.Room
	if signed && negative {
		text = append(text, '-')
	}
	return chars.Capitalised(strconv.AppendUint(text, n, to)), nil
}

func resolveToBinary(r *expr.Request) logical.Expr {
	switch format := r.Constant(1); strings.ToLower(format.Str) {
	case "utf-8", "utf8":
		return logical.MaybeNull(r.Cast(r.Args[0], types.Binary))
	case "hex":
		return logical.MaybeNull(r.Call(types.Binary))
	case "base64":
		return r.Call(types.Binary)
	default:
		if format.Null || r.Function.Is(logical.Trying) {
			return logical.Null(types.Binary)
		}
		valid, given := "'hex', 'base64' or 'utf-8'", expr.Excerpt(r.Args[1])
		return r.Mismatch(diag.InvalidArgValue.With(r.ShownCall(), "fmt", `"STRING"`, valid, given), "the format must be %s, not %s", valid, given)
	}
}

func toBytes(r *expr.Row) ([]byte, error) {
	if !strings.EqualFold(r.Str(1), "hex") {
		return fromBase64(r, true)
	}
	decoded, err := unhex(r)
	if err != nil {
		return nil, r.Fail(diag.ConversionInvalidInput.With(r.Shown(0), "'HEX'", &types.Binary, "try_to_binary"), "%s is not hexadecimal", r.Shown(0))
	}
	return decoded, nil
}

func resolveDecode(r *expr.Request) logical.Expr {
	if len(r.Args) == 2 {
		return expr.Returns(types.String, param.Binary, param.String)(r)
	}
	branches := r.Args[1:]
	for i := 0; i+1 < len(branches); i += 2 {
		branches[i] = r.Apply("<=>", r.Args[0], branches[i])
	}
	return r.Apply("case", branches...)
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
