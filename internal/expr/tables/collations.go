package tables

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// sparkICUVersion is that of Spark 4.1.2.
const sparkICUVersion = "77.1.0.0"

func planCollations(call Call) (logical.Node, error) {
	if call.Len() > 0 {
		return nil, diag.WrongNumArgs.With(call.Name(), 0, call.Len()).Errorf("%s takes no arguments", call.Name())
	}
	node := &logical.Values{}
	for name := range strings.FieldsSeq("CATALOG SCHEMA NAME LANGUAGE COUNTRY ACCENT_SENSITIVITY CASE_SENSITIVITY PAD_ATTRIBUTE ICU_VERSION") {
		node.Columns = append(node.Columns, logical.NewColumn(name, types.String))
	}
	for _, c := range collation.All() {
		language, country := collation.EnglishNames(c)
		var row []types.Value
		for _, text := range []string{collation.Catalog, collation.Schema, c.String(), language, country,
			either(c.IgnoresAccents(), "ACCENT_INSENSITIVE", "ACCENT_SENSITIVE"), either(c.IgnoresCase(), "CASE_INSENSITIVE", "CASE_SENSITIVE"),
			either(c.TrimsRight(), "RTRIM", "NO_PAD"), either(c.IsICU(), sparkICUVersion, "")} {
			row = append(row, types.Value{Str: text, Null: text == ""})
		}
		node.Rows = append(node.Rows, row)
	}
	return node, nil
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
