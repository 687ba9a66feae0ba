package session

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/sparkplan"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Settings returns the settings that the statement runs under.
func (st *Statement) Settings() *conf.Settings { return &st.settings.Settings }

// Plan returns the plan of the query that the statement holds, for a report.
func (st *Statement) Plan(ctx context.Context) (*physical.Plan, error) {
	_, plan, err := st.plans(ctx, forReport)
	return plan, err
}

// plans returns the query as it was written, and its plan.
func (st *Statement) plans(ctx context.Context, use planUse) (written *logical.Query, plan *physical.Plan, err error) {
	err = st.guard(ctx, func() error {
		if st.session.remote != nil {
			if err := st.connect(ctx); err != nil {
				return err
			}
		}
		if written, err = st.bind(ctx, st.tree()); err == nil {
			plan, err = st.plan(ctx, written, use)
		}
		return err
	})
	return written, plan, err
}

func (st *Statement) reportOptions() explain.Options {
	return explain.Options{Settings: st.Settings(), Script: st.Script, Start: st.tree().Pos()}
}

// Explanation is the plan of one query, with its reasons.
type Explanation struct {
	// Root and Report are nil if only a cluster could plan the query.
	Root   physical.Node
	Report *explain.Report
	// Cluster is nil for a local session.
	Cluster *sparkplan.Comparison
}

// IsPlain reports whether the plan has neither a join nor an ignored hint.
func (e *Explanation) IsPlain() bool {
	return (e.Report == nil || len(e.Report.Joins)+len(e.Report.IgnoredHints) == 0) && (e.Cluster == nil || len(e.Cluster.Joins) == 0)
}

// ExplainOptions says how far an explanation goes.
type ExplainOptions struct {
	// Analyze runs the query too, and drops the rows.
	Analyze bool
	// EstimateRows adds Tenon's estimates of rows to Spark's of bytes.
	EstimateRows bool
}

// Explain plans the query that the statement holds.
func (st *Statement) Explain(ctx context.Context, how ExplainOptions) (e *Explanation, err error) {
	err = st.guard(ctx, func() (err error) {
		if st.session.remote != nil {
			e, err = st.explainRemotely(ctx, how.Analyze)
			return err
		}
		written, plan, err := st.plans(ctx, planUse(how.Analyze))
		if err != nil {
			return err
		}
		options := st.reportOptions()
		options.EstimateRows = how.EstimateRows
		if how.Analyze {
			run, err := st.runPlan(ctx, written, plan, true, discard)
			if err != nil {
				return err
			}
			plan, options.Settings, options.Metrics = run.plan, run.statement.Settings(), run.profile.Of
		}
		e = &Explanation{Root: plan.Root, Report: explain.New(ctx, plan, options)}
		return nil
	})
	return e, err
}

func (st *Statement) explainAsRows(ctx context.Context, tree *syntax.Explain) (*Result, error) {
	explanation, err := st.Explain(ctx, ExplainOptions{Analyze: tree.Mode == "ANALYZE"})
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := explanation.WriteText(&text); err != nil {
		return nil, err
	}
	result := st.listing([]string{"plan"}, [][]string{{strings.TrimRight(text.String(), "\n")}})
	result.IsText = true
	return result, nil
}

// WriteText prints the explanation for people.
func (e *Explanation) WriteText(w io.Writer) error {
	if e.Report != nil {
		if err := e.Report.WriteText(w); err != nil || e.Cluster == nil {
			return err
		}
		if _, err := fmt.Fprintln(w); err != nil {
			return err
		}
	}
	return e.Cluster.WriteText(w)
}

// WriteJSON prints the report's object, with the comparison as one more field.
func (e *Explanation) WriteJSON(w io.Writer) error {
	if e.Cluster == nil {
		return e.Report.WriteJSON(w)
	}
	fields := map[string]json.RawMessage{}
	if e.Report != nil {
		var report bytes.Buffer
		if err := errors.Join(e.Report.WriteJSON(&report), json.Unmarshal(report.Bytes(), &fields)); err != nil {
			return err
		}
	}
	var err error
	if fields["cluster"], err = json.Marshal(e.Cluster); err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(fields)
}
