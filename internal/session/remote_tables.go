package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// shipment is a table as it was when the cluster was given it. Its rows are nil if only the cluster can open it.
type shipment struct {
	table   *catalog.Table
	rows    catalog.Snapshot
	purpose purpose
}

// purpose is what the cluster needs a table for. To plan, it need not read large text as Tenon does.
type purpose uint8

const (
	toPlan purpose = iota
	toRun
)

// forNow is the purpose of a statement that reads no rows. In a joined session, another program may read them next.
func (r *remote) forNow() purpose {
	if r.client.Joined() {
		return toRun
	}
	return toPlan
}

// shipTables gives the cluster each of the session's tables that the statement uses. It returns the statement's
// text with each format.`path` replaced by the name of a view, so that those files too are read as they are here.
func (st *Statement) shipTables(ctx context.Context, why purpose) (string, error) {
	switch st.tree().(type) {
	case *syntax.CreateView, *syntax.Show, *syntax.Describe, *syntax.Explain:
		why = st.session.remote.forNow()
	}
	paths, err := st.pathUses(ctx)
	if err != nil {
		return "", err
	}
	text := st.Source.Text
	for _, use := range slices.Backward(paths) {
		t := st.session.viewOfPath(use.Name.Parts)
		if err := st.ship(ctx, t, why); err != nil {
			return "", placed(use.Name.Pos(), err)
		}
		text = text[:use.Span.Start-st.Source.Offset] + t.Name.String() + text[use.Span.End-st.Source.Offset:]
	}
	for _, t := range st.tablesUsed(paths) {
		if err := st.ship(ctx, t, why); err != nil {
			return "", fmt.Errorf("table %s: %w", t.Name, err)
		}
	}
	return text, nil
}

// tablesUsed lists the tables that the statement needs sent, those under the views that it names included.
// The session's views are copies of the cluster's, so it has those.
func (st *Statement) tablesUsed(paths []syntax.TableUse) (used []*catalog.Table) {
	s, seen := st.session, map[*catalog.Table]bool{}
	var add func(*catalog.Table)
	add = func(t *catalog.Table) {
		if t == nil || seen[t] {
			return
		}
		if seen[t] = true; t.Kind != catalog.KindView {
			used = append(used, t)
			return
		}
		for _, below := range s.remote.under(t.Name) {
			if below.Temporary {
				below = s.tables.Find(below.Name) // a view follows its tables' names
			}
			add(below)
		}
	}
	for _, t := range st.tablesNamed(paths) {
		add(t)
	}
	return used
}

func (st *Statement) tablesNamed(paths []syntax.TableUse) []*catalog.Table {
	named := slices.DeleteFunc(st.session.tables.Tables(), func(t *catalog.Table) bool { return !st.uses(t.Name) })
	for _, use := range paths {
		named = append(named, st.session.viewOfPath(use.Name.Parts))
	}
	return named
}

// pathUses lists the statement's uses of format.`path` that a view can take the place of.
func (st *Statement) pathUses(ctx context.Context) (paths []syntax.TableUse, err error) {
	if view, ok := st.tree().(*syntax.CreateView); st.Parsed == nil || ok && !view.Temporary {
		return nil, nil // a lasting view may not use a temporary one
	}
	onCluster := newClusterCatalog(st.session.remote.client)
	for _, use := range st.Parsed.Tables {
		if isPath, err := onCluster.leavesAsPath(ctx, use.Name.Parts); err != nil {
			return nil, err
		} else if isPath {
			paths = append(paths, use)
		}
	}
	return paths, nil
}

// viewOfPath describes the files of a format.`path` under a name for the cluster, which is not among the session's.
func (s *Session) viewOfPath(name catalog.Identifier) *catalog.Table {
	s.remote.mutex.Lock()
	defer s.remote.mutex.Unlock()
	key := strings.Join(name, ".")
	if s.remote.paths[key] == nil {
		t := s.filesAt(strings.ToLower(name[0]), name[1])
		t.Name = catalog.Identifier{fmt.Sprintf("tenon_files_%x", xxh3.HashString(key))}
		s.remote.paths[key] = t
	}
	return s.remote.paths[key]
}

func (r *remote) noteView(name catalog.Identifier, reads []*catalog.Table) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.beneath[name.Key()] = reads
}

func (r *remote) under(view catalog.Identifier) []*catalog.Table {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.beneath[view.Key()]
}

// has reports whether the cluster has been sent a table of this name.
func (r *remote) has(name catalog.Identifier) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.sent[name.Key()].table != nil
}

func (r *remote) undefine(ctx context.Context, name string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.sent, catalog.Identifier{name}.Key())
	return r.client.Undefine(ctx, name)
}

// dropView drops a temporary view here and on the cluster.
func (s *Session) dropView(ctx context.Context, t *catalog.Table) error {
	if t.Kind == catalog.KindView || s.remote.has(t.Name) {
		if err := s.remote.undefine(ctx, t.Name.Last()); err != nil {
			return err
		}
	}
	s.tables.Remove(t)
	return nil
}

// uses reports whether the statement may refer to a table. Outside a query, any word that spells its name counts.
func (st *Statement) uses(id catalog.Identifier) bool {
	switch tree := st.tree().(type) {
	case *syntax.Query:
		return slices.ContainsFunc(st.Parsed.Tables, func(use syntax.TableUse) bool { return id.Equal(use.Name.Parts) })
	case *syntax.Show:
		return tree.Kind != syntax.ShowFunctions
	case *syntax.Set:
		return false
	}
	text, name := strings.ToLower(st.Source.Text), strings.ToLower(id.Last())
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return len(id) == 1 && (slices.Contains(words, name) || strings.Contains(text, syntax.QuoteName(name)))
}

// ship makes a table a temporary view on the cluster, unless the cluster has it as it is now.
func (st *Statement) ship(ctx context.Context, t *catalog.Table, why purpose) (err error) {
	if t.Fault != nil {
		return t.Fault
	}
	remote, now := st.session.remote, shipment{table: t, purpose: why}
	if now.rows, err = t.Source.Open(ctx, st.Settings()); err != nil && !st.session.leavesToCluster(ctx, t.Storage, err) {
		return err
	}
	if files, ok := now.rows.(*source.Table); !ok || !isLargeText(files) {
		now.purpose = toRun
	}
	remote.mutex.Lock()
	defer remote.mutex.Unlock()
	if sent := remote.sent[t.Name.Key()]; sent.table == t && sent.rows == now.rows && sent.purpose >= now.purpose {
		return nil
	}
	rows, err := st.onCluster(ctx, now)
	if err == nil {
		err = rows.Define(ctx, t.Name.Last())
	}
	if err == nil {
		remote.sent[t.Name.Key()] = now
	}
	return err
}

func (st *Statement) createRemoteFileView(ctx context.Context, tree *syntax.CreateFileView) error {
	return st.create(tree.Name, catalog.Creation{Temporary: true, Replace: tree.Replace}, func(c catalog.Creation) error {
		t := st.session.withFiles(catalog.Table{Name: c.Name, Columns: types.Plain(tree.Schema), Storage: bind.Storage(tree.Storage)})
		if err := st.ship(ctx, t, st.session.remote.forNow()); err != nil {
			return placed(tree.Pos(), err)
		}
		return c.Add(t)
	})
}
