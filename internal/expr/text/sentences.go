package text

import (
	"strings"
	"unicode"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/wellformed"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/text/prose"
	"github.com/tenon-sql/tenon/internal/logical"
)

func sentencesFunction() expr.Scalar {
	locale := param.String.Or(expr.StringLiteral(""))
	return expr.Scalar{Usage: "sentences(s[, language[, country]])", Summary: "An array of the sentences, each an array of its words.",
		Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return r.Call(types.Array(types.Array(r.TypeOf(0)))) }, param.String, locale, locale),
		Kernel: expr.WithState(func(words *[]types.Value) expr.Builder {
			return expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error { return sentences(r, l, words) })
		}), Traits: logical.TakesNulls | logical.MayBeNull, Nulls: logical.NoNullParts}
}

func sentences(r *expr.Row, l *expr.ListBuilder, words *[]types.Value) error {
	if r.Null(0) {
		return expr.ErrNull
	}
	s := wellformed.String(r.Str(0))
	if !r.Null(1) && strings.EqualFold(r.Str(1), "th") && strings.ContainsFunc(s, func(c rune) bool { return unicode.Is(unicode.Thai, c) }) {
		return diag.At(r.Pos, "sentences does not support Thai, whose words Spark finds with a dictionary")
	}
	for text := (prose.Splitter{Rest: s}); text.Rest != "" && r.Limits.Left >= 0; {
		*words = appendWords((*words)[:0], text.Next(), r.Limits)
		l.AddValue(0, types.Value{Items: *words})
	}
	return nil
}

func appendWords(words []types.Value, sentence string, limits *expr.Limits) []types.Value {
	const bytesPerWord = 96 // as a value, and then in a vector
	for sentence != "" {
		length, isWord := prose.FirstWord(sentence)
		if isWord && limits.Take(bytesPerWord+int64(length)) {
			words = append(words, types.Value{Str: sentence[:length]})
		}
		sentence = sentence[length:]
	}
	return words
}
