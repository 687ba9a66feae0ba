package remote

import (
	"context"
	"errors"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/report/sparkplan"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Explain sets the cluster's plan beside the session's prediction.
func (b *backend) Explain(ctx context.Context, written *session.Statement, how session.ExplainOptions) (*session.Explanation, error) {
	st := statement{written, b}
	if how.Analyze {
		return nil, errors.New("--analyze is not supported on a cluster: Spark's own web page shows what a query did")
	}
	if syntax.QueryIn(st.Tree()) == nil {
		// Spark would carry out a command, and a statement that Tenon cannot read may be one.
		return nil, errors.Join(st.SyntaxError, errors.New("on a cluster, only a statement that Tenon can read and that holds a query is explained; "+
			"for anything else, run EXPLAIN with tenon query"))
	}
	if err := st.connect(ctx); err != nil {
		return nil, err
	}
	query, err := st.WithText(st.queryText())
	if err != nil || !query.IsQuery() {
		return nil, errors.New("the query of this statement cannot be explained on its own: run EXPLAIN with tenon query")
	}
	relation, err := statement{query, b}.submit(ctx, toPlan)
	if err != nil {
		return nil, err
	}
	e := &session.Explanation{}
	if predicted, err := st.ExplainLocally(ctx, session.ExplainOptions{}); err == nil {
		e = predicted
	} else if ctx.Err() == nil {
		b.session.Warn("Tenon has no prediction for this query: " + err.Error())
	}
	printed, err := relation.PrintedPlan(ctx)
	e.Cluster = sparkplan.Compare(printed, e.Root)
	return e, err
}

// queryText returns the query that the statement holds and ends with, under any WITH that comes before INSERT.
func (st statement) queryText() string {
	tree := st.Tree()
	for explained, ok := tree.(*syntax.Explain); ok; explained, ok = tree.(*syntax.Explain) {
		tree = explained.Statement
	}
	query := syntax.QueryIn(tree)
	if _, assigns := tree.(*syntax.SetVariables); assigns {
		return query.Text
	}
	from := func(pos diag.Pos) string { return st.Source.Text[int(pos)-1-st.Source.Offset:] }
	if len(query.Definitions()) == 0 || query.Definitions()[0].Name.Pos() > query.Pos() {
		return from(query.Pos())
	}
	with := "WITH "
	if query.Definitions()[0].Recursive {
		with += "RECURSIVE "
	}
	return with + strings.TrimSuffix(from(query.Definitions()[0].Name.Pos()), from(tree.Pos())) + "(" + from(query.Pos()) + "\n)"
}
