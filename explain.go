package tenon

import (
	"context"
	"math/big"
	"strings"

	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/joinselect"
)

// Plan says how a query would run.
type Plan struct {
	// Text is the tree of operators with the reason for each join, as tenon explain prints it.
	Text string
	// Joins lists the joins from the top down, those of subqueries and recursive queries included.
	Joins []Join
	// Earlier holds the plans of the script's earlier statements, in order. The other fields are about the last.
	Earlier []*Plan
}

// Join is one join of a plan, with the decision and the estimates that it was made from.
type Join struct {
	Type                  joinselect.JoinType
	LeftBytes, RightBytes *big.Int
	joinselect.Decision
}

// Explain plans each statement of a script that holds a query, such as CREATE TABLE AS. It changes no file, and no table
// here or on a cluster: what the script stages is temporary, and no other call sees it. SET and CREATE TEMPORARY VIEW take effect.
func (e *Engine) Explain(ctx context.Context, script string, args ...any) (*Plan, error) {
	var plans []*Plan
	err := e.do(ctx, func(ctx context.Context) error {
		return e.session.EachQuery(ctx, script, func(st *session.Statement) error {
			explanation, err := st.Explain(ctx, session.ExplainOptions{})
			if err != nil {
				return err
			}
			plan, err := newPlan(explanation)
			plans = append(plans, plan)
			return err
		}, args...)
	})
	if err != nil {
		return nil, err
	}
	last := plans[len(plans)-1]
	last.Earlier = plans[:len(plans)-1]
	return last, nil
}

func newPlan(explanation *session.Explanation) (*Plan, error) {
	var text strings.Builder
	err := explanation.WriteText(&text)
	plan := &Plan{Text: text.String()}
	if explanation.Root != nil {
		physical.Visit(explanation.Root, func(n physical.Node) {
			if join, ok := n.(*physical.Join); ok {
				plan.Joins = append(plan.Joins, Join{join.Type, join.Facts.Left.Bytes, join.Facts.Right.Bytes, join.Decision})
			}
		})
	}
	return plan, err
}
