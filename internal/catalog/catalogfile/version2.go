package catalogfile

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// mostBuckets is the most that Spark can count.
const mostBuckets = 1<<31 - 1

func readVersion2(text string) (tables []*catalog.Unreachable, err error) {
	r, seen := &reader{text: text}, map[catalog.Key]bool{}
	file := r.fields(value{gjson.Parse(text), "the file"}, "version", "tables")
	for _, v := range r.elements(file("tables"), "a table") {
		t := r.table(v)
		if seen[t.Name.Key()] {
			r.failf(v, "an earlier table has this name")
		}
		if r.err != nil {
			return nil, r.err
		}
		seen[t.Name.Key()], tables = true, append(tables, t)
	}
	return tables, r.err
}

func (r *reader) table(v value) *catalog.Unreachable {
	if r.within = ""; v.Get("name").Str != "" {
		r.within = "table " + v.Get("name").Str + ": "
	}
	field := r.fields(v, "name", "bytes", "rows", "columns", "partitioned_by", "buckets", "statistics", "partitions")
	t := &catalog.Unreachable{Name: ParseName(r.words(field("name"))), Columns: r.columns(field("columns"))}
	if by := field("partitioned_by"); by.Exists() {
		r.partitionedBy(by, t)
	}
	if buckets := field("buckets"); buckets.Exists() {
		t.Bucketing = r.buckets(buckets, t)
	}
	listed := field("partitions")
	if listed.Exists() {
		t.Parts = r.partitions(listed, t)
	}
	r.bytes(field("bytes"), listed.Exists(), t)
	if statistics := field("statistics"); statistics.Exists() {
		t.Analysis = r.statistics(statistics, t)
	}
	if rows := field("rows"); rows.Exists() {
		t.Guess = &catalog.Guess{Rows: r.count(rows)}
	}
	return t
}

func (r *reader) columns(list value) (columns []types.Field) {
	seen := map[string]bool{}
	for _, v := range r.elements(list, "a column") {
		field := r.fields(v, "name", "type")
		name := r.words(field("name"))
		parsed, err := syntax.ParseType(r.words(field("type")))
		if err != nil {
			r.failf(v, "the type of column %s: %v", name, err)
		}
		if seen[name] {
			r.failf(v, "an earlier column is named %s too", name)
		}
		seen[name], columns = true, append(columns, types.Field{Name: name, Type: parsed})
	}
	if columns == nil {
		r.failf(list, `"columns" must list at least one column`)
	}
	return columns
}

