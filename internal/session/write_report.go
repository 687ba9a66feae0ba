package session

import (
	"cmp"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/lake"
)

// writesIn says what a statement writes to, for a report.
func (st *Statement) writesIn(tree syntax.Statement) (writes []string) {
	named := func(name *syntax.Name) string {
		isPath := len(name.Parts) == 2 && lake.IsFormat(name.Parts[0])
		if id, err := bind.LastingName(name, st.Settings()); err == nil && !isPath {
			return id.String()
		}
		return catalog.Identifier(name.Parts).String()
	}
	if create, ok := tree.(*syntax.CreateTable); ok {
		return []string{"create the table " + named(create.Name)}
	}
	if edit, ok := tree.(syntax.Edit); ok {
		verbs := map[string]string{"DELETE": "delete from", "UPDATE": "update", "MERGE": "merge into"}
		return []string{verbs[edit.Head().Verb] + " the table " + named(edit.Head().Table)}
	}
	for _, insert := range syntax.InsertsIn(tree) {
		switch insert := insert.(type) {
		case *syntax.InsertDirectory:
			writes = append(writes, "overwrite the folder "+bind.Storage(insert.Storage).Location)
		case *syntax.Insert:
			verb := "append to"
			if insert.Overwrite {
				verb = "overwrite"
			} else if insert.ReplaceWhere != nil {
				verb = "replace the rows where " + strings.Join(strings.Fields(insert.ReplaceWhere.Text), " ") + " in"
			}
			writes = append(writes, verb+" the table "+named(insert.Table)+spellPartition(insert.Partition))
		}
	}
	return writes
}

func spellPartition(clause *syntax.PartitionSpec) string {
	if clause == nil {
		return ""
	}
	entries := make([]string, len(clause.Entries))
	for i, entry := range clause.Entries {
		entries[i] = entry.Column.Name
		if literal, ok := entry.Value.(*syntax.Literal); ok {
			entries[i] += "=" + cmp.Or(literal.Text, "NULL")
		} else if entry.Value != nil {
			entries[i] += "=?"
		}
	}
	return ", partition " + strings.Join(entries, "/")
}
