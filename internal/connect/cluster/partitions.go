package cluster

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
)

// Partitions lists those of a table, in one call. Each has its Values and the Folder that Spark would name for them.
func (c *Client) Partitions(ctx context.Context, name catalog.Identifier, columns int) ([]catalog.Partition, error) {
	rows, err := c.sql("SHOW PARTITIONS "+quoted(name)).texts(ctx, 1)
	partitions := make([]catalog.Partition, len(rows))
	for i, row := range rows {
		p := catalog.Partition{Folder: row[0]}
		for folder := range strings.SplitSeq(p.Folder, "/") {
			_, escaped, _ := strings.Cut(folder, "=")
			if value, err := url.PathUnescape(escaped); err == nil && value != "" {
				p.Values = append(p.Values, value)
			}
		}
		if partitions[i] = p; len(p.Values) != columns {
			return nil, fmt.Errorf("the cluster lists a partition %s, which does not have %d values", p.Folder, columns)
		}
	}
	return partitions, err
}

var globCharacter = regexp.MustCompile(`[\\*?\[\]{}]`)

// FolderBytes returns the size of the files in each folder below a location, by the last so many parts of its path.
// It is one job on the cluster, which lists the files and opens none.
func (c *Client) FolderBytes(ctx context.Context, location string, depth int) (map[string]int64, error) {
	files := c.Files(Files{Format: "binaryFile", Path: globCharacter.ReplaceAllString(location, `\$0`), Options: map[string]string{"recursiveFileLookup": "true"}})
	folder := fmt.Sprintf("substring_index(substring_index(path, '/', -%d), '/', %d)", depth+1, depth)
	sums := &pb.Aggregate{
		Input: files.plan, GroupType: pb.Aggregate_GROUP_TYPE_GROUPBY,
		GroupingExpressions: []*pb.Expression{unparsed(folder)}, AggregateExpressions: []*pb.Expression{unparsed("CAST(sum(length) AS STRING)")},
	}
	rows, err := (&Relation{client: c, plan: &pb.Relation{RelType: &pb.Relation_Aggregate{Aggregate: sums}}}).texts(ctx, 2)
	if err != nil {
		return nil, err
	}
	bytes := make(map[string]int64, len(rows))
	for _, row := range rows {
		if bytes[row[0]], err = strconv.ParseInt(row[1], 10, 64); err != nil {
			return nil, err
		}
	}
	return bytes, nil
}

// WhereIn returns the rows in which an expression, given as SQL, is one of some texts, or with false none of them.
func (r *Relation) WhereIn(expression string, among bool, texts []string) *Relation {
	arguments := []*pb.Expression{unparsed(expression)}
	for _, text := range texts {
		arguments = append(arguments, &pb.Expression{ExprType: &pb.Expression_Literal_{Literal: &pb.Expression_Literal{LiteralType: &pb.Expression_Literal_String_{String_: text}}}})
	}
	condition := function("in", arguments...)
	if !among {
		condition = function("not", condition)
	}
	return &Relation{client: r.client, plan: &pb.Relation{RelType: &pb.Relation_Filter{Filter: &pb.Filter{Input: r.plan, Condition: condition}}}}
}

func function(name string, arguments ...*pb.Expression) *pb.Expression {
	call := &pb.Expression_UnresolvedFunction{FunctionName: name, Arguments: arguments}
	return &pb.Expression{ExprType: &pb.Expression_UnresolvedFunction_{UnresolvedFunction: call}}
}
