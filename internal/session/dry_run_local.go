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
	switch err := st.Exec(ctx); {
	case errors.Is(err, catalog.ErrNoRows):
		st.NoteNotCarriedOut("its rows are out of reach or too many to make")
	case errors.Is(err, catalog.ErrGiven):
		if guessed, err := st.guessInsertIntoGiven(ctx); guessed || err != nil {
			return err
		}
		st.NoteNotCarriedOut("its table was given from outside SQL")
	case err != nil:
		return err
	default:
		st.forgetTruncatedGuess(ctx)
	}
	return nil
}

// forgetTruncatedGuess is for a TRUNCATE that empties each partition's folder, and keeps the table's, where a guess is.
func (st *Statement) forgetTruncatedGuess(ctx context.Context) {
	if alter, ok := st.Tree().(*syntax.AlterTable); ok {
		if truncate, ok := alter.Action.(*syntax.Truncate); ok && truncate.Partition == nil {
			if t, _ := st.findTable(ctx, alter.Name); t != nil {
				st.session.store.Imagine(t.Location, nil)
			}
		}
	}
}

// guessInsertIntoGiven changes the size of a catalog file's table, if the statement is an INSERT into one.
func (st *Statement) guessInsertIntoGiven(ctx context.Context) (guessed bool, err error) {
	insert, ok := st.Tree().(*syntax.Insert)
	if !ok || st.stagesValues() {
		return false, nil
	}
	t, err := st.table(ctx, insert.Table)
	if err != nil || t.Kind != catalog.KindUnreachable {
		return false, err
	}
	old, err := t.Source.Open(ctx, st.Settings())
	if err != nil {
		return false, err
	}
	plan, err := st.Plan(ctx)
	if err != nil {
		return false, err
	}
	rows := &catalog.Unreachable{Fields: old.Schema(), Size: guessedBytes(ctx, plan.Optimized.Root)}
	st.noteGuess(t.Name.String(), rows.Size)
	// The file does not say which partitions there are, so an overwrite of some keeps the old size too.
	if !insert.Overwrite || insert.Partition != nil {
		rows.Size = addSizes(rows.Size, old.Bytes())
	}
	grown := *t
	grown.Source = catalog.Fixed{Snapshot: rows}
	st.session.tables.Put(&grown)
	return true, nil
}
