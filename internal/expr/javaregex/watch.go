package javaregex

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// glance is how long a search may go on unwatched.
const glance = 200 * time.Millisecond

// watched is Each for a search that may take long. The engine can be given a time limit but cannot be interrupted,
// so a search that outlasts a glance starts again on a goroutine, which a cancellation leaves to run out its time.
func (r *Regex) watched(ctx context.Context, visit func(*Match) bool) error {
	m, visited := &r.match, 0
	r.engine.MatchTimeout = glance
	err := r.engine.FindRunesMatches(m.runes, 0, func(view regexp2.MatchView) bool {
		visited++
		return ctx.Err() == nil && visit(m.moveTo(view))
	})
	for allowed := glance; errors.Is(err, regexp2.ErrMatchTimeout) && allowed != r.patience && ctx.Err() == nil; {
		if allowed *= 8; r.patience > 0 {
			allowed = r.patience
		}
		r.engine.MatchTimeout = allowed
		err = r.inBackground(ctx, &visited, visit)
	}
	if err != nil && ctx.Err() == nil {
		return errBacktracks
	}
	return ctx.Err()
}

// inBackground visits, on the caller's goroutine, the matches after those that have been visited.
func (r *Regex) inBackground(ctx context.Context, visited *int, visit func(*Match) bool) error {
	engine, runes, skip := r.engine, r.match.runes, *visited
	views, goOn, ended := make(chan regexp2.MatchView), make(chan bool, 1), make(chan error, 1)
	defer close(goOn)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				ended <- fmt.Errorf("%v", cause)
			}
		}()
		ended <- engine.FindRunesMatches(runes, 0, func(view regexp2.MatchView) bool {
			if skip--; skip >= 0 {
				return true
			}
			select {
			case views <- view:
				return <-goOn
			case <-ctx.Done():
				return false
			}
		})
	}()
	for {
		select {
		case view := <-views:
			*visited++
			goOn <- visit(r.match.moveTo(view))
		case err := <-ended:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
