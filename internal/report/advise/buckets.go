package advise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// unusedBuckets finds a table that is shuffled for a join on the very columns that it is bucketed by.
// One that is joined on others is left alone, as buckets cannot suit every join.
func unusedBuckets(s *subject) []Finding {
	var findings []Finding
	for _, side := range bothSides {
		move := s.move(side)
		if len(move.Shuffles) == 0 || !s.joinsOnBucketColumns(side) {
			continue
		}
		findings = append(findings, Finding{
			Code: "buckets-unused", Level: Warning,
			Message:  fmt.Sprintf("Spark will shuffle %s, although it is joined on the columns that it is bucketed by", s.name(side)),
			Evidence: []string{move.Reason},
			Fix:      cmp.Or(move.Remedy, "join with = on the bucket columns as they are, and on nothing else"),
		})
	}
	return findings
}

func (s *subject) joinsOnBucketColumns(side joinselect.Side) bool {
	var used []*logical.Column
	for _, key := range s.Keys {
		used = append(used, logical.ColumnsIn(onSide(side, key.Left, key.Right))...)
	}
	for n := s.input(side); ; n = logical.Inputs(n)[0] {
		switch n := n.(type) {
		case *logical.Filter:
		case *logical.Project:
			for _, item := range n.Items {
				if slices.Contains(used, item.Column) {
					used = append(used, logical.ColumnsIn(item.Expr)...)
				}
			}
		case *logical.Scan:
			table, ok := n.Table.(catalog.Bucketed)
			return ok && table.Buckets() != nil && !slices.ContainsFunc(table.Buckets().Columns, func(name string) bool {
				return !slices.ContainsFunc(n.Columns, func(c *logical.Column) bool { return strings.EqualFold(c.Name, name) && slices.Contains(used, c) })
			})
		default:
			return false
		}
	}
}
