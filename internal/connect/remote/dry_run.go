package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// tidyTimeout bounds the dropping of a dry run's views, which happens after Ctrl-C too.
const tidyTimeout = 5 * time.Second

const changesCluster = "its effect would outlast the session"

// dryRun runs only the statements that are known to end with the session. A temporary view stands in for a lasting table or view.
type dryRun struct {
	backend  *backend
	standIns *catalog.Overlay
	// claimed lists the temporary views that the dry run may define on the cluster, and then drops.
	claimed []string
	// created has the databases that the script would have made, and dropped the tables that it would have dropped.
	created, dropped map[catalog.Key]bool
}

func (b *backend) Rehearse(s *session.Session) session.Rehearsal {
	return &dryRun{backend: b, standIns: s.Catalog().NewOverlay(), created: map[catalog.Key]bool{}, dropped: map[catalog.Key]bool{}}
}

func (d *dryRun) Session() *session.Session { return d.backend.session }

func (d *dryRun) Before(ctx context.Context, written *session.Statement) error {
	st := statement{written, d.backend}
	if err := st.connect(ctx); err != nil || !d.backend.client.Joined() {
		return err
	}
	return d.claimViews(ctx, st)
}

func (d *dryRun) CarryOut(ctx context.Context, written *session.Statement) error {
	st, client := statement{written, d.backend}, d.backend.client
	switch tree := st.Tree().(type) {
	case *syntax.Set:
		if !client.Joined() || !tree.HasValue || staysHere(tree.Key) {
			return st.Exec(ctx)
		}
		if err := client.Set(ctx, tree.Key, tree.Value); err != nil {
			return err
		}
		return st.runHere(ctx)
	case *syntax.Reset:
		if tree.Key == "" {
			return d.runUnlessJoined(ctx, st, "settings")
		}
		if err := client.Borrow(ctx, tree.Key); err != nil {
			return err
		}
		return st.Exec(ctx)
	case *syntax.DeclareVariables, *syntax.SetVariables, *syntax.DropVariable:
		return d.runUnlessJoined(ctx, st, "variables")
	case *syntax.CreateFunction:
		if tree.Temporary && tree.Resources == nil { // a jar stays with the cluster
			return d.runUnlessJoined(ctx, st, "functions")
		}
	case *syntax.DropFunction:
		if tree.Temporary {
			return d.runUnlessJoined(ctx, st, "functions")
		}
	case *syntax.Use:
		return d.use(ctx, st, tree)
	case *syntax.CreateDatabase:
		d.created[st.Viewpoint().WithoutCatalog(tree.Name.Parts...).Key()] = true
		return nil
	case *syntax.CreateFileView:
		if !tree.Global {
			return st.Exec(ctx)
		}
		return d.standIn(ctx, st, st.Viewpoint().Fold(catalog.GlobalDatabase, tree.Name.Last()), false, func(t *catalog.Table) error {
			d.filesAs(t, tree.Schema, tree.Storage)
			return nil
		})
	case *syntax.CreateView:
		name := st.Viewpoint().Qualify(tree.Name.Parts)
		if tree.Global {
			name = st.Viewpoint().Fold(catalog.GlobalDatabase, tree.Name.Last())
		} else if tree.Temporary {
			return st.Exec(ctx)
		}
		return d.standIn(ctx, st, name, tree.IfNotExists, func(t *catalog.Table) error { return d.viewAs(ctx, st, t, tree.Columns, st.queryTexts()[0]) })
	case *syntax.AlterView:
		if d.ownsView(st, tree.Name) {
			return st.Exec(ctx)
		}
	case *syntax.RenameTable:
		if d.ownsView(st, tree.Name) {
			return st.Exec(ctx)
		}
	case *syntax.Cache: // the cache is shared by all the cluster's sessions
		if view := tree.View; view != nil {
			st.NoteHere("nothing is cached, so later statements are planned with the query in the place of " + view.Name.String())
			return d.defineView(ctx, st, view.Name.Last(), nil, st.queryTexts()[0])
		}
	case *syntax.Show, *syntax.ShowFunctions, *syntax.Describe, *syntax.DescribeHistory, *syntax.DescribeDetail, *syntax.DescribeDatabase, *syntax.DescribeFunction, *syntax.ListResources:
		return nil
	case *syntax.CreateTable:
		return d.createTable(ctx, st, tree)
	case *syntax.Drop:
		t := d.backend.session.Catalog().Find(tree.Name.Parts, st.Viewpoint())
		if t != nil && (t.Given || len(t.Name) == 1) { // a global view is not this session's alone
			return st.dropView(ctx, t)
		}
		name := st.Viewpoint().Qualify(tree.Name.Parts)
		if name != nil && !d.exists(ctx, st, name) {
			return ctx.Err()
		}
		d.dropped[name.Key()] = true
	}
	if !st.Last {
		st.NoteNotCarriedOut(changesCluster)
	}
	return nil
}

