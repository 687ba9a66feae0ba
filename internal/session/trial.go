package session

import (
	"context"
	"errors"
)

var errChangesSession = errors.New("it would change the session on the cluster; tenon advise runs a script in a session of its own")

// Trial is a dry run after which the session is as it was, in its settings and temporary views too.
func (s *Session) Trial(ctx context.Context, use func(*DryRun) error) (err error) {
	rehearsal := s.backend.Rehearse(s)
	if here, ok := rehearsal.(localRehearsal); ok {
		defer func() { err = errors.Join(err, here.fork.discard()) }()
		return use(&DryRun{rehearsal})
	}
	defer func() { err = errors.Join(err, rehearsal.End(ctx)) }()
	return use(&DryRun{onlyLooking{rehearsal}})
}

// onlyLooking carries nothing out, as a cluster's session cannot be forked.
type onlyLooking struct{ Rehearsal }

func (onlyLooking) CarryOut(context.Context, *Statement) error { return errChangesSession }
