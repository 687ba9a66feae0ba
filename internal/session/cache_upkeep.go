package session

import (
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// recacheAs follows the rename of a table or a view, which stays cached, to be filled at its next use.
func (st *Statement) recacheAs(ctx context.Context, old *catalog.Table, name catalog.Identifier) {
	if entry := st.session.cache.find(old); entry != nil {
		if t, _ := st.catalogs().Lookup(ctx, name, st.Viewpoint()); t != nil {
			st.session.cache.put(&cached{table: t, uses: entry.uses, written: entry.written})
		}
	}
}

func (st *Statement) uncache(ctx context.Context, tree *syntax.Uncache) error {
	cache := &st.session.cache
	if tree.Name == nil {
		cache.remove(func(*cached) bool { return true })
		return nil
	}
	t, err := bind.Table(st.Env(ctx), tree.Name)
	if tree.IfExists && diag.Is(err, diag.TableOrViewNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	query := st.queryToMatch(ctx, t, tree.Name)
	cache.forget(t)
	cache.remove(func(e *cached) bool { return e.repeats(query) || !t.Temporary && e.contains(query) })
	return nil
}

func (st *Statement) refresh(ctx context.Context, tree *syntax.Refresh) error {
	if tree.Name == nil {
		st.refreshPath(tree.Path)
		return nil
	}
	t, err := bind.Table(st.Env(ctx), tree.Name)
	if err != nil {
		return err
	}
	query := st.queryToMatch(ctx, t, tree.Name)
	isIt := func(other *catalog.Table) bool { return sameTable(t, other) }
	st.session.cache.refresh(func(e *cached) bool { return e.reads(isIt) || e.contains(query) })
	return nil
}

// queryToMatch returns a view's query, since another name may hold its rows. It is nil for a table, and for a view that is broken.
func (st *Statement) queryToMatch(ctx context.Context, t *catalog.Table, name *syntax.Name) logical.Node {
	if t.Kind != catalog.KindView || len(st.session.cache.all()) == 0 {
		return nil
	}
	_, query, _, err := bind.TableToCache(st.Env(ctx), name)
	if err != nil {
		return nil
	}
	return query.Root
}

// refreshPath refreshes what was made from files in a folder, or above it.
func (st *Statement) refreshPath(path string) {
	folder := strings.TrimSuffix(storage.Absolute(path), "/") + "/"
	overlaps := func(t *catalog.Table) bool {
		at := storage.Absolute(t.Location)
		if pattern := strings.IndexAny(at, "*?[{"); pattern >= 0 {
			at = at[:max(0, strings.LastIndexByte(at[:pattern], '/'))]
		}
		return t.Location != "" && (strings.HasPrefix(at+"/", folder) || strings.HasPrefix(folder, at+"/"))
	}
	st.session.cache.refresh(func(e *cached) bool { return e.reads(overlaps) })
}

// tendingCache runs a command. It then frees the rows of views that are gone, and refreshes those whose files the command changed.
func (st *Statement) tendingCache(ctx context.Context, command func(context.Context) error) error {
	if len(st.session.cache.all()) == 0 {
		return command(ctx)
	}
	folders := st.foldersToChange(ctx)
	err := command(ctx)
	gone := slices.DeleteFunc(st.session.cache.all(), func(e *cached) bool {
		if e.table.Name == nil {
			return true
		}
		now, err := st.catalogs().Lookup(ctx, e.table.Name, st.Viewpoint())
		return err != nil || now != nil && sameTable(e.table, now)
	})
	st.session.cache.remove(func(e *cached) bool { return slices.Contains(gone, e) })
	for _, folder := range folders {
		st.refreshPath(folder)
	}
	return err
}

// foldersToChange returns where the statement is about to write or delete files, except for a table that it makes.
func (st *Statement) foldersToChange(ctx context.Context) (folders []string) {
	var names []*syntax.Name
	var tables []*catalog.Table
	switch tree := st.Tree().(type) {
	case *syntax.CreateTable:
		if tree.Replace {
			names = append(names, tree.Name)
		}
	case *syntax.Drop:
		names = append(names, tree.Name)
	case *syntax.DropDatabase:
		tables, _ = st.tablesIn(ctx, tree.Name, tree, "*")
	case *syntax.AlterTable:
		switch tree.Action.(type) {
		case *syntax.Truncate, *syntax.DropPartitions, *syntax.RenamePartition:
			names = append(names, tree.Name)
		}
	}
	inserts := syntax.InsertsIn(st.Tree())
	for _, branch := range inserts {
		switch branch := branch.(type) {
		case *syntax.InsertDirectory:
			folders = append(folders, bind.Storage(branch.Storage).Location)
		case *syntax.Insert:
			names = append(names, branch.Table)
		}
	}
	for _, name := range names {
		t, _ := st.findTable(ctx, name) // the command reports a name that is wrong
		tables = append(tables, t)
	}
	for _, t := range tables {
		if t != nil && t.Location != "" && (t.IsLastingTable() || inserts != nil) { // to drop a view of files leaves them alone
			folders = append(folders, t.Location)
		}
	}
	return folders
}
