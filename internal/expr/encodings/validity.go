package encodings

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/wellformed"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// validityFunctions lists the functions of strings that may not be UTF-8.
func validityFunctions() []expr.Scalar {
	toString := expr.Returns(types.String, param.String)
	return []expr.Scalar{
		{Usage: "is_valid_utf8(s)", Summary: "Whether s is UTF-8.", Resolve: expr.Returns(types.Bool, param.String), Traits: logical.Safe | logical.MayBeNull,
			Condition: expr.EachPasses(func(r *expr.Row) (bool, error) { return utf8.ValidString(r.Str(0)), nil })},
		{Usage: "validate_utf8(s)", Summary: "s, which must be UTF-8.", Resolve: toString, Kernel: expr.Strs(validate), Traits: logical.MayBeNull},
		{Usage: "try_validate_utf8(s)", Summary: "s if it is UTF-8, or else NULL.", Resolve: toString, Kernel: expr.Strs(validate), Traits: logical.Trying},
		{Usage: "make_valid_utf8(s)", Summary: "s with U+FFFD for whatever is not UTF-8.", Resolve: toString, Traits: logical.Safe | logical.MayBeNull,
			Kernel: expr.Texts(func(r *expr.Row) ([]byte, error) {
				if utf8.ValidString(r.Str(0)) {
					return append(r.Room, r.Str(0)...), nil
				}
				return wellformed.Append(r.Room, r.Str(0)), nil
			})},
	}
}

func validate(r *expr.Row) (string, error) {
	if s := r.Str(0); utf8.ValidString(s) {
		return s, nil
	}
	return "", r.Fail(diag.InvalidUTF8.With((*escapedBytes)(r)), "the bytes %s are not UTF-8", (*escapedBytes)(r))
}

// escapedBytes prints the first argument of a row in hexadecimal.
type escapedBytes expr.Row

func (e *escapedBytes) String() string {
	const mostShown = 64
	var text strings.Builder
	for i, b := range (*expr.Row)(e).Bytes(0) {
		if i == mostShown {
			return text.String() + "..."
		}
		fmt.Fprintf(&text, `\x%02X`, b)
	}
	return text.String()
}
