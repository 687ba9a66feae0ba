package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/sink"
)

// savedOutput gives -o the rows of the last statement, or if that has none, of the last query. It prints all others.
//
// Rows are written at their statement, as clean-up may follow. Where only running a later statement will show
// whether it is a query, they are held until then.
type savedOutput struct {
	app   *app
	flags *outputFlags
	// done counts the statements that have started, of total. The last that is sure to give rows for -o,
	// and the last that might, are counted alike.
	done, total, lastSure, lastUnsure int

	saved   bool
	held    *session.Result
	release func() error
}

func (a *app) newSavedOutput(flags *outputFlags, scripts []script) *savedOutput {
	o, outlook := &savedOutput{app: a, flags: flags}, syntax.NoRows
	for _, one := range scripts {
		for _, source := range syntax.Split(one.text) {
			o.total++
			switch outlook = syntax.OutlookOf(source); outlook {
			case syntax.QueryRows:
				o.lastSure = o.total
			case syntax.AnyResult:
				o.lastUnsure = o.total
			}
		}
	}
	if outlook == syntax.Listing {
		o.lastSure = o.total
	}
	return o
}

// take is called for each statement, with nil for one that has no rows.
func (o *savedOutput) take(ctx context.Context, st *session.Statement, result *session.Result) (err error) {
	if o.done++; result == nil {
		return nil
	}
	isQuery := syntax.OutlookOf(st.Source) >= syntax.QueryRows
	if o.saved || o.done < o.lastSure || !isQuery && o.done < o.total {
		return o.app.print(ctx, result, sink.Options{})
	}
	if o.held != nil {
		if err := errors.Join(o.app.print(ctx, o.held, sink.Options{}), o.letGo()); err != nil {
			return err
		}
	}
	if o.done < o.lastUnsure {
		o.held, o.release, err = result.Hold(ctx)
		return err
	}
	return o.save(ctx, result)
}

func (o *savedOutput) save(ctx context.Context, result *session.Result) error {
	err := result.Save(ctx, o.flags.path, o.flags.sinkOptions())
	o.saved = err == nil
	return err
}

func (o *savedOutput) letGo() error {
	if o.held == nil {
		return nil
	}
	o.held = nil
	return o.release()
}

// finish is given the error that stopped the scripts, if one did.
func (o *savedOutput) finish(ctx context.Context, failure error) error {
	switch {
	case failure != nil && o.saved:
		return fmt.Errorf("%w\n%s was written before this failed", failure, o.flags.path)
	case failure != nil || o.saved:
	case o.held != nil:
		failure = o.save(ctx, o.held)
	default:
		failure = fmt.Errorf("%s was not written: -o takes the rows of the script's last query, and it has none", o.flags.path)
	}
	return errors.Join(failure, o.letGo())
}
