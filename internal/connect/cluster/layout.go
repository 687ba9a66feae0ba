package cluster

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Layout is what the cluster's catalog stores about a table of files.
type Layout struct {
	Location string
	// PartitionColumns counts those of the partitions that the catalog tracks.
	PartitionColumns int
	Buckets          *catalog.Buckets
	// Analysis has no Columns. Spark 4.1 also gives 0 Rows for a table whose rows it has not counted.
	Analysis *catalog.Analysis
}

// Layout describes a table, in one call. A view has the zero value.
func (c *Client) Layout(ctx context.Context, name catalog.Identifier) (Layout, error) {
	rows, err := c.sql("DESCRIBE TABLE EXTENDED "+quoted(name)).texts(ctx, 3)
	return parseLayout(rows), err
}

var (
	quotedName       = regexp.MustCompile("`((?:[^`]|``)*)`")
	storedStatistics = regexp.MustCompile(`^(\d+) bytes(?:, (\d+) rows)?`)
)

func parseLayout(rows [][]string) (l Layout) {
	var section string
	details := map[string]string{}
	for i, row := range rows {
		switch {
		case row[1] == "": // a heading, or the line before one. A column has a type, and so is neither
			if section != "# Detailed Table Information" || rows[i-1][0] == "" {
				section = row[0]
			}
		case section == "# Partition Information" && row[1] != "data_type":
			l.PartitionColumns++
		case section == "# Detailed Table Information":
			details[row[0]] = row[1]
		}
	}
	if details["Type"] == "VIEW" {
		return Layout{}
	}
	if l.Location = details["Location"]; details["Partition Provider"] != "Catalog" { // as for Delta and Iceberg, whose logs have them
		l.PartitionColumns = 0
	}
	// Spark does not plan with Hive's buckets, which have another hash.
	if count, err := strconv.Atoi(details["Num Buckets"]); err == nil && !strings.EqualFold(details["Provider"], "hive") {
		l.Buckets = &catalog.Buckets{Count: count, Columns: quotedNames(details["Bucket Columns"]), SortedBy: quotedNames(details["Sort Columns"])}
	}
	if stored := storedStatistics.FindStringSubmatch(details["Statistics"]); stored != nil && details["Created By"] != "" {
		l.Analysis = &catalog.Analysis{}
		l.Analysis.Bytes, _ = strconv.ParseInt(stored[1], 10, 64) // too many digits give the greatest size
		if rows, err := strconv.ParseInt(stored[2], 10, 64); err == nil {
			l.Analysis.Rows = &rows
		}
	}
	return l
}

func quotedNames(list string) (names []string) {
	for _, match := range quotedName.FindAllStringSubmatch(list, -1) {
		names = append(names, strings.ReplaceAll(match[1], "``", "`"))
	}
	return names
}

// ColumnAnalyses returns what ANALYZE has stored for some of a table's columns, in one call.
func (c *Client) ColumnAnalyses(ctx context.Context, name catalog.Identifier, columns []types.Field) (map[string]catalog.ColumnAnalysis, error) {
	var questions []*Relation
	for i, column := range columns {
		if catalog.TypicalLength(column.Type) > 0 {
			question := c.sql("DESCRIBE TABLE EXTENDED " + quoted(name) + " " + syntax.QuoteName(column.Name))
			questions = append(questions, question.Select(nil, fmt.Sprintf("'%d'", i), "info_name", "info_value"))
		}
	}
	if questions == nil {
		return nil, nil
	}
	rows, err := unionOf(questions).texts(ctx, 3)
	facts := map[[2]string]string{}
	for _, row := range rows {
		facts[[2]string{row[0], row[1]}] = row[2]
	}
	analyses := map[string]catalog.ColumnAnalysis{}
	for i, column := range columns {
		if analysis, ok := parseColumn(column.Type, func(fact string) string { return facts[[2]string{strconv.Itoa(i), fact}] }); ok {
			analyses[column.Name] = analysis
		}
	}
	return analyses, err
}

func parseColumn(t types.Type, fact func(string) string) (_ catalog.ColumnAnalysis, analysed bool) {
	number := func(name string) int64 {
		n, err := strconv.ParseInt(fact(name), 10, 64)
		analysed = analysed && err == nil
		return n
	}
	analysed = true
	c := catalog.ColumnAnalysis{Distinct: number("distinct_count"), Nulls: number("num_nulls"), AverageLength: number("avg_col_len"), MaxLength: number("max_col_len")}
	c.Min, c.Max = parseBound(t, fact("min")), parseBound(t, fact("max"))
	return c, analysed
}

// parseBound returns nil for NULL. A timestamp comes with its offset.
func parseBound(t types.Type, text string) *string {
	if value, ok := catalog.ParseValue(text, t, time.UTC); ok && t.Layout() != types.LayoutBytes {
		return new(catalog.StoredBound(t, value))
	}
	return nil
}

func quoted(name []string) string {
	parts := make([]string, len(name))
	for i, part := range name {
		parts[i] = syntax.QuoteName(part)
	}
	return strings.Join(parts, ".")
}

// sql returns the rows of a statement that only reads the catalog. It runs when they are read.
func (c *Client) sql(text string) *Relation {
	return &Relation{client: c, plan: &pb.Relation{RelType: &pb.Relation_Sql{Sql: &pb.SQL{Query: text}}}}
}

// unionOf makes a balanced tree, since the server limits how deep a message nests.
func unionOf(relations []*Relation) *Relation {
	if len(relations) == 1 {
		return relations[0]
	}
	left, right := unionOf(relations[:len(relations)/2]), unionOf(relations[len(relations)/2:])
	union := &pb.SetOperation{LeftInput: left.plan, RightInput: right.plan, SetOpType: pb.SetOperation_SET_OP_TYPE_UNION, IsAll: new(true)}
	return &Relation{client: left.client, plan: &pb.Relation{RelType: &pb.Relation_SetOp{SetOp: union}}}
}

// texts reads a relation of so many strings, with NULL as the empty one.
func (r *Relation) texts(ctx context.Context, columns int) (rows [][]string, err error) {
	fields := make([]types.Field, columns)
	for i := range fields {
		fields[i].Type = types.String
	}
	err = r.Read(ctx, fields, func(b *vector.Batch) error {
		for row := range b.Len {
			texts := make([]string, columns)
			for i, column := range b.Cols {
				if !column.IsNull(row) {
					texts[i] = strings.Clone(column.StringAt(row))
				}
			}
			rows = append(rows, texts)
		}
		return nil
	})
	return rows, err
}
