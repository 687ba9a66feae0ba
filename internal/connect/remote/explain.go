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
	if edit, ok := st.Tree().(syntax.Edit); ok {
		b.session.Warn("Spark prints no joins for a " + edit.Head().Verb + " before it runs, so this plan is Tenon's alone")
		return st.ExplainLocally(ctx, how)
	}
	var printed []string
	for _, text := range st.queryTexts() {
		query, err := st.WithText(text)
		if err != nil || !query.IsQuery() {
			return nil, errors.New("the query of this statement cannot be explained on its own: run EXPLAIN with tenon query")
		}
		relation, err := statement{query, b}.submit(ctx, toPlan)
		if err != nil {
			return nil, err
		}
		plan, err := relation.PrintedPlan(ctx)
		if err != nil {
			return nil, err
		}
		printed = append(printed, plan)
	}
	e := &session.Explanation{}
	if predicted, err := st.ExplainLocally(ctx, session.ExplainOptions{}); err == nil {
		e = predicted
	} else if ctx.Err() == nil {
		b.session.Warn("Tenon has no prediction for this query: " + err.Error())
	}
	e.Cluster = sparkplan.Compare(strings.Join(printed, ""), e.Root)
	return e, ctx.Err()
}

// queryTexts returns the query that the statement holds, or that of each of its INSERTs under the WITH and the FROM that they share.
func (st statement) queryTexts() (texts []string) {
	tree := st.Tree()
	for explained, ok := tree.(*syntax.Explain); ok; explained, ok = tree.(*syntax.Explain) {
		tree = explained.Statement
	}
	from := func(pos diag.Pos) string { return st.Source.Text[int(pos)-1-st.Source.Offset:] }
	inserts := syntax.InsertsIn(tree)
	if set, assigns := tree.(*syntax.SetVariables); assigns {
		return []string{set.Query.Text}
	} else if inserts == nil {
		return []string{from(syntax.QueryIn(tree).Pos())}
	}
	shared := strings.TrimSuffix(from(st.Parsed.InsertStart), from(inserts[0].Pos()))
	for i, insert := range inserts {
		own := from(syntax.QueryIn(insert).Pos())
		if i+1 < len(inserts) {
			own = strings.TrimSuffix(own, from(inserts[i+1].Pos()))
		}
		if _, err := st.WithText(shared + own); err != nil { // it has a WITH of its own
			own = "(" + own + "\n)"
		}
		texts = append(texts, shared+own)
	}
	return texts
}
