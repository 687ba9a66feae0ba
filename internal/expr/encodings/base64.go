package encodings

import (
	"encoding/base64"
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
)

func toBase64(r *expr.Row) ([]byte, error) {
	const bytesPerLine = 57
	b := r.Bytes(0)
	text, err := r.Reserve(r.Room, int64(base64.StdEncoding.EncodedLen(len(b))+len(b)/bytesPerLine*2))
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
		!strings.ContainsFunc(body, func(c rune) bool { return !isBase64(c) && !isJavaSpace(c) })
}

func isJavaSpace(c rune) bool {
	return c >= '\t' && c <= '\r' || c >= '\x1c' && c <= ' ' || unicode.Is(unicode.Z, c) && c != '\u00a0' && c != '\u2007' && c != '\u202f'
}

// isPaddedWell reports whether s has no padding, or else all that its digits need and no digit after that.
func isPaddedWell(s string, digits int) bool {
	_, rest, padded := strings.Cut(s, "=")
	return !padded || (digits%4 == 3 || digits%4 == 2 && strings.HasPrefix(rest, "=")) && !strings.ContainsFunc(rest, isBase64)
}

func fromBase64(r *expr.Row, strict bool) ([]byte, error) {
	digits := strings.Map(func(c rune) rune {
		if isBase64(c) {
			return c
		}
		return -1
	}, r.Str(0))
	decoded, err := base64.RawStdEncoding.AppendDecode(r.Room, vector.ViewBytes(digits))
	if err != nil || !isPaddedWell(r.Str(0), len(digits)) || strict && !isStrictBase64(r.Str(0), len(digits)) {
		return nil, r.Fail(diag.ConversionInvalidInput.With(r.Shown(0), "'BASE64'", &types.Binary, "try_to_binary"), "%s is not Base64", r.Shown(0))
	}
	return decoded, nil
}
