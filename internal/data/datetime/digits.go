package datetime

import "strconv"

// AppendPadded appends a number that is not negative, with zeros before it up to the given width.
func AppendPadded(dst []byte, n int64, width int) []byte {
	for rest := n; width > 1; width-- {
		if rest /= 10; rest == 0 {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, n, 10)
}
