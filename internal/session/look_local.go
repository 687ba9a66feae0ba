package session

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/exec/recursion"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (l *look) carryOutLocally(ctx context.Context, st *Statement) error {
	switch tree := st.tree().(type) {
	case *syntax.CreateTable:
		if tree.Query != nil {
			return l.createTable(ctx, st, tree)
		}
	case *syntax.Insert:
		return l.insert(ctx, st, tree)
	case *syntax.InsertDirectory:
		return l.insertDirectory(ctx, st, tree)
	}
	return st.Exec(ctx)
}

func (l *look) createTable(ctx context.Context, st *Statement, tree *syntax.CreateTable) error {
	name, err := bind.TableName(tree.Name)
	if err != nil {
		return err
	}
	if r := l.session.find(name); r != nil && !r.temporary && tree.IfNotExists {
		return nil
	}
	written, plan, err := st.plans(ctx)
	if err != nil {
		return err
	}
	if canRun(ctx, plan.Root) && filesOf(tree.Storage).Path == "" {
		return st.Exec(ctx)
	}
	table, err := st.rowsOrOutline(ctx, name, written, plan)
	if err == nil {
		l.standIn(&relation{name: name, created: true, table: table})
	}
	return err
}

func (l *look) insert(ctx context.Context, st *Statement, tree *syntax.Insert) error {
	name, err := bind.TableName(tree.Table)
	if err != nil {
		return err
	}
	target := l.session.find(name)
	if target == nil || target.view != nil || target.fault != nil {
		return st.Exec(ctx) // for its error
	}
	if target.files != nil {
		st.noteNotCarriedOut(name)
		return nil
	}
	size := target.table.Bytes()
	if tree.Overwrite {
		size = 0
	}
	_, isOutline := target.table.(*catalog.Unreachable)
	if l.examines(st) {
		plan, err := st.Plan(ctx)
		if err != nil {
			return err
		}
		isOutline = isOutline || !canRun(ctx, plan.Root)
		size += min(guessedBytes(ctx, plan.Root), math.MaxInt64-size)
	}
	if !isOutline {
		return st.Exec(ctx)
	}
	st.noteGuess(name, size)
	l.standIn(&relation{name: name, temporary: target.temporary, created: target.created, table: &catalog.Unreachable{Fields: target.table.Schema(), Size: size}})
	return nil
}

// insertDirectory lets later statements read as format.`path` the rows that would have been written there.
func (l *look) insertDirectory(ctx context.Context, st *Statement, tree *syntax.InsertDirectory) error {
	where := filesOf(tree.Storage)
	folder := strings.TrimSuffix(where.Path, "/")
	var table catalog.Snapshot
	for _, path := range []string{folder, folder + "/"} {
		if !strings.Contains(l.script[st.Source.Offset:], syntax.QuoteName(path)) {
			continue
		}
		if table == nil {
			written, plan, err := st.plans(ctx)
			if err != nil {
				return err
			}
			if table, err = st.rowsOrOutline(ctx, path, written, plan); err != nil {
				return err
			}
		}
		l.standIn(&relation{name: where.Format + "." + path, temporary: true, table: table})
	}
	return nil
}

// rowsOrOutline returns a query's rows, or if it cannot be run, its columns and a guess at its size.
func (st *Statement) rowsOrOutline(ctx context.Context, name string, written, plan *logical.Query) (catalog.Snapshot, error) {
	if canRun(ctx, plan.Root) {
		return st.fill(ctx, written)
	}
	size := guessedBytes(ctx, plan.Root)
	st.noteGuess(name, size)
	return &catalog.Unreachable{Fields: fieldsOf(written), Size: size}, nil
}

func (st *Statement) noteGuess(name string, size int64) {
	st.noteHere(fmt.Sprintf("the rows for %s are out of reach or too many to make, so later statements take it for %s", name, bytesize.Format(size)))
}

func (st *Statement) noteNotCarriedOut(name string) {
	st.noteHere("this statement is not carried out, so later ones see " + name + " as it is now")
}

func (st *Statement) noteHere(message string) {
	line, _ := st.tree().Pos().LineColumn(st.Script)
	st.session.options.Note(fmt.Sprintf("line %d: %s", line, message))
}

func guessedBytes(ctx context.Context, root logical.Node) int64 {
	return int64(min(auto.NewEstimator(ctx).Bytes(root), 1<<62))
}

// canRun reports whether a plan's tables have rows here, and its joins seem small enough to run only for a look.
func canRun(ctx context.Context, root logical.Node) bool {
	sizes, can := auto.NewEstimator(ctx), true
	recursion.Visit(root, func(n logical.Node) {
		switch n := n.(type) {
		case *logical.Scan:
			_, isOutline := n.Table.(*catalog.Unreachable)
			can = can && !isOutline
		case *logical.Join:
			pairs := sizes.Rows(n)
			if len(n.Choice.Keys) == 0 {
				pairs = sizes.Rows(n.Left) * sizes.Rows(n.Right)
			}
			can = can && pairs <= advise.MostProducedPairs
		}
	})
	return can
}
