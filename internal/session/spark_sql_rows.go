package session

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// AsSparkSQL returns the rows that the spark-sql program prints. For Hive's sake, it gives only the names for
// SHOW TABLES and SHOW VIEWS, and pads the values of DESCRIBE.
func (r *Result) AsSparkSQL() *Result {
	switch tree := r.statement.Tree().(type) {
	case *syntax.Show:
		if tree.Kind == syntax.ShowTables || tree.Kind == syntax.ShowViews {
			return r.respelled(1, 2, 0)
		}
	case *syntax.Describe:
		if tree.Column == nil && !tree.JSON {
			return r.respelled(0, len(r.Fields), 20)
		}
	}
	return r
}

// respelled keeps a range of string columns, with nothing for NULL, and pads their values to a width.
func (r *Result) respelled(from, to, width int) *Result {
	fields := r.Fields[from:to]
	return r.statement.NewResult(fields, func(ctx context.Context, emit func(*vector.Batch) error) error {
		return r.read(ctx, func(b *vector.Batch) error {
			out := vector.NewBatch(types.Of(fields))
			for i, column := range b.Cols[from:to] {
				for row := range b.Len {
					text := column.Value(row).Str
					out.Cols[i].AppendValue(types.Value{Str: text + strings.Repeat(" ", max(0, width-utf8.RuneCountInString(text)))})
				}
			}
			out.Len = b.Len
			return emit(out)
		})
	})
}
