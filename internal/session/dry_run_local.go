package session

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// localRehearsal runs every statement, in a fork.
type localRehearsal struct{ fork *fork }

func (r localRehearsal) Session() *Session { return r.fork.Session }

func (localRehearsal) Before(context.Context, *Statement) (bool, error) { return false, nil }

func (r localRehearsal) End(context.Context) error { return r.fork.end() }

func (localRehearsal) CarryOut(ctx context.Context, st *Statement) error {
	st.rehearsed = true
	err := st.Exec(ctx)
	if errors.Is(err, catalog.ErrNoRows) {
		st.NoteNotCarriedOut("its rows are out of reach or too many to make")
		return nil
	}
	return err
}
