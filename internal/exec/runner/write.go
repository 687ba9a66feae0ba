package runner

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/physical"
)

// runWrite runs a plan whose root is a write. The commit is its last step, so a run that fails has changed nothing.
func runWrite(q *exec.Query, plan *physical.Plan, write *physical.Write, profile *Profile) error {
	request := write.Request
	request.Workers, request.Memory = q.Workers, q.Memory
	writer, err := write.Target.Begin(q.Context, request)
	if err != nil {
		profile.targetDecided = true
		return diag.At(write.Pos, "%w", err)
	}
	defer writer.Abort()
	rows := *plan
	rows.Root = write.Inputs()[0]
	var named vector.Batch
	err = Run(q, &rows, profile, func(b *vector.Batch) error {
		named.NameFields(b, write.Request.Fields)
		err := writer.Write(&named)
		profile.targetDecided = err != nil
		return err
	})
	if err == nil {
		err = cmp.Or(q.Spill.Close(), q.Context.Err())
	}
	if err != nil {
		return err
	}
	profile.targetDecided = true
	return writer.Commit()
}

// TargetDecided reports whether the run was a write that ended in its target, with a commit or a refusal.
// No other plan would fare better, and a second try could undo the work of a writer that won a race.
func (p *Profile) TargetDecided() bool { return p.targetDecided }
