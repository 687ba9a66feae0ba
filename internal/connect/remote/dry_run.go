package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// tidyTimeout bounds the dropping of a dry run's views, which happens after Ctrl-C too.
const tidyTimeout = 5 * time.Second

// dryRun runs only what ends with the session. A temporary view stands in for a lasting table or view.
type dryRun struct {
	backend  *backend
	standIns *catalog.Overlay
	// claimed lists the temporary views that the dry run may define on the cluster, and then drops.
	claimed []string
}

func (b *backend) Rehearse(s *session.Session) session.Rehearsal {
	return &dryRun{backend: b, standIns: s.Catalog().NewOverlay()}
}

func (d *dryRun) Session() *session.Session { return d.backend.session }

// Before runs a USE, which ends with a session of its own.
func (d *dryRun) Before(ctx context.Context, st *session.Statement) (done bool, err error) {
	if d.backend.client.Joined() {
		return false, d.claimViews(ctx, statement{st, d.backend})
	}
	if _, ok := st.Tree().(*syntax.Use); ok {
		return true, st.Exec(ctx)
	}
	return false, nil
}

func (d *dryRun) CarryOut(ctx context.Context, written *session.Statement) error {
	st := statement{written, d.backend}
	if err := st.connect(ctx); err != nil {
		return err
	}
	client := d.backend.client
	switch tree := st.Tree().(type) {
	case *syntax.Set:
		if !client.Joined() || !tree.HasValue || staysHere(tree.Key) {
			return st.Exec(ctx)
		}
		if err := client.Set(ctx, tree.Key, tree.Value); err != nil {
			return err
		}
		return st.runHere(ctx)
	case *syntax.DeclareVariables, *syntax.SetVariables, *syntax.DropVariable:
		return d.changeVariables(ctx, st)
	case *syntax.Reset:
		if tree.Key == "" && client.Joined() {
			return diag.At(tree.Pos(), "RESET would clear the settings of the joined session, so only tenon query runs it")
		}
		if err := client.Borrow(ctx, tree.Key); err != nil {
			return err
		}
		return st.Exec(ctx)
	case *syntax.Use:
		return diag.At(tree.Pos(), "USE would change the joined session, so only tenon query runs it")
	case *syntax.CreateFileView:
		return st.Exec(ctx)
	case *syntax.CreateView:
		if tree.Temporary {
			return st.Exec(ctx)
		}
		return d.standIn(ctx, st, tree.Name, tree.IfNotExists)
	case *syntax.CreateTable:
		return d.standIn(ctx, st, tree.Name, tree.IfNotExists)
	case *syntax.Insert:
		if !st.Last {
			st.NoteNotCarriedOut("it would change the cluster")
		}
	case *syntax.Drop:
		if t := d.backend.session.Catalog().Find(tree.Name.Parts, st.Viewpoint()); t != nil {
			return d.backend.dropView(ctx, t)
		}
	}
	return nil
}

func (d *dryRun) standIn(ctx context.Context, st statement, name *syntax.Name, ifNotExists bool) error {
	id, plain, leftAsIs := catalog.Identifier(name.Parts), name.Last(), len(name.Parts) > 1
	if !leftAsIs && ifNotExists {
		t, _ := newClusterCatalog(d.backend.client).Lookup(ctx, id, st.Viewpoint())
		leftAsIs = t != nil
	}
	if leftAsIs {
		st.NoteNotCarriedOut("it would change the cluster")
		return nil
	}
	if d.backend.session.Catalog().Find(id, st.Viewpoint()) != nil && (ifNotExists || !d.hasClaimed(plain)) {
		return nil // a temporary view would hide the new table too
	}
	if err := d.claim(ctx, plain); err != nil {
		return err
	}
	d.standIns.Hide(id)
	head := "CREATE OR REPLACE TEMPORARY VIEW " + syntax.QuoteName(plain)
	switch tree := st.Tree().(type) {
	case *syntax.CreateView:
		var columns []string
		for _, column := range tree.Columns {
			columns = append(columns, syntax.QuoteName(column.Name))
		}
		if columns != nil {
			head += " (" + strings.Join(columns, ", ") + ")"
		}
	case *syntax.CreateTable:
		if tree.Query == nil {
			t := catalog.Table{Name: id, Temporary: true, Given: true, Columns: types.Plain(tree.Schema), Storage: bind.Storage(tree.Storage)}
			if t.Location != "" {
				d.standIns.Put(d.backend.session.WithFiles(t))
			} else {
				d.standIns.Put(d.backend.session.WithNoRows(t))
			}
			return nil
		}
		st.NoteHere("the table " + plain + " is not made, so later statements are planned with its query in its place")
	}
	view, err := st.WithText(head + " AS " + st.queryText())
	if err != nil {
		return err
	}
	return view.Exec(ctx)
}

// claimViews keeps a dry run from replacing or leaving behind the temporary views of a joined session.
func (d *dryRun) claimViews(ctx context.Context, st statement) error {
	if st.Parsed == nil {
		return nil
	}
	paths, err := st.pathUses(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, t := range st.tablesUsed(paths) {
		if !d.backend.has(t.Name) {
			names = append(names, t.Name.Last())
		}
	}
	switch tree := st.Tree().(type) {
	case *syntax.CreateView:
		if tree.Temporary && !st.Last {
			names = append(names, tree.Name.Last())
			d.standIns.Hide(catalog.Identifier{tree.Name.Last()})
		}
	case *syntax.CreateFileView:
		names = append(names, tree.Name.Last())
		d.standIns.Hide(catalog.Identifier{tree.Name.Last()})
	}
	for _, name := range names {
		if err := d.claim(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func (d *dryRun) hasClaimed(name string) bool {
	return slices.ContainsFunc(d.claimed, func(claimed string) bool { return strings.EqualFold(claimed, name) })
}

// claim has the end of the dry run drop a temporary view that is about to be defined.
func (d *dryRun) claim(ctx context.Context, name string) error {
	if d.hasClaimed(name) {
		return nil
	}
	if client := d.backend.client; client.Joined() {
		views, err := client.TemporaryViews(ctx)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(views, func(view string) bool { return strings.EqualFold(view, name) }) {
			return fmt.Errorf("the joined session has a temporary view %s, which only tenon query replaces", name)
		}
	}
	d.claimed = append(d.claimed, name)
	return nil
}

// End drops the claimed views.
func (d *dryRun) End(ctx context.Context) (err error) {
	defer d.standIns.Lift()
	for _, name := range d.claimed {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
		err = d.backend.undefine(ctx, name)
		if cancel(); err != nil {
			return errors.Join(fmt.Errorf("cannot drop the temporary view %s", name), err)
		}
	}
	return nil
}
