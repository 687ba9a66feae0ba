package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// ErrNoQuery says that a script holds nothing to look at.
var ErrNoQuery = errors.New("the script holds no query")

// look is one pass over a script that is examined and not run.
type look struct {
	session *Session
	script  string
	// readLater holds the offsets of the statements that define a view which a later query reads.
	readLater map[int]bool
	// hidden holds what each stand-in took the place of, which may be nil.
	hidden map[relationKey]*relation
	// claimed lists the temporary views that the look may define on a cluster, and then drops.
	claimed []string
}

// EachQuery is for looking at a script and not running it. It visits each statement that holds a query, except a view
// that a later one reads, as its joins are planned there. It carries out what later statements may need, such as SET
// and CREATE TABLE AS, but writes no file and changes no table on a cluster.
func (s *Session) EachQuery(ctx context.Context, script string, visit func(*Statement) error, args ...any) (err error) {
	l := &look{session: s, script: script, readLater: viewsReadLater(script), hidden: map[relationKey]*relation{}}
	defer func() { err = errors.Join(err, l.end(ctx)) }()
	visited := false
	for st := range s.Statements(script, args...) {
		if l.changesDatabase(st) {
			if err := st.Exec(ctx); err != nil {
				return err
			}
			continue
		}
		if err := st.guard(ctx, func() error { return l.claimViews(ctx, st) }); err != nil {
			return err
		}
		if l.examines(st) {
			if err := visit(st); err != nil {
				return err
			}
			visited = true
		}
		if st.Last && queryIn(st.tree()) != nil {
			break
		}
		if err := st.guard(ctx, func() error { return l.carryOut(ctx, st) }); err != nil {
			return err
		}
	}
	if !visited {
		return ErrNoQuery
	}
	return nil
}

func (l *look) examines(st *Statement) bool {
	if insert, ok := st.tree().(*syntax.Insert); ok && !st.Last && len(st.Parsed.Selects)+len(st.Parsed.Tables) == 0 {
		_, onlyValues := insert.Query.Body.(*syntax.Values)
		return !onlyValues
	}
	return st.Parsed == nil || queryIn(st.tree()) != nil && !l.readLater[st.Source.Offset]
}

// Prepares reports whether the statement makes a table or a view for those that follow it.
func (st *Statement) Prepares() bool {
	switch st.tree().(type) {
	case *syntax.CreateView, *syntax.CreateTable, *syntax.Insert:
		return !st.Last
	}
	return false
}

// viewsReadLater goes by the text as typed. A statement that it cannot read counts as reading nothing, so a view is
// at worst examined twice.
func viewsReadLater(script string) map[int]bool {
	offsets, read := map[int]bool{}, map[string]bool{}
	sources := syntax.Split(script)
	if len(sources) < 2 {
		return nil
	}
	for _, source := range slices.Backward(sources) {
		var parsed *syntax.Parsed
		if exec.Guard(func() (err error) { parsed, err = syntax.Parse(source); return err }) != nil {
			continue
		}
		if view, ok := parsed.Statement.(*syntax.CreateView); ok {
			name := strings.ToLower(view.Name.String())
			offsets[source.Offset] = read[name]
			delete(read, name)
		}
		query := queryIn(parsed.Statement)
		if query == nil {
			continue
		}
		for _, use := range parsed.Tables {
			name := strings.ToLower(use.Name.String())
			if !slices.ContainsFunc(query.With, func(cte *syntax.CTE) bool { return strings.EqualFold(cte.Name.Name, name) }) {
				read[name] = true
			}
		}
	}
	return offsets
}

// carryOut does as much of a statement as later ones need.
func (l *look) carryOut(ctx context.Context, st *Statement) error {
	switch st.tree().(type) {
	case nil, *syntax.Query, *syntax.Explain:
		return nil
	}
	if l.session.remote != nil {
		return l.carryOutRemotely(ctx, st)
	}
	return l.carryOutLocally(ctx, st)
}

// hide notes what a name stands for now, which the end of the look brings back.
func (l *look) hide(key relationKey) {
	l.session.mutex.Lock()
	defer l.session.mutex.Unlock()
	if _, noted := l.hidden[key]; !noted {
		l.hidden[key] = l.session.relations[key]
	}
	if l.hidden[key] == l.session.relations[key] {
		delete(l.session.relations, key)
	}
}

// standIn gives a name to something like what a statement would have made, until the look ends.
func (l *look) standIn(r *relation) {
	l.hide(keyOf(r.name, r.temporary))
	l.session.put(r)
}

func (l *look) end(ctx context.Context) error {
	err := l.dropClaimedViews(ctx)
	return errors.Join(err, l.session.change(func(rs relations) error {
		for key, old := range l.hidden {
			if rs.remove(rs[key]); old != nil {
				rs[key] = old
			}
		}
		return nil
	}))
}
