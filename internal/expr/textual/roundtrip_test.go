package textual_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	settings := conf.Default()
	call := func(t *rapid.T, name string, args ...logical.Expr) logical.Expr {
		e, err := builtin.Registry().Resolve(name, args, 0, &settings)
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	record := types.Struct(types.Field{Name: "_a", Type: types.String}, types.Field{Name: "n", Type: types.Int32}, types.Field{Name: "b", Type: types.String})
	text := rapid.StringMatching(`[a"\\,<&>\]'é]([a"\\,<&>\]' \n\r\t😀]{0,6}[a"\\,<&>])?`)
	rapid.Check(t, func(t *rapid.T) {
		want := types.Value{Items: []types.Value{{Str: text.Draw(t, "a")}, types.IntValue(rapid.Int64Range(-1e9, 1e9).Draw(t, "n")), {Str: text.Draw(t, "b")}}}
		for _, format := range []string{"csv", "json", "xml"} {
			written := call(t, "to_"+format, &logical.Literal{Type: record, Value: want})
			got, err := expr.Fold(call(t, "from_"+format, written, expr.StringLiteral(record.SQL())), &settings)
			if err != nil || record.Compare(got, want) != 0 {
				t.Fatalf("%s gave %s, %v", format, spell.Literal(record, got), err)
			}
		}
	})
}
