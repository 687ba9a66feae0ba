package session

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tenon-sql/tenon/internal/cluster"
	"github.com/tenon-sql/tenon/internal/conf"
	"github.com/tenon-sql/tenon/internal/diag"
	"github.com/tenon-sql/tenon/internal/explain"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// ErrNoQuery says that a script holds nothing to look at.
var ErrNoQuery = errors.New("the script holds no query")

// EachQuery is for looking at a script and not running it. It visits each statement that holds a query, and carries
// out those that later ones may need, such as SET and CREATE VIEW. It writes no file and changes no table on a cluster.
func (s *Session) EachQuery(ctx context.Context, script string, visit func(*Statement) error, args ...any) error {
	err := ErrNoQuery
	for st := range s.Statements(script, args...) {
		if st.isLookedAt() {
			if err = visit(st); err != nil {
				return err
			}
		} else if err := st.prepare(ctx); err != nil {
			return err
		}
	}
	return err
}

func (st *Statement) isLookedAt() bool {
	switch st.tree().(type) {
	case nil, *syntax.Query, *syntax.Explain, *syntax.InsertDirectory:
		return true
	}
	return st.Last && queryIn(st.tree()) != nil
}

func (st *Statement) prepare(ctx context.Context) error {
	if st.session.remote != nil && outlivesSession(st.tree()) {
		return diag.InScript(diag.At(st.tree().Pos(), "this statement would change the cluster's tables, "+
			"so only tenon query runs it"), st.Script)
	}
	_, err := st.Run(ctx)
	return err
}

func outlivesSession(tree syntax.Statement) bool {
	switch tree := tree.(type) {
	case *syntax.CreateView:
		return !tree.Temporary
	case *syntax.CreateTable, *syntax.Insert, *syntax.Drop:
		return true
	}
	return false
}

// Settings returns the settings that the statement runs under.
func (st *Statement) Settings() *conf.Settings { return &st.settings.Settings }

// Plan returns the optimised plan of the query that the statement holds.
func (st *Statement) Plan(ctx context.Context) (*logical.Query, error) {
	_, plan, err := st.plans(ctx)
	return plan, err
}

// plans returns the query as it was written, and optimised.
func (st *Statement) plans(ctx context.Context) (written, plan *logical.Query, err error) {
	err = st.guard(ctx, func() error {
		if st.session.remote != nil {
			if err := st.connect(ctx); err != nil {
				return err
			}
		}
		if written, err = st.bind(ctx, st.tree()); err == nil {
			plan, err = optimize.Plan(ctx, written, st.settingsUnder(ctx))
		}
		return err
	})
	return written, plan, err
}

// Explanation is the plan of one query, with its reasons.
type Explanation struct {
	// Root and Report are nil if only a cluster could plan the query.
	Root   logical.Node
	Report *explain.Report
	// Cluster is nil for a local session.
	Cluster *cluster.Comparison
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
		written, plan, err := st.plans(ctx)
		if err != nil {
			return err
		}
		options := explain.Options{Settings: st.Settings(), Script: st.Script, EstimateRows: how.EstimateRows}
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
