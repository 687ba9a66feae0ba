package bind

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) literal(literal *syntax.Literal) (*logical.Literal, error) {
	text := literal.Text
	switch literal.Kind {
	case syntax.NullLiteral:
		return logical.Null(types.Null), nil
	case syntax.BoolLiteral:
		return logical.Bool(text == "true"), nil
	case syntax.StringLiteral:
		return expr.StringLiteral(text), nil
	case syntax.BinaryLiteral:
		return &logical.Literal{Type: types.Binary, Value: types.Value{Str: text}}, nil
	case syntax.NumberLiteral:
		if number, ok := numberLiteral(text); ok {
			return number, nil
		}
		return nil, b.raise(literal, numberFault(text), "%.60s is too large for its type", text)
	case syntax.TimeLiteral:
		if nanos, ok := spell.ParseTime(text); ok {
			return logical.Int(types.Time(types.MaxTimePrecision), nanos), nil
		}
		return nil, b.raise(literal, diag.InvalidTypedLiteral.With(`"TIME"`, text), "%.60q is not a valid time", text)
	}
	return b.datetimeLiteral(literal)
}

var integerSuffixes = map[byte]struct {
	t    types.Type
	bits int
}{'Y': {types.Int8, 8}, 'S': {types.Int16, 16}, 'L': {types.Int64, 64}}

// numberLiteral gives a number the type of its suffix, or else the smallest of
// int, bigint and decimal that holds it. An exponent makes it a double.
func numberLiteral(text string) (*logical.Literal, bool) {
	body, suffix := text[:len(text)-1], text[len(text)-1]
	if integer, ok := integerSuffixes[suffix]; ok {
		n, err := strconv.ParseInt(body, 10, integer.bits)
		return logical.Int(integer.t, n), err == nil
	}
	switch {
	case strings.HasSuffix(text, "BD"):
		return decimalLiteral(strings.TrimSuffix(text, "BD"))
	case suffix == 'F':
		return floatLiteral(body, types.Float32, 32)
	case suffix == 'D':
		return floatLiteral(body, types.Float64, 64)
	case strings.Contains(text, "E"):
		return floatLiteral(text, types.Float64, 64)
	}
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return decimalLiteral(text)
	case n == int64(int32(n)):
		return logical.Int(types.Int32, n), true
	}
	return logical.Int(types.Int64, n), true
}

// numberFault is what Spark calls a number that numberLiteral refuses.
func numberFault(text string) diag.Condition {
	body, suffix := text[:len(text)-1], text[len(text)-1]
	if integer, ok := integerSuffixes[suffix]; ok {
		most := int64(math.MaxInt64) >> (64 - integer.bits)
		return diag.InvalidNumericLiteralRange.With(body, integer.t, -most-1, most)
	}
	switch {
	case strings.HasSuffix(text, "BD"), !strings.ContainsAny(text, "DEF"):
		return diag.DecimalPrecisionTooLarge.With("", types.MaxPrecision)
	case suffix == 'F':
		return diag.InvalidNumericLiteralRange.With(body, types.Float32, "-3.4028234663852886E+38", "3.4028234663852886E+38")
	}
	return diag.InvalidNumericLiteralRange.With(strings.TrimSuffix(text, "D"), types.Float64, "-1.7976931348623157E+308", "1.7976931348623157E+308")
}

func floatLiteral(text string, t types.Type, bits int) (*logical.Literal, bool) {
	f, err := strconv.ParseFloat(text, bits)
	return &logical.Literal{Type: t, Value: types.Value{Float: f}}, err == nil
}

func decimalLiteral(text string) (*logical.Literal, bool) {
	mantissa, power, _ := strings.Cut(strings.TrimPrefix(text, "-"), "E")
	exponent, err := strconv.ParseInt(cmp.Or(power, "0"), 10, 16)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, scale := max(1, len(strings.TrimLeft(whole+fraction, "0"))), len(fraction)-int(exponent)
	if scale < 0 {
		digits, scale = digits-scale, 0
	}
	precision := max(digits, scale)
	if err != nil || precision > types.MaxPrecision {
		return nil, false
	}
	unscaled, err := spell.ParseDecimal(text, precision, scale)
	return &logical.Literal{Type: types.Decimal(precision, scale), Value: types.DecimalValue(unscaled)}, err == nil
}

func (b *binder) datetimeLiteral(literal *syntax.Literal) (*logical.Literal, error) {
	t := types.Timestamp
	switch literal.Kind {
	case syntax.DateLiteral:
		t = types.Date
	case syntax.TimestampNTZLiteral:
		t = types.TimestampNTZ
	case syntax.TimestampLiteral:
		if !spell.HasZone(literal.Text) {
			t = types.TimestampOf(b.settings.ZonelessTimestamps)
		}
	}
	// TRY_CAST yields NULL for a malformed value, whatever the settings.
	cast, err := expr.TryCast(expr.StringLiteral(literal.Text), t, b.pos(literal), b.settings)
	if err != nil {
		return nil, err
	}
	value, err := b.fold(cast)
	if err != nil || value.Value.Null {
		return nil, b.raise(literal, diag.InvalidTypedLiteral.With(t, literal.Text), "%.60q is not a valid %s", literal.Text, t)
	}
	return value, nil
}

func intervalLiteral(interval *syntax.Interval) *logical.Literal {
	if interval.Type.Kind != types.KindCalendar {
		return logical.Int(interval.Type, interval.Value)
	}
	parts := []types.Value{types.IntValue(interval.Months), types.IntValue(interval.Days), types.IntValue(interval.Value)}
	return &logical.Literal{Type: interval.Type, Value: types.Value{Items: parts}}
}

func (b *binder) param(param *syntax.Param) (logical.Expr, error) {
	if param.Name == "" {
		if param.Index >= len(b.env.Positional) {
			return nil, b.raise(param, diag.UnboundSQLParameter.With("_"+strconv.Itoa(int(param.Pos())-1)), "parameter %d has no value", param.Index+1)
		}
		return b.env.Positional[param.Index], nil
	}
	value, ok := b.env.Named[param.Name]
	if !ok {
		return nil, b.raise(param, diag.UnboundSQLParameter.With(param.Name), "the parameter :%s has no value", param.Name)
	}
	return value, nil
}
