package tables

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/json"
	"github.com/tenon-sql/tenon/internal/logical"
)

// ofArgument completes g with a call's only argument.
func (g Generator) ofArgument(call Call) (Generator, error) {
	if call.Len() != 1 {
		return g, diag.WrongNumArgs.With(call.Name(), 1, call.Len()).Errorf("%s takes 1 argument, not %d", call.Name(), call.Len())
	}
	args, err := call.Values(0)
	if err == nil {
		g.Collection = args[0]
	}
	return g, err
}

// mostStackedRows bounds the expression that a short call of stack can make.
const mostStackedRows = 20_000

// stack deals the values of stack(n, ...) out into n rows.
func stack(call Call) (g Generator, err error) {
	if call.Len() < 2 {
		return g, diag.WrongNumArgs.With(call.Name(), "> 1", call.Len()).Errorf("stack takes a number of rows and at least one value")
	}
	count, err := call.Constant(0, "stack's number of rows")
	if err != nil {
		return g, err
	}
	if count.Type.Kind != types.KindInt32 || count.Value.Null || count.Value.Int < 1 || count.Value.Int > mostStackedRows {
		c := diag.ValueOutOfRange.With(call.Name()+"(...)", "`n`", fmt.Sprintf("(0, %d]", mostStackedRows), expr.Excerpt(count))
		return g, c.At(call.Pos(0), "stack's number of rows must be an int from 1 to %d", mostStackedRows)
	}
	values, err := call.Values(1)
	if err != nil {
		return g, err
	}
	rows := int(count.Value.Int)
	width := (len(values) + rows - 1) / rows
	for i, value := range values {
		if t, first := value.DataType(), values[i%width].DataType(); !t.SameShape(first) && t.Kind != types.KindNull && first.Kind != types.KindNull {
			c := diag.StackColumnDiffTypes.With(expr.ExcerptCall(call.Name(), append([]logical.Expr{count}, values...)), i%width, first, i%width+1, t, i+1)
			return g, c.Errorf("column %d of stack has both %s and %s", i%width+1, first, t)
		}
	}
	for len(values) < width*rows {
		values = append(values, logical.Null(types.Null))
	}
	for i := range width { // Spark takes every column to be nullable
		values[i] = logical.MaybeNull(values[i])
	}
	return inlined(call, "col", values, width)
}

// jsonTuple makes one row, with a column for each name in json_tuple(json, name, ...).
func jsonTuple(call Call) (g Generator, err error) {
	if call.Len() < 2 {
		return g, diag.WrongNumArgs.With(call.Name(), "> 1", call.Len()).Errorf("json_tuple takes a JSON text and at least one name")
	}
	args, err := call.Values(0)
	if err != nil {
		return g, err
	}
	if slices.ContainsFunc(args, func(arg logical.Expr) bool { return arg.DataType().Kind != types.KindString }) {
		return g, diag.NonStringType.With(expr.ExcerptCall(call.Name(), args), call.Name()).Errorf("json_tuple takes only strings")
	}
	var members []logical.Expr
	for _, name := range args[1:] {
		members = append(members, json.Member(args[0], name))
	}
	return inlined(call, "c", members, len(members))
}

// inlined yields values in rows of the given width. The columns are numbered after a prefix.
func inlined(call Call, prefix string, values []logical.Expr, width int) (g Generator, err error) {
	var rows []logical.Expr
	for row := range slices.Chunk(values, width) {
		var fields []logical.Expr
		for i, value := range row {
			fields = append(fields, expr.StringLiteral(prefix+strconv.Itoa(i)), value)
		}
		element, err := call.Apply("named_struct", fields...)
		if err != nil {
			return g, err
		}
		rows = append(rows, element)
	}
	array, err := call.Apply("array", rows...)
	return Generator{Collection: array, Inline: true}, err
}
