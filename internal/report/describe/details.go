// Package describe spells the descriptions of tables and views as Spark's DESCRIBE and SHOW do.
package describe

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Table is a table or a view, whose Columns are known, under the settings of a statement.
type Table struct {
	*catalog.Table
	settings *conf.Settings
	// partitionBy names the partition columns of a table with a log, which need not be its last.
	partitionBy []string
}

// Of readies a description for spelling.
func Of(t *catalog.Table, settings *conf.Settings) Table { return Table{Table: t, settings: settings} }

// PartitionedBy returns the description with the partition columns that a log names.
func (t Table) PartitionedBy(columns []string) Table {
	t.partitionBy = columns
	return t
}

// PartitionFields returns the columns that partition the table.
func (t Table) PartitionFields() []types.Field {
	fields := slices.Clip(t.Table.PartitionFields())
	for _, column := range t.partitionBy {
		if at := slices.Index(types.Names(t.Columns), column); at >= 0 {
			fields = append(fields, t.Columns[at])
		}
	}
	return fields
}

// detail is a line of a description, with its value as text and for JSON.
type detail struct {
	label, text string
	json        jsonValue
}

// details leaves out what a table lacks.
type details []detail

func (d *details) text(label, text string) {
	if text != "" {
		*d = append(*d, detail{label, text, jsonText(text)})
	}
}

func (d *details) names(label string, names []string) {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = syntax.QuoteName(name)
	}
	*d = append(*d, detail{label, "[" + strings.Join(quoted, ", ") + "]", jsonTexts(names)})
}

func (d *details) entries(label string, entries []Entry) {
	if len(entries) == 0 {
		return
	}
	pairs := make([]string, len(entries))
	for i, e := range entries {
		pairs[i] = e.Key + "=" + e.Value
	}
	*d = append(*d, detail{label, "[" + strings.Join(pairs, ", ") + "]", jsonEntries(entries)})
}

// Entry is a property or an option.
type Entry struct{ Key, Value string }

// AllProperties lists what SHOW TBLPROPERTIES does, which has the options too.
func (t Table) AllProperties() []Entry {
	all := map[string]string{}
	for key, value := range t.Options {
		all["option."+key] = value
	}
	maps.Copy(all, t.Properties)
	return Entries(all, t.settings)
}

// Location spells a path as a URI.
func Location(path string) string {
	if filepath.IsAbs(path) {
		return "file:" + filepath.ToSlash(path)
	}
	return path
}

// Hive's names for Parquet.
const (
	parquetSerde  = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"
	parquetInput  = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"
	parquetOutput = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"
)

func (t Table) identity() (d details) {
	if len(t.Name) == 2 && (!t.Temporary || t.Given) {
		d.text("Catalog", catalog.SessionCatalog)
	}
	if len(t.Name) == 2 {
		d.text("Database", t.Name[0])
	}
	d.text("Table", t.Name.Last())
	return d
}

// collation names the DEFAULT COLLATION, if there is one.
func (t Table) collation() string {
	if t.Collation == 0 {
		return ""
	}
	return t.Collation.String()
}

func (t Table) details() (d details) {
	d.text("Owner", t.Owner)
	if !t.Created.IsZero() {
		created := t.Created.In(t.settings.Zone).Format("Mon Jan 02 15:04:05 MST 2006")
		d = append(d, detail{"Created Time", created, jsonText(t.Created.UTC().Format(time.RFC3339))})
		d.text("Last Access", "UNKNOWN")
		d.text("Created By", "Tenon")
	}
	d.text("Type", t.TypeName())
	if t.Hive {
		d.text("Provider", "hive")
	} else {
		d.text("Provider", t.Format)
	}
	d = append(d, t.buckets()...)
	if !t.Temporary {
		d.text("Comment", t.Comment)
	}
	d.text("Collation", t.collation())
	d = append(d, t.view()...)
	d.entries("Table Properties", Entries(t.Properties, t.settings))
	if a := t.Analysis; a != nil {
		counts := jsonObject{{"size_in_bytes", jsonNumber(a.Bytes)}}
		if a.Rows != nil {
			counts = append(counts, jsonMember{"num_rows", jsonNumber(*a.Rows)})
		}
		d = append(d, detail{"Statistics", statistics(a), counts.value()})
	}
	d = append(d, t.storage(t.Location)...)
	if t.PartitionColumns > 0 && !t.Temporary {
		d.text("Partition Provider", "Catalog")
	}
	return d
}

