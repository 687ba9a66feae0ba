package session

import (
	"context"
	"regexp"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

func (st *Statement) describe(ctx context.Context, tree *syntax.Describe) (*Result, error) {
	query, err := bind.Query(st.Env(ctx), tree.Query)
	if err != nil {
		return nil, err
	}
	var rows [][]types.Value
	fields := types.Nullable(derive.Fields(query, st.Settings()))
	if tree.Table != nil {
		if t, _ := st.findTable(ctx, tree.Table); t != nil && !t.Temporary {
			fields = bind.TableColumns(query, st.Settings())
		}
	}
	for _, field := range fields {
		comment, ok := field.Metadata.Text(types.CommentKey)
		rows = append(rows, []types.Value{{Str: field.Name}, {Str: field.Type.String()}, {Str: comment, Null: !ok}})
	}
	return st.values(append(stringFields("col_name", "data_type"), types.Field{Name: "comment", Type: types.String}), rows), nil
}

func (st *Statement) show(ctx context.Context, tree *syntax.Show) (*Result, error) {
	wanted := namePattern(tree.Pattern)
	var rows [][]types.Value
	var listed []*catalog.Table
	namespace, _ := st.databaseName(nil)
	err := st.warehouse().Read(ctx, func(c warehouse.Contents) error {
		names, err := c.Tables(namespace)
		for _, name := range names {
			t, err := c.Table(catalog.Identifier{namespace, name})
			if err != nil {
				return err
			}
			listed = append(listed, t)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, t := range append(listed, st.session.tables.Tables()...) {
		name, namespace := t.Name.Last(), namespace
		if !wanted.MatchString(name) || tree.Kind == syntax.ShowViews && t.IsLastingTable() {
			continue
		}
		if t.Temporary {
			namespace = ""
		}
		rows = append(rows, []types.Value{{Str: namespace}, {Str: name}, types.BoolValue(t.Temporary)})
	}
	fields := append(stringFields("namespace", "tableName"), types.Field{Name: "isTemporary", Type: types.Bool, NotNull: true})
	if tree.Kind == syntax.ShowViews {
		fields[1].Name = "viewName"
	}
	return st.values(fields, rows), nil
}

// namePattern reads the pattern of a SHOW, in which * is any text and | separates alternatives.
func namePattern(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(pattern), "?"))
	return regexp.MustCompile("(?is)^(?:" + strings.NewReplacer(`\*`, ".*", `\|`, "|").Replace(quoted) + ")$")
}
