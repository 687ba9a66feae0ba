package session

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/lake"
)

// edit carries out a DELETE, an UPDATE or a MERGE.
func (st *Statement) edit(ctx context.Context, tree syntax.Edit) error {
	change, err := bind.Edit(st.Env(ctx), tree)
	if err != nil {
		return err
	}
	return st.commitChange(ctx, change)
}

// commitChange makes the next version of a Delta table, from the one that the statement has read.
func (st *Statement) commitChange(ctx context.Context, change *bind.Change) error {
	pos := st.Tree().Pos()
	target, err := change.Version.Target(change.Operation)
	if err != nil {
		return diag.Place(pos, err)
	}
	defer st.refreshPath(change.Table.Location) // an error may leave it open whether the commit was made
	logged := &loggedTarget{Target: target, table: change.Table, before: change.Version, edits: change.Operation.Edits}
	if err = st.write(ctx, bind.Write(change.Rows, logged, change.Mode, pos, st.Settings())); err == nil {
		st.reviseGuess(ctx, logged, change.Mode)
	}
	return err
}

// loggedTable returns the Delta or Iceberg table of a name, without opening it. For any other it returns nil.
func (st *Statement) loggedTable(ctx context.Context, env bind.Env, name *syntax.Name) (*catalog.Table, error) {
	t, err := bind.Table(env, name)
	if err != nil {
		return nil, err
	}
	named := t.Format
	if named == "" && t.Location != "" {
		named, err = lake.FormatAt(ctx, st.session.store, t.Location)
	}
	if err != nil || !lake.IsFormat(named) {
		return nil, diag.Place(name.Pos(), err)
	}
	return t, nil
}

// insertIfLogged carries out an INSERT into a table that keeps a log, and reports whether the statement was that.
func (st *Statement) insertIfLogged(ctx context.Context, env bind.Env, tree syntax.Statement) (logged bool, err error) {
	for _, branch := range syntax.InsertsIn(tree) {
		insert, ok := branch.(*syntax.Insert)
		if !ok {
			continue
		}
		switch t, err := st.loggedTable(ctx, env, insert.Table); {
		case err != nil:
			return false, err
		case t != nil && branch != tree:
			return true, diag.At(insert.Table.Pos(), "a multi-insert into %s is not supported, as a table with a log cannot share a commit: make a statement of each INSERT", insert.Table)
		case t != nil:
			return true, st.insertLogged(ctx, env, insert, writeOptions(t, insert.Options))
		}
	}
	return false, nil
}

func (st *Statement) insertLogged(ctx context.Context, env bind.Env, tree *syntax.Insert, options format.Options) error {
	how, err := st.insertOptions(options)
	if err != nil {
		return diag.Place(tree.Pos(), err)
	}
	change, err := bind.InsertLogged(env, tree, how)
	if err != nil {
		return err
	}
	change.Operation.Options = options.Without("path", "replaceWhere", "partitionOverwriteMode", "mergeSchema")
	return st.commitChange(ctx, change)
}

func (st *Statement) insertOptions(options format.Options) (how bind.InsertOptions, err error) {
	if how.ReplaceWhere, err = replaceWhereOption(options); err != nil {
		return how, err
	}
	if how.Dynamic, err = dynamicOption(options); err == nil {
		how.MergeSchema, err = options.Bool("mergeSchema", st.settings.EvolveSchemas)
	}
	return how, err
}

// replaceWhereOption returns a condition, or "" if none is given.
func replaceWhereOption(options format.Options) (string, error) {
	condition, ok := options.Get("replaceWhere")
	if condition = strings.TrimSpace(condition); ok && condition == "" {
		return "", errors.New("option replaceWhere is empty")
	}
	return condition, nil
}

// dynamicOption reads partitionOverwriteMode, and returns nil if it is not given.
func dynamicOption(options format.Options) (*bool, error) {
	value, ok := options.Get("partitionOverwriteMode")
	if value = strings.TrimSpace(value); !ok {
		return nil, nil
	} else if dynamic := strings.EqualFold(value, "dynamic"); dynamic || strings.EqualFold(value, "static") {
		return &dynamic, nil
	}
	return nil, fmt.Errorf("option partitionOverwriteMode is %q, which is neither static nor dynamic", value)
}

// truncateIfLogged is insertIfLogged for TRUNCATE TABLE.
func (st *Statement) truncateIfLogged(ctx context.Context, tree *syntax.AlterTable) (logged bool, err error) {
	truncate, ok := tree.Action.(*syntax.Truncate)
	if !ok {
		return false, nil
	}
	env := st.Env(ctx)
	if t, err := st.loggedTable(ctx, env, tree.Name); t == nil {
		return false, err
	}
	change, err := bind.Truncate(env, tree.Name, truncate)
	if err != nil {
		return true, err
	}
	return true, st.commitChange(ctx, change)
}
