package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// shipment is a relation as it was when the cluster was given it. Its table is nil if only the cluster can open it.
type shipment struct {
	relation *relation
	table    catalog.Snapshot
	purpose  purpose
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
	text := st.Source.Text
	for _, use := range slices.Backward(st.pathUses()) {
		r := st.session.relationAt(use.Name)
		if err := st.ship(ctx, r, why); err != nil {
			return "", placed(use.Name.Pos(), err)
		}
		text = text[:use.Span.Start-st.Source.Offset] + r.name + text[use.Span.End-st.Source.Offset:]
	}
	for _, r := range st.tablesUsed() {
		if err := st.ship(ctx, r, why); err != nil {
			return "", fmt.Errorf("table %s: %w", r.name, err)
		}
	}
	return text, nil
}

// tablesUsed lists the relations that the statement needs sent, those under the views that it names included.
func (st *Statement) tablesUsed() (used []*relation) {
	s, seen := st.session, map[*relation]bool{}
	var add func(*relation)
	add = func(r *relation) {
		if r == nil || seen[r] {
			return
		}
		if seen[r] = true; !r.onCluster {
			used = append(used, r)
			return
		}
		for _, below := range s.remote.under(r.name) {
			if below.temporary {
				below = s.find(below.name) // a view follows its tables' names
			}
			add(below)
		}
	}
	for _, r := range st.relationsNamed() {
		add(r)
	}
	return used
}

func (st *Statement) relationsNamed() []*relation {
	named := slices.DeleteFunc(st.session.sortedRelations(), func(r *relation) bool { return !st.uses(r.name) })
	for _, use := range st.pathUses() {
		named = append(named, st.session.relationAt(use.Name))
	}
	return named
}

// pathUses lists the statement's uses of format.`path` that a view can take the place of.
func (st *Statement) pathUses() []syntax.TableUse {
	if view, ok := st.tree().(*syntax.CreateView); st.Parsed == nil || ok && !view.Temporary {
		return nil // a lasting view may not use a temporary one
	}
	return slices.DeleteFunc(slices.Clone(st.Parsed.Tables), func(use syntax.TableUse) bool {
		parts := use.Name.Parts
		return len(parts) != 2 || !namesFiles(parts[0], parts[1])
	})
}

// relationAt returns the relation of a format.`path`, which is not among the session's names.
func (s *Session) relationAt(name *syntax.Name) *relation {
	s.remote.mutex.Lock()
	defer s.remote.mutex.Unlock()
	key := name.String()
	if s.remote.paths[key] == nil {
		where := Files{Format: strings.ToLower(name.Parts[0]), Path: name.Parts[1]}
		s.remote.paths[key] = &relation{name: fmt.Sprintf("tenon_files_%x", xxh3.HashString(key)), files: s.newFiles(where)}
	}
	return s.remote.paths[key]
}

func (r *remote) noteView(name string, reads []*relation) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.beneath[keyOf(name, true)] = reads
}

func (r *remote) under(view string) []*relation {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.beneath[keyOf(view, true)]
}

// has reports whether the cluster has been sent a table of this name.
func (r *remote) has(name string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.sent[keyOf(name, true)].relation != nil
}

func (r *remote) undefine(ctx context.Context, name string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.sent, keyOf(name, true))
	return r.client.Undefine(ctx, name)
}

// dropView drops a temporary view here and on the cluster.
func (s *Session) dropView(ctx context.Context, r *relation) error {
	if r.onCluster || s.remote.has(r.name) {
		if err := s.remote.undefine(ctx, r.name); err != nil {
			return err
		}
	}
	return s.change(func(rs relations) error {
		rs.remove(r)
		return nil
	})
}

// uses reports whether the statement may refer to a table. Outside a query, any word that spells its name counts.
func (st *Statement) uses(name string) bool {
	switch tree := st.tree().(type) {
	case *syntax.Query:
		return slices.ContainsFunc(st.Parsed.Tables, func(use syntax.TableUse) bool { return strings.EqualFold(use.Name.String(), name) })
	case *syntax.Show:
		return tree.Kind != syntax.ShowFunctions
	case *syntax.Set:
		return false
	}
	text, name := strings.ToLower(st.Source.Text), strings.ToLower(name)
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Contains(words, name) || strings.Contains(text, syntax.QuoteName(name))
}

// ship makes a relation a temporary view on the cluster, unless the cluster has it as it is now.
func (st *Statement) ship(ctx context.Context, r *relation, why purpose) error {
	if r.fault != nil {
		return r.fault
	}
	remote, now := st.session.remote, shipment{relation: r, table: r.table, purpose: why}
	if r.files != nil {
		table, err := r.files.open(ctx, st.Settings())
		if err == nil {
			now.table = table
		} else if !st.session.leavesToCluster(ctx, r.files.spec, err) {
			return err
		}
	}
	if table, ok := now.table.(*source.Table); !ok || !isLargeText(table) {
		now.purpose = toRun
	}
	remote.mutex.Lock()
	defer remote.mutex.Unlock()
	key := keyOf(r.name, true)
	if sent := remote.sent[key]; sent.relation == r && sent.table == now.table && sent.purpose >= now.purpose {
		return nil
	}
	rows, err := st.onCluster(ctx, now)
	if err == nil {
		err = rows.Define(ctx, r.name)
	}
	if err == nil {
		remote.sent[key] = now
	}
	return err
}

func (st *Statement) createRemoteFileView(ctx context.Context, tree *syntax.CreateFileView, where Files) error {
	where.Schema = tree.Schema
	return st.create(creation{name: tree.Name, temporary: true, replace: tree.Replace}, func() (*relation, error) {
		r := &relation{name: tree.Name.Last(), temporary: true, files: st.session.newFiles(where)}
		return r, placed(tree.Pos(), st.ship(ctx, r, st.session.remote.forNow()))
	})
}