// column finds the one of a name, in any letter case if none has it exactly.
func (r *reader) column(at value, name string, columns []types.Field) (column types.Field) {
	i := slices.IndexFunc(columns, func(f types.Field) bool { return f.Name == name })
	if i < 0 {
		i = slices.IndexFunc(columns, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
	}
	if i < 0 {
		r.failf(at, `"columns" has no %s%s`, name, diag.Suggest(name, types.Names(columns)))
		return column
	}
	return columns[i]
}

func (r *reader) columnList(list value, t *catalog.Unreachable) (columns []types.Field) {
	for _, v := range r.elements(list, "a name in "+list.name) {
		column := r.column(v, r.words(v), t.Columns)
		if slices.Contains(types.Names(columns), column.Name) {
			r.failf(v, "%s has %s twice", list.name, column.Name)
		}
		columns = append(columns, column)
	}
	return columns
}

// partitionedBy moves the partition columns to the end, as Spark does.
func (r *reader) partitionedBy(list value, t *catalog.Unreachable) {
	keys := r.columnList(list, t)
	names := types.Names(keys)
	for _, key := range keys {
		if len(key.Type.Fields) > 0 {
			r.failf(list, "%s is of type %s, which cannot partition a table", key.Name, key.Type)
		}
	}
	t.Columns = append(slices.DeleteFunc(t.Columns, func(f types.Field) bool { return slices.Contains(names, f.Name) }), keys...)
	if t.PartitionedBy = len(keys); len(keys) == len(t.Columns) {
		r.failf(list, "a table cannot be partitioned by all its columns")
	}
}

func (r *reader) buckets(v value, t *catalog.Unreachable) *catalog.Buckets {
	field := r.fields(v, "count", "columns", "sorted_by")
	count := r.count(field("count"))
	r.must(field("count"), count >= 1 && count <= mostBuckets, "from 1 to 2147483647")
	b := &catalog.Buckets{Count: int(count), Columns: types.Names(r.columnList(field("columns"), t))}
	if len(b.Columns) == 0 {
		r.failf(v, `"buckets" needs at least one column`)
	}
	if sorted := field("sorted_by"); sorted.Exists() {
		b.SortedBy = types.Names(r.columnList(sorted, t))
	}
	for _, key := range t.PartitionFields() {
		if slices.Contains(b.Columns, key.Name) || slices.Contains(b.SortedBy, key.Name) {
			r.failf(v, "%s partitions the table, so buckets cannot go by it", key.Name)
		}
	}
	return b
}

func (r *reader) partitions(list value, t *catalog.Unreachable) (parts []catalog.Part) {
	keys, seen := types.Plain(t.PartitionFields()), map[string]bool{}
	if len(keys) == 0 {
		r.failf(list, `"partitions" needs "partitioned_by", which names their columns`)
	}
	for _, v := range r.elements(list, "a partition") {
		field := r.fields(v, "values", "bytes")
		values := r.elements(field("values"), "a partition's value")
		if len(values) != len(keys) {
			r.failf(v, `"values" must have one for each of %s, and has %d`, strings.Join(types.Names(keys), ", "), len(values))
		}
		if r.err != nil {
			return nil
		}
		p := catalog.Part{Values: make(catalog.PartitionSpec, len(keys)), Apportioned: !field("bytes").Exists()}
		texts := make([]string, len(keys))
		for i, key := range keys {
			p.Values[i], texts[i] = r.partitionValue(values[i], key), values[i].String()
		}
		if !p.Apportioned {
			p.Bytes = r.size(field("bytes"))
		}
		// Two folders may spell one value differently, so only the same text is a repeat.
		written := strings.Join(texts, "\x00")
		if seen[written] {
			r.failf(v, "an earlier partition has the values %s", field("values").Raw)
		}
		seen[written], parts = true, append(parts, p)
	}
	return parts
}

// partitionValue spells a value as a PARTITION clause comes to. A timestamp stays as it is, since the session's zone decides it.
func (r *reader) partitionValue(v value, key types.Field) string {
	text := r.scalar(v)
	if v.Type == gjson.Null || text == "" || text == catalog.NullPartition {
		return catalog.NullPartition
	}
	parsed := r.typed(v, text, key)
	if r.err != nil || key.Type.Kind == types.KindTimestamp || key.Type.Layout() == types.LayoutBytes {
		return text
	}
	return string(spell.AppendCast(nil, vector.Of(key.Type, parsed), 0, time.UTC))
}

func (r *reader) typed(v value, text string, column types.Field) types.Value {
	parsed, ok := catalog.ParseValue(text, column.Type.Plain(), time.UTC)
	if !ok {
		r.failf(v, "%s is not a value for %s, which is of type %s", v.Raw, column.Name, column.Type)
	}
	return parsed
}

// bytes settles the table's size and its partitions'. Either may follow from the other.
func (r *reader) bytes(v value, listed bool, t *catalog.Unreachable) {
	known := catalog.BytesOf(t.Parts)
	complete := listed && !slices.ContainsFunc(t.Parts, func(p catalog.Part) bool { return p.Apportioned })
	if t.FileBytes = known; !complete || v.Exists() {
		t.FileBytes = r.size(v)
	}
	const rounding = 0.1 // as in "4TB"
	if excess := float64(known-t.FileBytes) / float64(max(1, t.FileBytes)); excess > rounding || complete && excess < -rounding {
		r.failf(v, `"bytes" is %s, but the partitions have %s: list them all, or leave out the bytes of the table or of some partitions`,
			bytesize.Format(t.FileBytes), bytesize.Format(known))
	}
	if catalog.Apportion(t.Parts, t.FileBytes); listed {
		t.FileBytes = catalog.BytesOf(t.Parts)
	} else if t.PartitionedBy > 0 {
		t.Parts = catalog.UnlistedParts(t.PartitionedBy, t.FileBytes)
	}
}

func (r *reader) statistics(v value, t *catalog.Unreachable) *catalog.Analysis {
	field := r.fields(v, "bytes", "rows", "columns")
	a := &catalog.Analysis{Bytes: t.FileBytes}
	if bytes := field("bytes"); bytes.Exists() {
		a.Bytes = r.size(bytes)
	}
	if rows := field("rows"); rows.Exists() {
		a.Rows = new(r.count(rows))
	}
	if columns := field("columns"); columns.Exists() {
		a.Columns = map[string]catalog.ColumnAnalysis{}
		for _, member := range r.members(columns) {
			column := r.column(member, member.name, t.Columns)
			if _, repeated := a.Columns[column.Name]; repeated {
				r.failf(member, "the statistics have %s twice", column.Name)
			}
			if r.err != nil {
				break
			}
			a.Columns[column.Name] = r.columnStatistics(value{member.Result, "a column's statistics"}, column)
		}
	}
	return a
}

func (r *reader) columnStatistics(v value, column types.Field) catalog.ColumnAnalysis {
	field := r.fields(v, "distinct", "nulls", "min", "max", "average_length", "max_length")
	usual := catalog.TypicalLength(column.Type)
	if usual == 0 {
		r.failf(v, "%s is of type %s, for which Spark has no statistics", column.Name, column.Type)
	}
	c := catalog.ColumnAnalysis{Distinct: r.count(field("distinct")), Nulls: r.countOr(field("nulls"), 0), AverageLength: r.countOr(field("average_length"), usual)}
	c.MaxLength = r.countOr(field("max_length"), c.AverageLength)
	low, high := field("min"), field("max")
	switch {
	case !low.Exists() && !high.Exists():
	case column.Type.Layout() == types.LayoutBytes:
		r.failf(v, `%s is of type %s, for which Spark has no "min" or "max"`, column.Name, column.Type)
	case !low.Exists() || !high.Exists():
		r.failf(v, `%s needs both "min" and "max", or neither`, column.Name)
	default:
		least, greatest := r.typed(low, r.scalar(low), column), r.typed(high, r.scalar(high), column)
		if least.Null || greatest.Null || r.err == nil && column.Type.Compare(least, greatest) > 0 {
			r.failf(low, `the "min" of %s must be at most its "max"`, column.Name)
		} else if r.err == nil {
			c.Min, c.Max = new(catalog.StoredBound(column.Type, least)), new(catalog.StoredBound(column.Type, greatest))
		}
	}
	return c
}
