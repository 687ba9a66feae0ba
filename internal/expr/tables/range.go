package tables

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

func planRange(call Call) (_ logical.Node, err error) {
	if call.Len() < 1 || call.Len() > 4 {
		return nil, diag.WrongNumArgs.With(call.Name(), expr.ExpectedCounts(1, 4), call.Len()).Errorf("range takes 1 to 4 arguments, not %d", call.Len())
	}
	args := make([]int64, call.Len())
	for i := range args {
		if args[i], err = rangeArgument(call, i); err != nil {
			return nil, err
		}
	}
	node := &logical.Range{Column: logical.NewColumn("id", types.Int64), End: args[0], Step: 1}
	if len(args) > 1 {
		node.Start, node.End = args[0], args[1]
	}
	if len(args) > 2 {
		if node.Step = args[2]; node.Step == 0 {
			return nil, diag.FailedFunctionCall.With(call.Name()).At(call.Pos(2), "the step of range cannot be 0")
		}
	}
	return node, nil
}

func rangeArgument(call Call, i int) (int64, error) {
	value, err := call.Constant(i, "an argument of range")
	if err != nil {
		return 0, err
	}
	if value.Value.Null || !value.Type.IsNumeric() && value.Type.Kind != types.KindString {
		c := diag.UnexpectedTableFunctionInput.With(i+1, call.Name(), types.Int64, expr.Excerpt(value), value.Type)
		return 0, c.At(call.Pos(i), "range takes whole numbers, not %s", spell.Literal(value.Type, value.Value))
	}
	whole, err := expr.Fold(expr.CoerceIn(logical.ModeOf(call.Settings()), value, types.Int64, call.Pos(i)), call.Settings())
	if err == nil && whole.Null {
		err = diag.At(call.Pos(i), "range takes whole numbers, not %s", spell.Literal(value.Type, value.Value))
	}
	return whole.Int, err
}
