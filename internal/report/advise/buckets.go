package advise

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

func (s *subject) unusedBuckets(side joinselect.Side) *observed.UnusedBuckets {
	move := s.move(side)
	if len(move.Shuffles) == 0 || !s.joinsOnBucketColumns(side) {
		return nil
	}
	return &observed.UnusedBuckets{Reason: move.Reason, Remedy: move.Remedy}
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
			return ok && table.Buckets() != nil && slices.ContainsFunc(table.Buckets().Columns, func(name string) bool {
				return slices.ContainsFunc(n.Columns, func(c *logical.Column) bool { return strings.EqualFold(c.Name, name) && slices.Contains(used, c) })
			})
		default:
			return false
		}
	}
}
