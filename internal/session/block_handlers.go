package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// handlers is those of one block.
type handlers struct {
	list []*syntax.Handler
	// bodiesIn has the block's variables, and the handlers of the blocks around it.
	bodiesIn frame
}

// blockExit is the error by which an EXIT handler ends the block that declares it.
type blockExit struct{ of *handlers }

func (blockExit) Error() string { return "a handler has ended its block" }

// handle takes the outcome of one statement or test, and returns nil if the block goes on after it.
// Only an error of one of Spark's classes is handled: any other may be Tenon's own, which Spark would not have met.
func (r *blockRun) handle(ctx context.Context, failure error, in frame) error {
	classified, ok := errors.AsType[*diag.Classified](failure)
	if !ok || ctx.Err() != nil || errors.Is(failure, exec.ErrInternal) || strings.HasPrefix(classified.SQLState, "XX") {
		return failure
	}
	for block := in.handlers; block != nil; block = block.bodiesIn.handlers {
		handler := block.find(classified)
		if handler == nil {
			continue
		}
		// As in Spark, a jump or an exit out of a handler only ends the handler.
		if err := r.step(ctx, handler.Body, block.bodiesIn); err != nil && !errors.As(err, new(jump)) && !errors.As(err, new(blockExit)) {
			return err
		} else if handler.Continues {
			return nil
		}
		return blockExit{block}
	}
	return failure
}

// find returns the handler that names an error most closely, or nil.
func (h *handlers) find(failure *diag.Classified) *syntax.Handler {
	main, _, _ := strings.Cut(failure.Class, ".")
	general := syntax.AnyException
	if strings.HasPrefix(failure.SQLState, "02") {
		general = syntax.NotFound
	}
	naming := func(condition string) func(*syntax.Handler) bool {
		return func(handler *syntax.Handler) bool { return slices.Contains(handler.Conditions, condition) }
	}
	hasState := func(handler *syntax.Handler) bool { return slices.Contains(handler.SQLStates, failure.SQLState) }
	for _, takes := range []func(*syntax.Handler) bool{naming(failure.Class), naming(main), hasState, naming(general)} {
		if i := slices.IndexFunc(h.list, takes); i >= 0 {
			return h.list[i]
		}
	}
	return nil
}
