package catalogfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Write writes a catalog file. Each column and each partition has a line, so that a change to one is a short diff.
func Write(w io.Writer, tables []*catalog.Unreachable) error {
	entries := make([]string, len(tables))
	for i, t := range tables {
		if err := checkColumns(t); err != nil {
			return err
		}
		entries[i] = tableText(t)
	}
	text := block("{}", field("version", strconv.Itoa(version)), field("tables", block("[]", entries...))) + "\n"
	if len(text) > maxBytes {
		return fmt.Errorf("the catalog file would have %s, and may have at most %s: put the tables in several files",
			bytesize.Format(int64(len(text))), bytesize.Format(maxBytes))
	}
	_, err := io.WriteString(w, text)
	return err
}

// checkColumns keeps out what Read would refuse. A file of version 1, or a cluster's view, may have such columns.
func checkColumns(t *catalog.Unreachable) error {
	if len(t.Columns) == 0 {
		return fmt.Errorf("table %s: a catalog file cannot hold a table without columns", t.Name)
	}
	seen := map[string]bool{}
	for i, c := range t.Columns {
		if c.Name == "" || seen[c.Name] {
			return fmt.Errorf("table %s: in a catalog file column %d needs a name of its own, and has %q", t.Name, i+1, c.Name)
		}
		seen[c.Name] = true
	}
	return nil
}

func tableText(t *catalog.Unreachable) string {
	fields := []string{field("name", quote(spellName(t.Name))), number("bytes", t.FileBytes)}
	if t.Guess != nil {
		fields = append(fields, number("rows", t.Guess.Rows))
	}
	columns := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		columns[i] = line("{}", field("name", quote(c.Name)), field("type", quote(syntax.QuoteType(c.Type))))
	}
	fields = append(fields, field("columns", block("[]", columns...)))
	if t.PartitionedBy > 0 {
		fields = append(fields, field("partitioned_by", names(types.Names(t.PartitionFields()))))
	}
	if b := t.Bucketing; b != nil {
		buckets := []string{number("count", int64(b.Count)), field("columns", names(b.Columns))}
		if len(b.SortedBy) > 0 {
			buckets = append(buckets, field("sorted_by", names(b.SortedBy)))
		}
		fields = append(fields, field("buckets", line("{}", buckets...)))
	}
	if t.Analysis != nil {
		fields = append(fields, field("statistics", statisticsText(t.Analysis, t.Columns)))
	}
	if t.ListsPartitions() {
		fields = append(fields, field("partitions", partitionsText(t.Parts)))
	}
	return block("{}", fields...)
}

func statisticsText(a *catalog.Analysis, columns []types.Field) string {
	fields := []string{number("bytes", a.Bytes)}
	if a.Rows != nil {
		fields = append(fields, number("rows", *a.Rows))
	}
	var described []string
	for _, column := range columns {
		c, ok := a.Columns[column.Name]
		if !ok {
			continue
		}
		facts := []string{number("distinct", c.Distinct), number("nulls", c.Nulls)}
		if c.Min != nil && c.Max != nil {
			facts = append(facts, field("min", quote(*c.Min)), field("max", quote(*c.Max)))
		}
		if usual := catalog.TypicalLength(column.Type); c.AverageLength != usual || c.MaxLength != usual {
			facts = append(facts, number("average_length", c.AverageLength), number("max_length", c.MaxLength))
		}
		described = append(described, field(column.Name, line("{}", facts...)))
	}
	if described == nil {
		return line("{}", fields...)
	}
	return block("{}", append(fields, field("columns", block("{}", described...)))...)
}

func partitionsText(parts []catalog.Part) string {
	lines := make([]string, len(parts))
	for i, p := range parts {
		values := make([]string, len(p.Values))
		for k, value := range p.Values {
			if values[k] = "null"; value != catalog.NullPartition {
				values[k] = quote(value)
			}
		}
		fields := []string{field("values", line("[]", values...))}
		if !p.Apportioned {
			fields = append(fields, number("bytes", p.Bytes))
		}
		lines[i] = line("{}", fields...)
	}
	return block("[]", lines...)
}

// block puts each item on a line of its own, between a pair of brackets.
func block(brackets string, items ...string) string {
	if len(items) == 0 {
		return brackets
	}
	return brackets[:1] + strings.ReplaceAll("\n"+strings.Join(items, ",\n"), "\n", "\n  ") + "\n" + brackets[1:]
}

func line(brackets string, items ...string) string {
	return brackets[:1] + strings.Join(items, ", ") + brackets[1:]
}

func field(name, text string) string { return quote(name) + ": " + text }

func number(name string, n int64) string { return field(name, strconv.FormatInt(n, 10)) }

func names(list []string) string {
	quoted := make([]string, len(list))
	for i, name := range list {
		quoted[i] = quote(name)
	}
	return line("[]", quoted...)
}

func quote(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return strings.TrimSuffix(out.String(), "\n")
}
