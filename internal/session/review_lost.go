package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// lostName is the error for a table or a view that an earlier statement failed to make.
type lostName struct {
	name catalog.Identifier
	at   finding.Place
	// cause is empty if that statement has a finding of its own.
	cause string
	// hadRows says that the statement was to fill it too.
	hadRows bool
}

func (l *lostName) Error() string {
	if l.cause != "" {
		return fmt.Sprintf("it needs %s, which the earlier statement at %s could not make here: %s", l.name, l.at, l.cause)
	}
	return fmt.Sprintf("it needs %s, which the earlier statement at %s failed to make", l.name, l.at)
}

// lostNames is a Catalog that comes before all others, and has only errors.
type lostNames map[catalog.Key]*lostName

func keyOf(name catalog.Identifier, from catalog.Viewpoint) catalog.Key {
	if qualified := from.Qualify(name); qualified != nil {
		return qualified.Key()
	}
	return name.Key()
}

func variableKey(name string) catalog.Key { return catalog.Key("${" + withoutNamespace(name)) }

func (l lostNames) Lookup(_ context.Context, name catalog.Identifier, from catalog.Viewpoint) (*catalog.Table, error) {
	if lost := l[keyOf(name, from)]; lost != nil {
		return nil, lost
	}
	return nil, nil
}

func (lostNames) Names(context.Context, catalog.Viewpoint) []catalog.Identifier { return nil }

// forget notes what a statement that failed was to make or to fill.
func (r *Review) forget(ctx context.Context, st *Statement, cause string) {
	s, at := syntax.SketchOf(st.Source), st.spotOf(0).Place
	if key, _, sets := strings.Cut(st.Source.Text, "="); s.Verb == "SET" && sets {
		r.lost[variableKey(strings.TrimSpace(key[len("SET"):]))] = &lostName{at: at}
	}
	if rename, ok := st.Tree().(*syntax.RenameTable); ok && r.lost[keyOf(rename.Name.Parts, st.Viewpoint())] != nil {
		r.lost[keyOf(rename.To.Parts, st.Viewpoint())] = r.lost[keyOf(rename.Name.Parts, st.Viewpoint())]
	}
	lost := lostName{at: at, cause: cause, hadRows: s.Selects}
	makes := s.Verb == "CREATE" || s.Verb == "REPLACE" || s.Verb == "CACHE" && s.Selects
	for _, name := range st.targetNames(s) {
		switch t, err := st.catalogs().Lookup(ctx, name, st.Viewpoint()); {
		case err != nil || t != nil && t.Given:
		case t == nil && (makes || st.writesRows(s)), t != nil && (makes && s.Replaces || s.Verb == "ALTER" && s.Selects):
			lost.name = name
			r.lost[keyOf(name, st.Viewpoint())] = new(lost)
		case t != nil && st.writesRows(s):
			r.staging.of(t).missing = fmt.Sprintf("%s lacks what the statement at %s was to write", name, at)
		}
	}
}

func (st *Statement) writesRows(s syntax.Sketch) bool {
	switch s.Verb {
	case "INSERT", "MERGE", "UPDATE", "DELETE", "LOAD", "COPY", "IMPORT", "RESTORE":
		return true
	case "WITH", "FROM":
		_, edits := st.Tree().(syntax.Edit)
		return edits || st.Parsed == nil || len(syntax.InsertsIn(st.Tree())) > 0
	}
	return false
}

// targetNames lists the tables and views that a statement makes or writes to.
func (st *Statement) targetNames(s syntax.Sketch) (names []catalog.Identifier) {
	for _, branch := range syntax.InsertsIn(st.Tree()) {
		if insert, ok := branch.(*syntax.Insert); ok {
			names = append(names, insert.Table.Parts)
		}
	}
	if view := viewIn(st.Tree()); view != nil && view.Global {
		return []catalog.Identifier{{catalog.GlobalDatabase, view.Name.Last()}}
	} else if names == nil && s.Target != nil {
		return []catalog.Identifier{s.Target}
	}
	return names
}

// recall lets a statement make anew what was lost. Rows that it only adds do not make up for those that were.
func (l lostNames) recall(st *Statement) {
	if len(l) == 0 {
		return
	}
	s := syntax.SketchOf(st.Source)
	insert, _ := st.Tree().(*syntax.Insert)
	anew := s.Verb == "CREATE" || s.Verb == "REPLACE" || s.Verb == "DROP" || viewIn(st.Tree()) != nil || insert != nil && insert.Overwrite
	for _, name := range st.targetNames(s) {
		if key := keyOf(name, st.Viewpoint()); l[key] != nil && (anew || !l[key].hadRows && len(syntax.InsertsIn(st.Tree())) > 0) {
			delete(l, key)
		}
	}
}
