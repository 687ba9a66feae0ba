package text

import (
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/chars"
	"github.com/tenon-sql/tenon/internal/logical"
)

func resolveMask(r *expr.Request) logical.Expr {
	for i, name := range [...]string{"upperChar", "lowerChar", "digitChar", "otherChar"} {
		if c := r.Constant(i + 1); !c.Null && chars.Count(c.Str) != 1 {
			return r.Mismatch(diag.InputSizeNotOne.With(r.ShownCall(), name), "%s must be one character, not %s", name, expr.Excerpt(r.Args[i+1]))
		}
	}
	return r.Call(types.String)
}

func maskText(r *expr.Row) ([]byte, error) {
	if r.Null(0) {
		return nil, expr.ErrNull
	}
	text := r.Room
	for _, c := range r.Str(0) {
		// Spark masks each half of a character beyond 16 bits, as neither a letter nor a digit.
		kind, halves := 4, utf16.RuneLen(c)
		switch {
		case halves == 2:
		case unicode.IsUpper(c):
			kind = 1
		case unicode.IsLower(c):
			kind = 2
		case unicode.IsDigit(c):
			kind = 3
		}
		switch {
		case r.Overruns(text):
			return nil, r.TooLarge()
		case r.Null(kind):
			text = utf8.AppendRune(text, c)
		case halves == 2:
			text = append(append(text, r.Str(kind)...), r.Str(kind)...)
		default:
			text = append(text, r.Str(kind)...)
		}
	}
	return text, nil
}
