package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// shipment is a table as it was when the cluster was given it. Its rows are nil if only the cluster can open it.
type shipment struct {
	table *catalog.Table
	rows  catalog.Snapshot
	// A table with a log has these in place of rows. It is given again for each statement, as it may have changed.
	format    string
	statement *session.Statement
	purpose   purpose
}

// purpose is what the cluster needs a table for. To plan, it need not read large text as Tenon does.
type purpose uint8

const (
	toPlan purpose = iota
	toRun
)

// forNow is the purpose of a statement that reads no rows. In a joined session, another program may read them next.
func (b *backend) forNow() purpose {
	if b.client.Joined() {
		return toRun
	}
	return toPlan
}

// shipTables gives the cluster each of the session's tables that the statement uses. It returns the statement's
// text with each format.`path` replaced by the name of a view, so that those files too are read as they are here.
func (st statement) shipTables(ctx context.Context, why purpose) (string, error) {
	switch st.Tree().(type) {
	case *syntax.CreateView, *syntax.Show, *syntax.Describe, *syntax.Explain:
		why = st.backend.forNow()
	}
	paths, err := st.pathUses(ctx)
	if err != nil {
		return "", err
	}
	rewrites, err := st.renameTables()
	if err != nil {
		return "", err
	}
	past, err := st.shipPastVersions(ctx, why)
	if err != nil {
		return "", err
	}
	rewrites = slices.Concat(rewrites, past, st.anchorDeltaPaths(ctx))
	for _, use := range paths {
		t := st.backend.viewOfPath(use.Name.Parts)
		if err := st.ship(ctx, t, why); err != nil {
			return "", diag.Place(use.Name.Pos(), err)
		}
		rewrites = append(rewrites, rewrite{use.Span, t.Name.String()})
	}
	for _, t := range st.tablesUsed(paths) {
		if err := st.ship(ctx, t, why); err != nil {
			return "", fmt.Errorf("table %s: %w", t.Name, err)
		}
	}
	return st.rewritten(rewrites), nil
}

// tablesUsed lists the tables that the statement needs sent, those under the views that it names included.
// The session's views are copies of the cluster's, so it has those.
func (st statement) tablesUsed(paths []syntax.TableUse) (used []*catalog.Table) {
	b, seen := st.backend, map[*catalog.Table]bool{}
	var add func(*catalog.Table)
	add = func(t *catalog.Table) {
		if t == nil || seen[t] {
			return
		}
		if seen[t] = true; t.Kind != catalog.KindView {
			used = append(used, t)
			return
		}
		for _, below := range b.under(t.Name) {
			if below.Temporary {
				below = b.session.Catalog().Find(below.Name, st.Viewpoint()) // a view follows its tables' names
			}
			add(below)
		}
	}
	for _, t := range st.tablesNamed(paths) {
		add(t)
	}
	return used
}

func (st statement) tablesNamed(paths []syntax.TableUse) []*catalog.Table {
	tables := st.backend.session.Catalog()
	named := slices.DeleteFunc(tables.Tables(), func(t *catalog.Table) bool { return !st.mentions(viewName(t)) })
	for _, use := range st.tableUses() {
		if t := tables.Find(use.Name.Parts, st.Viewpoint()); t != nil {
			named = append(named, t)
		}
	}
	for _, use := range paths {
		named = append(named, st.backend.viewOfPath(use.Name.Parts))
	}
	return named
}

// pathUses lists the statement's uses of format.`path` that a view can take the place of.
func (st statement) pathUses(ctx context.Context) (paths []syntax.TableUse, err error) {
	if st.keepsItsQuery() {
		return nil, nil
	}
	onCluster := newClusterCatalog(st.backend)
	for _, use := range st.tableUses() {
		if use.AsOf != nil || st.unknownThere(use.Name.Parts) != nil {
			continue
		}
		if isPath, err := onCluster.leavesAsPath(ctx, use.Name.Parts); err != nil {
			return nil, err
		} else if isPath {
			paths = append(paths, use)
		}
	}
	return paths, nil
}

