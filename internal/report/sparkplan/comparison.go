// Package sparkplan reads the joins from a plan that Spark printed, and sets them beside Tenon's.
package sparkplan

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/joinselect"
)

func spell(j *explain.Selection) string {
	if j == nil {
		return "-"
	}
	text := strings.TrimSpace(j.Strategy + " " + j.Type)
	if j.Build != "" {
		text += ", build " + j.Build
	}
	return text
}

// Pair is a predicted join beside one of the cluster's. One is nil if the other has no counterpart.
type Pair struct {
	Predicted *explain.Selection `json:"predicted"`
	Actual    *explain.Selection `json:"actual"`
	Same      bool               `json:"same"`
}

// Comparison sets the cluster's plan beside a prediction.
type Comparison struct {
	// Plan is the physical plan as the cluster prints it, before any run-time change.
	Plan   string `json:"plan"`
	Joins  []Pair `json:"joins"`
	Agrees bool   `json:"agrees"`
}

// Compare matches the joins of a plan that Spark printed with those of Tenon's, which may be nil.
func Compare(plan string, predicted physical.Node) *Comparison {
	pairs := pairUp(plannedJoins(predicted), printedJoins(plan))
	agrees := predicted != nil && !slices.ContainsFunc(pairs, func(p Pair) bool { return !p.Same })
	return &Comparison{Plan: strings.TrimSpace(plan), Joins: pairs, Agrees: agrees}
}

// WriteText prints the cluster's plan and then the joins of both plans in two columns.
func (c *Comparison) WriteText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "The cluster's plan:\n%s\n\n", strings.TrimPrefix(c.Plan, "== Physical Plan ==\n"))
	if len(c.Joins) > 0 {
		table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
		rows := "Tenon predicts\tThe cluster plans\tVerdict\n"
		for _, pair := range c.Joins {
			verdict := "same"
			if !pair.Same {
				verdict = "DIFFERENT"
			}
			rows += fmt.Sprintf("%s\t%s\t%s\n", spell(pair.Predicted), spell(pair.Actual), verdict)
		}
		if _, err := io.WriteString(table, rows); err != nil {
			return err
		}
		if err := table.Flush(); err != nil {
			return err
		}
	}
	if c.Agrees {
		text.WriteString("The cluster plans the joins that Tenon predicts.\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// plannedJoins lists a node's subqueries before its inputs, as Spark prints them.
// It leaves out the joins of a recursion, for which Spark has chosen no strategy before the run.
func plannedJoins(n physical.Node) (joins []explain.Selection) {
	if _, recursive := n.(*physical.Recursion); recursive || n == nil {
		return nil
	}
	if join, ok := n.(*physical.Join); ok {
		planned := explain.NewSelection(join.Type, join.Decision)
		if join.Decision.Strategy == joinselect.CartesianProduct {
			planned.Type = ""
		}
		joins = append(joins, planned)
	}
	for _, subquery := range n.Subqueries() {
		joins = append(joins, plannedJoins(subquery.Root)...)
	}
	for _, input := range n.Inputs() {
		joins = append(joins, plannedJoins(input)...)
	}
	return joins
}

// pairUp matches equal joins first, and then the rest in order.
func pairUp(predicted, actual []explain.Selection) []Pair {
	pairs := make([]Pair, len(predicted))
	for i := range predicted {
		pairs[i].Predicted = &predicted[i]
		if at := slices.Index(actual, predicted[i]); at >= 0 {
			pairs[i].Actual, pairs[i].Same = &predicted[i], true
			actual = slices.Delete(actual, at, at+1)
		}
	}
	for i := range actual {
		at := slices.IndexFunc(pairs, func(p Pair) bool { return p.Actual == nil })
		if at < 0 {
			at, pairs = len(pairs), append(pairs, Pair{})
		}
		pairs[at].Actual = &actual[i]
	}
	return pairs
}
