package text

import "github.com/tenon-sql/tenon/internal/expr"

func quote(r *expr.Row) ([]byte, error) {
	text := append(r.Room, '\'')
	for _, b := range r.Bytes(0) {
		if b == '\'' {
			text = append(text, '\\')
		}
		text = append(text, b)
	}
	return append(text, '\''), nil
}
