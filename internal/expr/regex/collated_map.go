package regex

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/collections"
	"github.com/tenon-sql/tenon/internal/expr/text/collated"
)

// splitCollatedEntries is str_to_map under a collation, where Spark takes the separators as text and not as expressions.
func splitCollatedEntries(s *expr.Site) expr.Kernel {
	entries, keys := collated.NewSearcher(s.Limits.Context, s.CollationOf(0)), collated.NewSearcher(s.Limits.Context, s.CollationOf(0))
	return collections.Entries(func(r *expr.Row, l *expr.ListBuilder) error {
		text := r.Str(0)
		if size := len(text) + len(r.Str(1)) + len(r.Str(2)); int64(size)*collated.BytesPerByte > r.Limits.Value {
			return r.TooLongToSearch(size)
		}
		entries.SetText(text)
		for start, more := 0, true; more && r.Limits.Left >= 0; {
			var between collated.Span
			if between, more = entries.Next(entries.Pattern(r.Str(1)), start); !more {
				between.From = len(text)
			}
			key, value := text[start:between.From], types.NullValue
			keys.SetText(key)
			if after, found := keys.Next(keys.Pattern(r.Str(2)), 0); found {
				key, value = key[:after.From], types.Value{Str: key[after.To:]}
			}
			l.AddValue(0, types.Value{Str: key})
			l.AddValue(1, value)
			start = between.To
		}
		return nil
	})(s)
}
