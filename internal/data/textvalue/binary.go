package textvalue

import (
	"encoding/base64"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

// AppendBinary spells bytes in a style. With none set they are as in [01 FF].
func AppendBinary(dst, value []byte, style conf.BinaryStyle) []byte {
	const digits = "0123456789ABCDEF"
	open, between, end := "[", " ", "]"
	switch style {
	case conf.BinaryUTF8:
		return append(dst, value...)
	case conf.BinaryBase64:
		return base64.RawStdEncoding.AppendEncode(dst, value)
	case conf.BinaryBasic:
		between = ", "
	case conf.BinaryHex:
		open, between, end = "", "", ""
	}
	dst = append(dst, open...)
	for i, b := range value {
		if i > 0 {
			dst = append(dst, between...)
		}
		if style == conf.BinaryBasic {
			dst = strconv.AppendInt(dst, int64(int8(b)), 10)
		} else {
			dst = append(dst, digits[b>>4], digits[b&15])
		}
	}
	return append(dst, end...)
}
