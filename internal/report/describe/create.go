package describe

import (
	"fmt"
	"maps"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
)

// statement is the lines of a CREATE.
type statement struct{ strings.Builder }

func (s *statement) line(format string, args ...any) { fmt.Fprintf(&s.Builder, format+"\n", args...) }

// block writes a clause with an item on each line, unless there are none.
func (s *statement) block(clause string, items []string) {
	if len(items) > 0 {
		s.line("%s (\n  %s)", clause, strings.Join(items, ",\n  "))
	}
}

func (s *statement) entries(clause string, entries []Entry) {
	s.block(clause, each(entries, func(e Entry) string { return quoted(e.Key) + " = " + quoted(e.Value) }))
}

func (s *statement) list(clause string, items []string) {
	if len(items) > 0 {
		s.line("%s (%s)", clause, strings.Join(items, ", "))
	}
}

func (s *statement) text(clause, text string) {
	if text != "" {
		s.line("%s %s", clause, quoted(text))
	}
}

// Create returns a statement that makes the table or view. With serde, a Hive table is spelled in Hive's way.
func (t Table) Create(serde bool) string {
	var s statement
	switch {
	case t.Kind == catalog.KindView:
		t.createView(&s)
	case serde:
		t.createHiveTable(&s)
	case t.Format == catalog.Iceberg:
		t.nameIcebergTable(&s)
	default:
		t.createTable(&s)
	}
	return s.String()
}

func (t Table) createView(s *statement) {
	s.block("CREATE VIEW "+dotted(t.Name), each(t.Columns, func(f types.Field) string { return name(f.Name) + commentOf(f) }))
	s.text("COMMENT", t.Comment)
	s.entries("TBLPROPERTIES", Entries(t.Properties, t.settings))
	s.line("WITH SCHEMA %s\nAS %s", t.View.Mode, t.View.Text)
}

func (t Table) createTable(s *statement) {
	id := t.Name
	if len(id) == 2 && !t.Hive {
		id = id.InCatalog()
	}
	s.block("CREATE TABLE "+dotted(id), each(t.Columns, column))
	s.line("USING %s", t.Format)
	s.entries("OPTIONS", Entries(t.Options, t.settings))
	s.list("PARTITIONED BY", each(types.Names(t.PartitionFields()), name))
	t.layout(s)
	s.text("COMMENT", t.Comment)
	s.text("COLLATION", t.collation())
	t.locationAndProperties(s)
}

// nameIcebergTable leaves out what the table's metadata has, which no statement may set.
func (t Table) nameIcebergTable(s *statement) {
	s.block("CREATE TABLE "+dotted(t.Name), each(t.Columns, func(f types.Field) string { return name(f.Name) + " " + typeSQL(f.Type) + notNull(f) }))
	s.line("USING %s", t.Format)
	s.entries("OPTIONS", Entries(t.Options, t.settings))
	s.text("COMMENT", t.Comment)
	s.text("LOCATION", Location(t.Location))
}

func (t Table) createHiveTable(s *statement) {
	s.block("CREATE TABLE "+dotted(t.Name), each(t.Columns[:len(t.Columns)-t.PartitionColumns], column))
	s.text("COMMENT", t.Comment)
	s.list("PARTITIONED BY", each(t.PartitionFields(), column))
	t.layout(s)
	s.text("ROW FORMAT SERDE", parquetSerde)
	s.entries("WITH SERDEPROPERTIES", Entries(t.Options, t.settings))
	s.line("STORED AS\n  INPUTFORMAT '%s'\n  OUTPUTFORMAT '%s'", parquetInput, parquetOutput)
	t.locationAndProperties(s)
}

func (t Table) layout(s *statement) {
	if s.list("CLUSTER BY", each(t.clustering(), dotted)); t.Buckets != nil {
		s.list("CLUSTERED BY", each(t.Buckets.Columns, name))
		s.list("SORTED BY", each(t.Buckets.SortedBy, name))
		s.line("INTO %d BUCKETS", t.Buckets.Count)
	}
}

func (t Table) locationAndProperties(s *statement) {
	if t.Kind == catalog.KindExternal {
		s.text("LOCATION", Location(t.Location))
	}
	properties := maps.Clone(t.Properties)
	maps.DeleteFunc(properties, func(key, _ string) bool {
		return key == catalog.ClusteringProperty || t.Format == catalog.Delta && policy.IsKept(key)
	})
	s.entries("TBLPROPERTIES", Entries(properties, t.settings))
}

func column(f types.Field) string {
	text := name(f.Name) + " " + typeSQL(f.Type) + notNull(f)
	if value, ok := f.Metadata.Text(types.CurrentDefaultKey); ok {
		text += " DEFAULT " + value
	}
	return text + commentOf(f)
}

func typeSQL(t types.Type) string {
	switch t.Kind {
	case types.KindStruct:
		field := func(f types.Field) string { return name(f.Name) + ": " + typeSQL(f.Type) + notNull(f) + commentOf(f) }
		return "STRUCT<" + strings.Join(each(t.Fields, field), ", ") + ">"
	case types.KindArray:
		return "ARRAY<" + typeSQL(t.Fields[0].Type) + ">"
	case types.KindMap:
		return "MAP<" + strings.Join(each(types.Of(t.Fields), typeSQL), ", ") + ">"
	}
	return t.SQL()
}

func notNull(f types.Field) string {
	if f.NotNull {
		return " NOT NULL"
	}
	return ""
}

func commentOf(f types.Field) string {
	if comment, ok := f.Metadata.Text(types.CommentKey); ok {
		return " COMMENT " + quoted(comment)
	}
	return ""
}

var plainName = lazyregexp.New(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

func name(text string) string {
	if plainName().MatchString(text) {
		return text
	}
	return syntax.QuoteName(text)
}

func dotted(id catalog.Identifier) string { return strings.Join(each(id, name), ".") }

// quoted escapes backslashes, which Spark forgets, and keeps ${...} from being taken for a variable.
func quoted(text string) string {
	return strings.ReplaceAll(syntax.Dialect{}.QuoteValue(types.String, types.Value{Str: text}), "${", `$\{`)
}

func each[T any](items []T, spell func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return texts
}
