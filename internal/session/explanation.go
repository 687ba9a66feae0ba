package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/sparkplan"
)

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
