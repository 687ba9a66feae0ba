package describe

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Rows is the result of DESCRIBE: names, types and comments.
type Rows [][]types.Value

func (r *Rows) add(name, dataType, comment string) {
	*r = append(*r, []types.Value{{Str: name}, {Str: dataType}, {Str: comment}})
}

func (r *Rows) section(heading string, d details) {
	r.add("", "", "")
	r.add(heading, "", "")
	for _, line := range d {
		r.add(line.label, line.text, "")
	}
}

func (r *Rows) keyColumns(heading string, fields []types.Field) {
	if len(fields) > 0 {
		r.add(heading, "", "")
		r.add("# col_name", "data_type", "comment")
		*r = append(*r, Columns(fields)...)
	}
}

// Columns has a row for each field.
func Columns(fields []types.Field) (rows Rows) {
	for _, field := range fields {
		comment, ok := field.Metadata.Text(types.CommentKey)
		rows = append(rows, []types.Value{{Str: field.Name}, {Str: field.Type.String()}, {Str: comment, Null: !ok}})
	}
	return rows
}

// Rows describes the table, or with extended one of its partitions unless p is nil.
func (t Table) Rows(extended bool, p *catalog.Partition) Rows {
	rows := Columns(t.Columns)
	if t.Temporary && (!t.Given || !extended && !t.KeepsLog()) {
		return rows
	}
	rows.keyColumns("# Partition Information", t.PartitionFields())
	rows.keyColumns("# Clustering Information", t.clusteringFields())
	switch {
	case extended && p != nil:
		identity := slices.DeleteFunc(t.identity(), func(d detail) bool { return d.label == "Catalog" })
		rows.section("# Detailed Partition Information", append(identity, t.partition(p)...))
		rows.section("# Storage Information", append(t.buckets(), t.storage(t.Location)...))
	case extended:
		rows.section("# Detailed Table Information", append(t.identity(), t.details()...))
	}
	var defaults Rows
	for _, field := range t.Columns {
		if text, ok := field.Metadata.Text(types.CurrentDefaultKey); ok {
			defaults.add(field.Name, field.Type.String(), text)
		}
	}
	if defaults != nil {
		rows.section("# Column Default Values", nil)
	}
	return append(rows, defaults...)
}

// clustering returns the parts of each name in CLUSTER BY.
func (t Table) clustering() (names []catalog.Identifier) {
	if json.Unmarshal([]byte(t.Properties[catalog.ClusteringProperty]), &names) != nil {
		return nil
	}
	return names
}

func (t Table) clusteringFields() (fields []types.Field) {
	for _, name := range t.clustering() {
		field := types.Field{Type: types.Struct(t.Columns...)}
		for _, part := range name {
			if i := slices.IndexFunc(field.Type.Fields, func(f types.Field) bool { return strings.EqualFold(f.Name, part) }); i >= 0 {
				field = field.Type.Fields[i]
			}
		}
		field.Name = name.String()
		fields = append(fields, field)
	}
	return fields
}

// Column describes one column, as names and values. What is not known is the word NULL.
func (t Table) Column(field types.Field, extended bool) [][]string {
	comment, ok := field.Metadata.Text(types.CommentKey)
	if !ok {
		comment = unknown
	}
	rows := [][]string{{"col_name", field.Name}, {"data_type", field.Type.String()}, {"comment", comment}}
	if !extended {
		return rows
	}
	values := t.columnStatistics(field)
	for i, name := range []string{"min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len", "histogram"} {
		if rows = append(rows, []string{name, unknown}); i < len(values) {
			rows[len(rows)-1][1] = values[i]
		}
	}
	if text, ok := field.Metadata.Text(types.CurrentDefaultKey); ok {
		rows = append(rows, []string{"default", text})
	}
	return rows
}

const unknown = "NULL"

func (t Table) columnStatistics(field types.Field) []string {
	if t.Analysis == nil {
		return nil
	}
	c, ok := t.Analysis.Columns[field.Name]
	if !ok {
		return nil
	}
	values := []string{t.bound(c.Min, field.Type), t.bound(c.Max, field.Type)}
	for _, n := range []int64{c.Nulls, c.Distinct, c.AverageLength, c.MaxLength} {
		values = append(values, strconv.FormatInt(n, 10))
	}
	return values
}

// bound spells a least or greatest value. A timestamp is stored in UTC, and shown in the session's zone.
func (t Table) bound(stored *string, of types.Type) string {
	if stored == nil {
		return unknown
	}
	if instant, err := time.Parse(catalog.AnalysisTime, *stored); err == nil && of.Kind == types.KindTimestamp {
		return instant.In(t.settings.Zone).Format(catalog.AnalysisTime + " -0700")
	}
	return *stored
}
