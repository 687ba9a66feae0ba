package advise

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// mergeTarget is the scan of the table that a MERGE changes.
type mergeTarget struct {
	*subject
	side joinselect.Side
	scan *logical.Scan
	// alias qualifies its columns in the statement.
	alias      string
	partitions []*logical.Column
}

// unprunedTarget follows Delta's plug-in, which skips files by the parts of ON that are about the target alone, and by those of
// the clauses if all are WHEN MATCHED. With WHEN NOT MATCHED BY SOURCE it skips none, so nothing could be mended.
func (s *subject) unprunedTarget() *observed.UnprunedTarget {
	merge, ok := s.q.Parsed.Statement.(*syntax.Merge)
	if !ok || s.LogicalJoin().Origin.Construct != "MERGE" ||
		slices.ContainsFunc(merge.Clauses, func(c syntax.MergeClause) bool { return c.Kind == syntax.NotMatchedBySource }) {
		return nil
	}
	t := &mergeTarget{subject: s, side: joinselect.Left, alias: cmp.Or(merge.Alias.Name, merge.Table.Last())}
	if s.Type == joinselect.LeftAnti {
		t.side = joinselect.Right
	}
	var filtered []*logical.Column
	if t.scan, filtered = filteredScan(s.input(t.side)); t.scan == nil || t.scan.Whole != nil {
		return nil
	}
	names := catalog.PartitionNames(t.scan.Table)
	t.partitions = slices.DeleteFunc(slices.Clone(t.scan.Columns), func(c *logical.Column) bool { return !slices.Contains(names, c.Name) })
	isRestricted := func(c *logical.Column) bool { return slices.Contains(filtered, c) || clausesMention(merge, c.Name) }
	if len(names) == 0 && (!t.hasSeveralFiles() || len(filtered) > 0) || slices.ContainsFunc(t.partitions, isRestricted) {
		return nil
	}
	bytes := observed.Count(t.scan.Table.Bytes())
	return &observed.UnprunedTarget{Side: t.side, Name: t.scan.Name, Bytes: bytes, PartitionedBy: names, Restrictions: sync.OnceValue(t.restrictions)}
}

// filteredScan returns the scan under some filters and projections, or nil, and the columns that those restrict.
func filteredScan(n logical.Node) (_ *logical.Scan, filtered []*logical.Column) {
	for ; ; n = logical.Inputs(n)[0] {
		switch n := n.(type) {
		case *logical.Scan:
			return n, filtered
		case *logical.Filter:
			for _, term := range logical.Conjuncts(n.Condition) {
				if restricts(term) {
					filtered = append(filtered, logical.ColumnsIn(term)...)
				}
			}
		case *logical.Project:
		default:
			return nil, nil
		}
	}
}

// clausesMention reports whether all the clauses are WHEN MATCHED, each with a column's name in its condition.
func clausesMention(merge *syntax.Merge, column string) bool {
	return !slices.ContainsFunc(merge.Clauses, func(c syntax.MergeClause) bool {
		if c.Kind != syntax.Matched || c.Condition == nil {
			return true
		}
		words := strings.FieldsFunc(c.Condition.Text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return !slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, column) })
	})
}

func (t *mergeTarget) hasSeveralFiles() bool {
	table, ok := t.scan.Table.(catalog.Skipping)
	if !ok {
		return false
	}
	files, _ := table.Files()
	return files > 1
}
