package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// staging has, for each folder that a review has staged, what is not true of its rows.
type staging map[string]*stagedRows

type stagedRows struct {
	blanks []bind.Blank
	// untyped names the columns that are strings only for want of a type.
	untyped []string
	// missing says why the rows are not those that the job would have, and absent why there are none until some are written.
	missing, absent string
	// partial says that the real table may hold far more rows, from before the job.
	partial bool
}

func (s staging) of(t *catalog.Table) *stagedRows {
	folder := storage.Absolute(t.Location)
	if s[folder] == nil {
		s[folder] = &stagedRows{}
	}
	return s[folder]
}

func (s staging) find(t *catalog.Table) stagedRows {
	if len(s) > 0 && t != nil && t.Location != "" && s[storage.Absolute(t.Location)] != nil {
		return *s[storage.Absolute(t.Location)]
	}
	return stagedRows{}
}

// move follows a table that is renamed, or with nil dropped.
func (s staging) move(from, to *catalog.Table) {
	was := s.find(from)
	if from.Kind == catalog.KindManaged {
		delete(s, storage.Absolute(from.Location))
	}
	if to != nil {
		*s.of(to) = was
	}
}

// Blanks implements bind.Review.
func (r *Review) Blanks(t *catalog.Table) []bind.Blank { return r.staging.find(t).blanks }

// missingFrom says why a plan reads other rows than the job would, or returns "".
func (st *Statement) missingFrom(root logical.Node) (why string) {
	if st.review == nil {
		return ""
	}
	logical.Visit(root, func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok {
			known := st.review.staging.find(scan.Of)
			if why = cmp.Or(why, known.missing); known.absent != "" && scan.Table.Bytes() == 0 {
				why = cmp.Or(why, known.absent)
			}
		}
	})
	return why
}

// readsPartial reports whether a plan reads a table of which only the job's own rows are here.
func (st *Statement) readsPartial(root logical.Node) (partial bool) {
	logical.Visit(root, func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok && st.review != nil {
			partial = partial || st.review.staging.find(scan.Of).partial
		}
	})
	return partial
}

// writtenTable returns the table or the folder of a write, and whether all its rows are replaced.
func writtenTable(write *logical.Write) (t *catalog.Table, whole bool) {
	switch target := write.Target.(type) {
	case warehouse.Target:
		return target.Table, target.Create != nil || target.ReplacesAll(write.Request.Mode)
	case sink.Directory:
		return &catalog.Table{Storage: catalog.Storage{Location: target.Path}}, true
	case *loggedTarget:
		return target.table, write.Request.Mode == catalog.Overwrite
	}
	return nil, false
}

// stageable returns a plan that a review can run in the place of another, with NULL for each unknown value that it writes.
// If there is none, the obstacle says why. The review remembers what the table then lacks.
func (st *Statement) stageable(ctx context.Context, plan *physical.Plan, obstacle error) (*physical.Plan, error) {
	root := plan.Optimized.Root
	reach := opaque.ReachIn(root)
	blanked, unknown := reach.Blanked(root)
	write, writes := root.(*logical.Write)
	results := root.Output()
	if writes {
		if results = nil; isEdit(write) {
			columns := write.Input.Output()
			results = columns[len(columns)-len(catalog.EditFields):]
		}
	}
	if function := reach.Columns(results...); function != "" {
		unknown = opaque.Error{Function: function}
	}
	if writes {
		st.rememberWrite(write, reach, unknown, obstacle)
	}
	if obstacle = cmp.Or(obstacle, unknown); obstacle != nil || blanked == root {
		return plan, obstacle
	}
	runnable, err := st.planAsIs(ctx, blanked)
	return cmp.Or(runnable, plan), err
}

func isEdit(write *logical.Write) bool {
	target, ok := write.Target.(*loggedTarget)
	return ok && target.edits
}

func (st *Statement) rememberWrite(write *logical.Write, reach *opaque.Reach, unknown, obstacle error) {
	t, whole := writtenTable(write)
	if t == nil {
		return
	}
	missing, known := st.missingFrom(write.Input), st.review.staging.of(t)
	if cause, ok := errors.AsType[opaque.Error](unknown); ok && obstacle == nil { // with no rows here, a guess loses nothing
		missing = fmt.Sprintf("the rows of %s depend on the function %s, which Tenon cannot run", nameOrPath(t), cause.Function)
	}
	if known.absent = ""; whole {
		known.blanks, known.missing = nil, ""
	}
	known.missing, known.partial = cmp.Or(known.missing, missing), known.partial || st.readsPartial(write.Input)
	for _, blank := range bind.BlanksOf(reach, write.Input.Output(), types.Names(write.Request.Fields)) {
		if !slices.ContainsFunc(known.blanks, func(b bind.Blank) bool { return b.Column == blank.Column }) {
			blank.Untyped = slices.Contains(known.untyped, blank.Column)
			known.blanks = append(known.blanks, blank)
		}
	}
}
