package explain

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// describe returns an operator's name, and what it is given. A join has its name from the physical plan.
func describe(n logical.Node) (operator, detail string) {
	switch n := n.(type) {
	case *logical.Scan:
		return "Scan", n.Name
	case *logical.Recursion:
		return "Recursion", n.Name
	case *logical.LastLevel:
		return "Scan", n.Name + " (the level before)"
	case *logical.Values:
		return "Values", countRows(float64(len(n.Rows)))
	case *logical.OneRow:
		return "OneRow", ""
	case *logical.Range:
		return "Range", fmt.Sprintf("%d to %d, step %d", n.Start, n.End, n.Step)
	case *logical.Project:
		return "Project", list(n.Items, describeItem)
	case *logical.Filter:
		return "Filter", expr.Format(n.Condition)
	case *logical.Sample:
		return "Sample", describeSample(n)
	case *logical.Aggregate:
		return "Aggregate", clauses("", list(n.Calls, describeCall), "by", list(n.Keys, describeItem))
	case *logical.Expand:
		return "Expand", fmt.Sprintf("%d %s", len(n.Projections), n.Of)
	case *logical.Sort:
		if n.Local {
			return "Sort", list(n.Keys, describeSortKey) + ", in each partition"
		}
		return "Sort", list(n.Keys, describeSortKey)
	case *logical.Repartition:
		return "Repartition", describeRepartition(n)
	case *logical.Limit:
		return "Limit", describeLimit(n)
	case *logical.Window:
		calls := list(n.Calls, func(call logical.WindowCall) string { return describeCall(call.AggregateCall) })
		return "Window", clauses("", calls, "partition by", list(n.PartitionBy, expr.Format), "order by", list(n.OrderBy, describeSortKey))
	case *logical.Generate:
		return "Generate", expr.Format(n.Collection)
	case *logical.Union:
		return "Union", ""
	case *logical.Shared:
		return "Shared", strings.TrimSpace(n.Name + " (computed once)")
	}
	return fmt.Sprintf("%T", n), ""
}

func list[T any](elements []T, describe func(T) string) string {
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = describe(element)
	}
	return strings.Join(texts, ", ")
}

// clauses takes keywords and texts in turn, and joins the pairs whose text is not empty.
func clauses(pairs ...string) string {
	var words []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			words = append(words, pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func describeItem(item logical.Item) string {
	text := expr.Format(item.Expr)
	if source, ok := item.Expr.(*logical.Column); ok && source.Name == item.Column.Name || text == item.Column.Name {
		return text
	}
	return text + " AS " + item.Column.Name
}

func describeCall(call logical.AggregateCall) string {
	args := list(call.Args, expr.Format)
	if call.Distinct {
		args = "DISTINCT " + args
	} else if args == "" && call.Op == logical.Count {
		args = "*"
	}
	text := call.Name + "(" + args + ")"
	if call.Filter != nil {
		text += " FILTER (WHERE " + expr.Format(call.Filter) + ")"
	}
	return text
}

func describeSortKey(key logical.SortKey) string {
	text := expr.Format(key.Expr)
	switch {
	case key.Descending && key.NullsFirst:
		return text + " DESC NULLS FIRST"
	case key.Descending:
		return text + " DESC"
	case !key.NullsFirst:
		return text + " NULLS LAST"
	}
	return text
}

func describeSample(n *logical.Sample) string {
	text := fmt.Sprintf("%.10g%%", 100*n.Fraction)
	if n.Seed != nil {
		text += fmt.Sprintf(", seed %d", *n.Seed)
	}
	return text
}

func describeRepartition(n *logical.Repartition) string {
	how := [...]string{logical.ByHash: "", logical.ByRange: "in ranges", logical.Rebalanced: "rebalanced", logical.Coalesced: "coalesced"}[n.How]
	text := clauses("", how, "by", list(n.Keys, expr.Format))
	if n.Partitions > 0 {
		return clauses("", text, "into", fmt.Sprint(n.Partitions))
	}
	return text
}

func describeLimit(n *logical.Limit) string {
	text := fmt.Sprint(n.Count)
	if n.Count == logical.NoLimit {
		text = "all"
	}
	if n.Offset > 0 {
		text += fmt.Sprintf(" offset %d", n.Offset)
	}
	if n.Local {
		text += ", pushed down"
	}
	return text
}

func countRows(rows float64) string {
	switch {
	case rows == 1:
		return "1 row"
	case rows >= 1e15:
		return fmt.Sprintf("%.2E rows", rows)
	}
	digits := fmt.Sprintf("%.0f", rows)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " rows"
}
