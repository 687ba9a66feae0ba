package session

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// tidyTimeout bounds the dropping of a look's views, which happens after Ctrl-C too.
const tidyTimeout = 5 * time.Second

var useStatement = regexp.MustCompile(`(?i)^(\s|--.*\n)*USE\s`)

// changesDatabase reports whether a statement is a USE, which Tenon cannot read and which ends with a session of its own.
func (l *look) changesDatabase(st *Statement) bool {
	return l.session.remote != nil && !l.session.remote.client.Joined() && st.Parsed == nil && useStatement.MatchString(st.Source.Text)
}

// carryOutRemotely runs only what ends with the session. A temporary view stands in for a lasting table or view.
func (l *look) carryOutRemotely(ctx context.Context, st *Statement) error {
	if err := st.connect(ctx); err != nil {
		return err
	}
	client := l.session.remote.client
	switch tree := st.tree().(type) {
	case *syntax.Set:
		if !client.Joined() || !tree.HasValue || staysHere(tree.Key) {
			return st.Exec(ctx)
		}
		if err := client.Set(ctx, tree.Key, tree.Value); err != nil {
			return err
		}
		return st.command(ctx)
	case *syntax.Reset:
		if tree.Key == "" && client.Joined() {
			return diag.At(tree.Pos(), "RESET would clear the settings of the joined session, so only tenon query runs it")
		}
		if err := client.Borrow(ctx, tree.Key); err != nil {
			return err
		}
		return st.Exec(ctx)
	case *syntax.CreateFileView:
		return st.Exec(ctx)
	case *syntax.CreateView:
		if tree.Temporary {
			return st.Exec(ctx)
		}
		return l.standInRemotely(ctx, st, tree.Name, tree.IfNotExists)
	case *syntax.CreateTable:
		return l.standInRemotely(ctx, st, tree.Name, tree.IfNotExists)
	case *syntax.Insert:
		if !st.Last {
			st.noteNotCarriedOut(tree.Table.String())
		}
	case *syntax.Drop:
		if r := l.session.find(tree.Name.String()); r != nil {
			return l.session.dropView(ctx, r)
		}
	}
	return nil
}

func (l *look) standInRemotely(ctx context.Context, st *Statement, name *syntax.Name, ifNotExists bool) error {
	plain, keeps := name.Last(), len(name.Parts) > 1
	if !keeps && ifNotExists {
		_, err := l.session.remote.describe(ctx, plain)
		keeps = err == nil
	}
	if keeps {
		st.noteNotCarriedOut(name.String())
		return nil
	}
	if l.session.find(plain) != nil && (ifNotExists || !l.hasClaimed(plain)) {
		return nil // a temporary view would hide the new table too
	}
	if err := l.claim(ctx, plain); err != nil {
		return err
	}
	l.hide(keyOf(plain, true))
	head := "CREATE OR REPLACE TEMPORARY VIEW " + syntax.QuoteName(plain)
	switch tree := st.tree().(type) {
	case *syntax.CreateView:
		var columns []string
		for _, column := range tree.Columns {
			columns = append(columns, syntax.QuoteName(column.Name))
		}
		if columns != nil {
			head += " (" + strings.Join(columns, ", ") + ")"
		}
	case *syntax.CreateTable:
		if where := filesOf(tree.Storage); tree.Query == nil {
			r := &relation{name: plain, temporary: true, table: scratch.Empty(types.Plain(tree.Schema))}
			if where.Schema = tree.Schema; where.Path != "" {
				r.table, r.files = nil, l.session.newFiles(where)
			}
			l.standIn(r)
			return nil
		}
		st.noteHere("the table " + plain + " is not made, so later statements are planned with its query in its place")
	}
	view, err := st.withText(head + " AS " + st.queryText())
	if err != nil {
		return err
	}
	return view.Exec(ctx)
}

// claimViews keeps a look from replacing or leaving behind the temporary views of a joined session.
func (l *look) claimViews(ctx context.Context, st *Statement) error {
	remote := l.session.remote
	if remote == nil || !remote.client.Joined() || st.Parsed == nil {
		return nil
	}
	var names []string
	for _, r := range st.tablesUsed() {
		if !remote.has(r.name) {
			names = append(names, r.name)
		}
	}
	switch tree := st.tree().(type) {
	case *syntax.CreateView:
		if tree.Temporary && !st.Last {
			names = append(names, tree.Name.Last())
			l.hide(keyOf(tree.Name.Last(), true))
		}
	case *syntax.CreateFileView:
		names = append(names, tree.Name.Last())
		l.hide(keyOf(tree.Name.Last(), true))
	}
	for _, name := range names {
		if err := l.claim(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func (l *look) hasClaimed(name string) bool {
	return slices.ContainsFunc(l.claimed, func(claimed string) bool { return strings.EqualFold(claimed, name) })
}

// claim has the end of the look drop a temporary view that is about to be defined.
func (l *look) claim(ctx context.Context, name string) error {
	if l.hasClaimed(name) {
		return nil
	}
	if client := l.session.remote.client; client.Joined() {
		views, err := client.TemporaryViews(ctx)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(views, func(view string) bool { return strings.EqualFold(view, name) }) {
			return fmt.Errorf("the joined session has a temporary view %s, which only tenon query replaces", name)
		}
	}
	l.claimed = append(l.claimed, name)
	return nil
}

func (l *look) dropClaimedViews(ctx context.Context) (err error) {
	for _, name := range l.claimed {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
		err = l.session.remote.undefine(ctx, name)
		if cancel(); err != nil {
			return errors.Join(fmt.Errorf("cannot drop the temporary view %s", name), err)
		}
	}
	return nil
}