// viewOfPath describes the files of a format.`path` under a name for the cluster, which is not among the session's.
func (b *backend) viewOfPath(name catalog.Identifier) *catalog.Table {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	key := strings.Join(name, ".")
	if b.paths[key] == nil {
		t := b.session.TableAtPath(strings.ToLower(name[0]), name[1])
		t.Name = catalog.Identifier{fmt.Sprintf("tenon_files_%x", xxh3.HashString(key))}
		b.paths[key] = t
	}
	return b.paths[key]
}

func (b *backend) noteView(name catalog.Identifier, reads []*catalog.Table) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.beneath[name.String()] = reads
}

func (b *backend) under(view catalog.Identifier) []*catalog.Table {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.beneath[view.String()]
}

// sentAs returns the key in sent of a view's name.
func (st statement) sentAs(view string) string { return st.Viewpoint().Fold(view)[0] }

// isSent reports whether the cluster has been sent a table of this one's name.
func (st statement) isSent(t *catalog.Table) bool {
	st.backend.mutex.Lock()
	defer st.backend.mutex.Unlock()
	return st.backend.sent[st.sentAs(viewName(t))].table != nil
}

func (b *backend) undefine(ctx context.Context, name string) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	delete(b.sent, name)
	delete(b.sent, strings.ToLower(name))
	return b.client.Undefine(ctx, name)
}

// dropView drops a temporary view here and on the cluster.
func (st statement) dropView(ctx context.Context, t *catalog.Table) error {
	if t.Kind == catalog.KindView || st.isSent(t) {
		if err := st.backend.undefine(ctx, viewName(t)); err != nil {
			return err
		}
	}
	st.backend.session.Catalog().Remove(t)
	return nil
}

// mentions reports whether a statement that is no query may refer to a view. Any word that spells its name counts.
func (st statement) mentions(view string) bool {
	switch st.Tree().(type) {
	case *syntax.Show:
		return true
	case *syntax.Query, *syntax.Set, *syntax.ShowFunctions:
		return false
	}
	text, name := strings.ToLower(st.Source.Text), strings.ToLower(view)
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Contains(words, name) || strings.Contains(text, syntax.QuoteName(name))
}

// ship makes a table a temporary view on the cluster, unless the cluster has it as it is now.
func (st statement) ship(ctx context.Context, t *catalog.Table, why purpose) (err error) {
	if t.Fault != nil {
		return t.Fault
	}
	b, now := st.backend, shipment{table: t, purpose: why}
	if now.format = st.backend.loggedFormat(ctx, t); now.format != "" {
		now.statement = st.Statement
	} else if now.rows, err = t.Source.Open(ctx, st.Settings()); err != nil && !st.backend.leavesToCluster(ctx, t.Storage, err) {
		return err
	}
	if files, ok := now.rows.(*source.Table); !ok || !isLargeText(files) {
		now.purpose = toRun
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if sent := b.sent[st.sentAs(viewName(t))]; sent.table == t && sent.rows == now.rows && sent.statement == now.statement && sent.purpose >= now.purpose {
		return nil
	}
	rows, err := st.onCluster(ctx, now)
	if err == nil {
		err = rows.Define(ctx, viewName(t))
	}
	if err == nil {
		b.sent[st.sentAs(viewName(t))] = now
	}
	return err
}

func (st statement) createFileView(ctx context.Context, tree *syntax.CreateFileView) error {
	return st.CreateTemporary(tree.Name, tree.Global, tree.Replace, func(name catalog.Identifier) (*catalog.Table, error) {
		t := st.backend.session.WithFiles(catalog.Table{Name: name, Columns: types.Plain(tree.Schema), Storage: bind.Storage(tree.Storage)})
		return t, diag.Place(tree.Pos(), st.ship(ctx, t, st.backend.forNow()))
	})
}
