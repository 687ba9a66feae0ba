package session

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// localRehearsal runs every statement, in a fork.
type localRehearsal struct{ fork *fork }

func (r localRehearsal) Session() *Session { return r.fork.Session }

func (localRehearsal) Before(context.Context, *Statement) error { return nil }

func (r localRehearsal) End(context.Context) error { return r.fork.end() }

func (localRehearsal) CarryOut(ctx context.Context, st *Statement) error {
	st.rehearsed = true
	if err := st.adoptTargets(ctx); err != nil {
		return err
	}
	switch err := st.rehearse(ctx); {
	case errors.Is(err, errTooManyRows):
		st.NoteNotCarriedOut(errTooManyRows.Error())
	case errors.Is(err, errOnlySample):
		st.NoteNotCarriedOut(errOnlySample.Error())
	case errors.Is(err, catalog.ErrNoRows):
		missing, _ := errors.AsType[catalog.NoRowsError](err)
		st.NoteNotCarriedOut("the rows of " + missing.Table + " are out of reach")
	case errors.Is(err, catalog.ErrGiven):
		st.NoteNotCarriedOut("its table was given from outside SQL")
	default:
		return err
	}
	return nil
}

// rehearse runs a statement, or its counterpart for rows that were only guessed at.
func (st *Statement) rehearse(ctx context.Context) error {
	switch tree := st.Tree().(type) {
	case *syntax.AlterTable:
		if t, _ := st.findTable(ctx, tree.Name); st.session.isGuessed(t) && t.PartitionColumns > 0 {
			return alteration{st, tree, t}.rehearse(ctx)
		}
	case *syntax.Analyze:
		return st.rehearseAnalyze(ctx, tree)
	}
	return st.Exec(ctx)
}