// TypeName returns Spark's word for the kind of table.
func (t Table) TypeName() string {
	switch {
	case t.Kind == catalog.KindView, t.Temporary && !t.Given:
		return "VIEW"
	case t.Kind == catalog.KindManaged:
		return "MANAGED"
	}
	return "EXTERNAL"
}

func (t Table) buckets() (d details) {
	if b := t.Buckets; b != nil {
		d = details{{"Num Buckets", strconv.Itoa(b.Count), jsonNumber(int64(b.Count))}}
		d.names("Bucket Columns", b.Columns)
		d.names("Sort Columns", b.SortedBy)
	}
	return d
}

func (t Table) view() (d details) {
	if t.View == nil {
		return nil
	}
	if d.text("View Text", t.View.Text); !t.Temporary {
		d.text("View Original Text", t.View.Text)
	}
	d.text("View Schema Mode", string(t.View.Mode))
	d.text("View Catalog and Namespace", catalog.Identifier{t.View.Settings.Resolving}.InCatalog().String())
	d.names("View Query Output Columns", t.View.QueryColumns)
	return d
}

func (t Table) storage(location string) (d details) {
	if d.text("Location", Location(location)); t.Hive {
		d.text("Serde Library", parquetSerde)
		d.text("InputFormat", parquetInput)
		d.text("OutputFormat", parquetOutput)
	}
	d.entries("Storage Properties", Entries(t.Options, t.settings))
	return d
}

func (t Table) partition(p *catalog.Partition) (d details) {
	values := make([]Entry, len(p.Values))
	for i, column := range t.PartitionFields() {
		values[i] = Entry{column.Name, p.Values[i]}
	}
	d.entries("Partition Values", values)
	if !t.Given {
		d = append(d, t.storage(t.FolderOf(*p))...)
	}
	if d.text("Last Access", "UNKNOWN"); p.Analysis != nil {
		d.text("Partition Statistics", statistics(p.Analysis))
	}
	return d
}

func statistics(a *catalog.Analysis) string {
	if a.Rows == nil {
		return fmt.Sprintf("%d bytes", a.Bytes)
	}
	return fmt.Sprintf("%d bytes, %d rows", a.Bytes, *a.Rows)
}

// Information is the text of SHOW TABLE EXTENDED, for one partition unless p is nil.
func (t Table) Information(p *catalog.Partition) string {
	var d details
	if p != nil {
		d = t.partition(p)
	} else {
		if d = append(t.identity(), t.details()...); len(t.PartitionFields()) > 0 {
			d.names("Partition Columns", types.Names(t.PartitionFields()))
		}
		d.text("Schema", "root\n"+schemaTree(types.Struct(t.Columns...), " |"))
	}
	var text strings.Builder
	for _, line := range d {
		text.WriteString(line.label + ": " + line.text + "\n")
	}
	return text.String()
}

// treeNames has the kinds that printSchema does not spell as DESCRIBE does.
var treeNames = map[types.Kind]string{
	types.KindInt8: "byte", types.KindInt16: "short", types.KindInt32: "integer", types.KindInt64: "long",
	types.KindString: "string", types.KindArray: "array", types.KindMap: "map", types.KindStruct: "struct",
}

// schemaTree spells the parts of a type as Spark's printSchema does.
func schemaTree(t types.Type, margin string) string {
	var tree strings.Builder
	for i, part := range t.Fields {
		name, nulls := part.Name, fmt.Sprintf(" (nullable = %t)", !part.NotNull)
		switch {
		case t.Kind == types.KindArray:
			name, nulls = "element", fmt.Sprintf(" (containsNull = %t)", !part.NotNull)
		case t.Kind == types.KindMap && i == 0:
			name, nulls = "key", ""
		case t.Kind == types.KindMap:
			name, nulls = "value", fmt.Sprintf(" (valueContainsNull = %t)", !part.NotNull)
		case t.Kind != types.KindStruct:
			return ""
		}
		fmt.Fprintf(&tree, "%s-- %s: %s%s\n", margin, name, cmp.Or(treeNames[part.Type.Kind], part.Type.String()), nulls)
		tree.WriteString(schemaTree(part.Type, margin+"    |"))
	}
	return tree.String()
}
