package tables

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func planKeywords(call Call) (logical.Node, error) {
	if call.Len() > 0 {
		return nil, diag.WrongNumArgs.With(call.Name(), 0, call.Len()).Errorf("%s takes no arguments", call.Name())
	}
	dialect := syntax.DialectOf(call.Settings())
	node := &logical.Values{Columns: []*logical.Column{logical.NewColumn("keyword", types.String), logical.NewColumn("reserved", types.Bool)}}
	for _, keyword := range syntax.SparkKeywords() {
		node.Rows = append(node.Rows, []types.Value{{Str: keyword}, types.BoolValue(dialect.Reserves(keyword))})
	}
	return node, nil
}