// ownsView reports whether a name is that of a temporary view which ends with a session that nobody else has.
func (d *dryRun) ownsView(st statement, name *syntax.Name) bool {
	t := d.backend.session.Catalog().Find(name.Parts, st.Viewpoint())
	return t != nil && t.Kind == catalog.KindView && len(t.Name) == 1 && !d.backend.client.Joined()
}

func (d *dryRun) runUnlessJoined(ctx context.Context, st statement, changed string) error {
	if d.backend.client.Joined() {
		return diag.At(st.Tree().Pos(), "this would change the %s of the joined session, so only tenon query runs it", changed)
	}
	return st.Exec(ctx)
}

// use leaves the cluster where it is if the database is one that only the script or a given table has.
func (d *dryRun) use(ctx context.Context, st statement, tree *syntax.Use) error {
	err := d.runUnlessJoined(ctx, st, "database")
	name := st.Viewpoint().WithoutCatalog(tree.Name.Parts...)
	if cluster.IsNoSuchName(err) && (d.created[name.Key()] || slices.Contains(d.backend.session.Catalog().Databases(), string(name.Key()))) {
		st.AdoptDatabase(name.Last(), name.String())
		return nil
	}
	return err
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
		if !st.isSent(t) {
			names = append(names, viewName(t))
		}
	}
	var defined *syntax.Name
	switch tree := st.Tree().(type) {
	case *syntax.CreateView:
		if tree.Temporary && !tree.Global && !st.Last {
			defined = tree.Name
		}
	case *syntax.Cache:
		if tree.View != nil && !st.Last {
			defined = tree.Name
		}
	case *syntax.CreateFileView:
		if !tree.Global {
			defined = tree.Name
		}
	}
	if defined != nil {
		names = append(names, defined.Last())
		d.standIns.Hide(st.Viewpoint().Fold(defined.Last()))
	}
	for _, name := range names {
		if err := d.claim(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// claim has the end of the dry run drop a temporary view that is about to be defined.
func (d *dryRun) claim(ctx context.Context, name string) error {
	from := bind.Viewpoint(new(d.backend.session.Settings()))
	if slices.Contains(from.Fold(d.claimed...), from.Fold(name)[0]) {
		return nil
	}
	if d.backend.client.Joined() {
		if taken, err := d.backend.hasTemporaryView(ctx, name, from); err != nil {
			return err
		} else if taken {
			return fmt.Errorf("the joined session has a temporary view %s, which only tenon query replaces", name)
		}
	}
	d.claimed = append(d.claimed, name)
	return nil
}

// End drops the claimed views.
func (d *dryRun) End(ctx context.Context) (err error) {
	defer d.standIns.Lift()
	current := d.backend.current.Load()
	d.backend.session.ResolveIn(current.database, current.qualifier)
	for _, name := range d.claimed {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
		err = d.backend.undefine(ctx, name)
		if cancel(); err != nil {
			return errors.Join(fmt.Errorf("cannot drop the temporary view %s", name), err)
		}
	}
	return nil
}
