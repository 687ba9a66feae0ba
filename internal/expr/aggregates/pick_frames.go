package aggregates

import "github.com/tenon-sql/tenon/internal/logical"

// Pick says which row of a frame gives a window function its value.
type Pick struct {
	Value logical.Expr
	// Fallback is computed on the current row where the frame has no such row. It is nil for NULL.
	Fallback logical.Expr
	Frame    logical.Frame
	// Nth counts from 0, at the start of the frame or at its end.
	Nth                 int
	FromEnd, SkipsNulls bool
}

func pickFirst(call logical.WindowCall) Pick {
	return Pick{Value: call.Args[0], Frame: call.Frame, SkipsNulls: call.IgnoreNulls}
}

func pickLast(call logical.WindowCall) Pick {
	p := pickFirst(call)
	p.FromEnd = true
	return p
}

func pickNth(call logical.WindowCall) Pick {
	p := pickFirst(call)
	p.Nth = int(option(call.Args[1]).Int) - 1
	return p
}

func pickEarlier(call logical.WindowCall) Pick { return pickAt(call, -int(option(call.Args[1]).Int)) }

func pickLater(call logical.WindowCall) Pick { return pickAt(call, int(option(call.Args[1]).Int)) }

// pickAt takes for its frame all the rows on one side of the current one.
func pickAt(call logical.WindowCall, offset int) Pick {
	p := Pick{Value: call.Args[0], SkipsNulls: call.IgnoreNulls && offset != 0}
	if fallback, ok := call.Args[2].(*logical.Literal); !ok || !fallback.Value.Null {
		p.Fallback = call.Args[2]
	}
	if offset > 0 {
		p.Nth, p.Frame.Start.Rows, p.Frame.End.Unbounded = offset-1, 1, true
	} else if offset < 0 {
		p.Nth, p.FromEnd, p.Frame.Start.Unbounded, p.Frame.End.Rows = -offset-1, true, true, -1
	}
	return p
}
