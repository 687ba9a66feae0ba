package expr

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Cast returns CAST(e AS to), or an error if Spark has no such cast.
func Cast(e logical.Expr, to types.Type, pos diag.Pos, s *conf.Settings) (logical.Expr, error) {
	r := &Request{pos: pos, settings: s}
	return r.finish(r.checkedCast(logical.Cast, e, to))
}

// TryCast is Cast for TRY_CAST, which gives NULL in place of an error.
func TryCast(e logical.Expr, to types.Type, pos diag.Pos, s *conf.Settings) (logical.Expr, error) {
	r := &Request{pos: pos, settings: s}
	return r.finish(r.checkedCast(logical.TryCast, e, to))
}

// Coerce is Cast for types that are known to allow it. It returns e itself if that has the type already.
func Coerce(e logical.Expr, to types.Type, pos diag.Pos) logical.Expr {
	return CoerceIn(logical.Mode{}, e, to, pos)
}

// CoerceIn is Coerce for a cast that keeps a mode, as those in a view must.
func CoerceIn(mode logical.Mode, e logical.Expr, to types.Type, pos diag.Pos) logical.Expr {
	if e.DataType().Equal(to) {
		return e
	}
	if literal, ok := e.(*logical.Literal); ok && literal.Value.Null {
		return logical.Null(to)
	}
	return &logical.Call{Function: logical.Cast.Function(), Args: []logical.Expr{e}, Type: to, Pos: pos, Mode: mode}
}

// CanStore reports whether INSERT casts a value of one type for a column of another.
func CanStore(from, to types.Type) bool { return coerce.CanStore(from, to) }

func (r *Request) checkedCast(op logical.Op, e logical.Expr, to types.Type) logical.Expr {
	from, rules := e.DataType(), coerce.Rules{ANSI: r.settings.ANSI || op == logical.TryCast}
	if !rules.CanCast(from, to) {
		return r.fail("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "cannot cast %s from %s to %s", excerpt(e), from, to)
	}
	// Beside a decimal, an integer literal has fewer digits than a cast of it.
	if from.Equal(to) && (notLiteral(e) || !to.IsIntegral()) {
		return e
	}
	return r.callOf(op.Function(), to, e)
}

func castFunctions() []Scalar {
	list := []Scalar{
		{usage: "typeof(a)", summary: "The name of a's type.",
			resolve: checked(func(r *Request) logical.Expr { return stringLiteral(r.typeOf(0).String()) }, anything)},
	}
	for _, to := range []types.Type{types.Bool, types.Int8, types.Int16, types.Int32, types.Int64, types.Float32, types.Float64,
		types.Decimal(10, 0), types.String, types.Binary, types.Date, types.Timestamp} {
		name, _, _ := strings.Cut(to.String(), "(")
		list = append(list, Scalar{usage: name + "(a)", summary: "CAST(a AS " + name + ").",
			resolve: checked(func(r *Request) logical.Expr { return r.checkedCast(logical.Cast, r.args[0], to) }, anything)})
	}
	return list
}

func castKernel(s *site) kernel { return castBuilder(s, s.typeOf(0), s.Type)(s) }

func castBuilder(s *site, from, to types.Type) builder {
	switch {
	case from.Kind == types.KindNull, from.Kind == types.KindDate && (to.IsNumeric() || to.Kind == types.KindBool):
		return always(func(out *vector.Vector, _ []*vector.Vector, n int) error {
			out.ResetNull(n)
			return nil
		})
	case from.Kind == to.Kind && len(from.Fields) > 0:
		return castNested
	case from.SameShape(to), from.Layout() == types.LayoutBytes && to.Layout() == types.LayoutBytes:
		return always(relabel)
	case to.Kind == types.KindString && from.Kind == types.KindDecimal && !s.ansi:
		return texts(func(r *row) ([]byte, error) { return spell.AppendJavaDecimal(r.room, r.decimal(0), from.Scale), nil })
	case to.Kind == types.KindString && (s.Mode.BracketedCasts || s.Mode.TimeParser == conf.Legacy):
		style := spell.CastStyle{Bracketed: s.Mode.BracketedCasts, LegacyDates: s.Mode.TimeParser == conf.Legacy}
		return texts(func(r *row) ([]byte, error) { return style.Append(r.room, r.args[0], r.at, r.zone), nil })
	case to.Kind == types.KindString:
		return texts(func(r *row) ([]byte, error) { return spell.AppendCast(r.room, r.args[0], r.at, r.zone), nil })
	case from.Kind == types.KindString:
		return castString(s, to)
	case to.Kind == types.KindBinary:
		return texts(func(r *row) ([]byte, error) {
			for shift := widthOf(from) - 8; shift >= 0; shift -= 8 {
				r.room = append(r.room, byte(r.int(0)>>shift))
			}
			return r.room, nil
		})
	case coerce.IsDatetime(from) && coerce.IsDatetime(to):
		return castDatetime(from, to)
	case from.Kind == types.KindDayTime && to.Kind == from.Kind && to.To == types.Second:
		return always(relabel)
	case coerce.IsInterval(from) && from.Kind == to.Kind:
		size := spell.UnitSize(to.To)
		return mapInts(func(n int64) int64 { return n - n%size })
	}
	return castNumber(from, to)
}

// castNested casts the children, leaving out whatever lies under a NULL.
func castNested(s *site) kernel {
	from := s.typeOf(0)
	casts, parts := make([]kernel, len(from.Fields)), make([]*vector.Vector, len(from.Fields))
	for i, field := range from.Fields {
		inner := *s
		inner.Call = &logical.Call{Function: s.Function, Args: []logical.Expr{logical.Null(field.Type)}, Type: s.Type.Fields[i].Type, Pos: s.Pos, Mode: s.Mode}
		casts[i], parts[i] = castKernel(&inner), vector.New(field.Type)
	}
	var elements []int32
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		begin(out, args, n)
		if from.Layout() == types.LayoutList {
			elements = elements[:0]
			for row := range n {
				elements = appendElements(elements, args[0], row)
				out.Offsets[row+1] = int32(len(elements))
			}
		}
		for i, part := range parts {
			if from.Layout() == types.LayoutList {
				part.Gather(args[0].Children[i], elements)
			} else {
				viewField(part, args[0], i)
			}
			if err := casts[i](out.Children[i], parts[i:i+1], part.Len); err != nil || s.limits.cancelled() {
				return err
			}
		}
		return nil
	}
}

// appendElements appends the rows of a list's children that belong to one of its rows. A NULL has none.
func appendElements(elements []int32, list *vector.Vector, row int) []int32 {
	from, to := presentRange(list, row)
	elements = slices.Grow(elements, to-from)
	for i := from; i < to; i++ {
		elements = append(elements, int32(i))
	}
	return elements
}

// viewField makes out a field of a struct, NULL wherever the struct is.
func viewField(out, parent *vector.Vector, ordinal int) {
	out.Slice(parent.Children[ordinal], 0, parent.Len)
	out.Const = parent.Const
	inheritNulls(out, []*vector.Vector{parent})
}

func castDatetime(from, to types.Type) builder {
	return ints(func(r *row) (int64, error) {
		local, fits := r.int(0), true
		switch from.Kind {
		case types.KindDate:
			local, fits = datetime.Join(local, 0)
		case types.KindTimestamp:
			local = datetime.ToLocal(local, r.zone)
		}
		switch {
		case !fits:
			return 0, r.fail("DATETIME_OVERFLOW", "%s is beyond the range of a timestamp", r.shown(0))
		case to.Kind == types.KindDate:
			return datetime.FloorDiv(local, datetime.Day), nil
		}
		return datetime.FromLocal(local, r.zoneOf(to)), nil
	})
}

// malformed returns nil if ok, and otherwise the fault of a cast from a string.
func (r *row) malformed(ok bool) error {
	if ok {
		return nil
	}
	if !r.ansi {
		return errNull
	}
	return r.fail("CAST_INVALID_INPUT", "cannot cast %s to %s; try_cast gives NULL instead", r.shown(0), r.Type)
}

func castString(s *site, to types.Type) builder {
	switch {
	case to.Kind == types.KindDecimal:
		return decimals(parseDecimal)
	case to.Kind == types.KindCalendar:
		return values(parseCalendar)
	case to.IsFloating():
		return floats(func(r *row) (float64, error) {
			f, ok := spell.ParseFloat(r.str(0), widthOf(to))
			return f, r.malformed(ok)
		})
	case coerce.IsInterval(to):
		return ints(func(r *row) (int64, error) {
			if n, ok := spell.ParseInterval(r.str(0), to); ok {
				return n, nil
			}
			return 0, r.fail("INVALID_INTERVAL_FORMAT", "cannot cast %s to %s", r.shown(0), to)
		})
	}
	parse := wordParser(s, to)
	return ints(func(r *row) (int64, error) {
		n, ok := parse(r.str(0))
		return n, r.malformed(ok)
	})
}

func wordParser(s *site, to types.Type) func(string) (int64, bool) {
	switch to.Kind {
	case types.KindBool:
		return func(text string) (int64, bool) {
			b, ok := spell.ParseBool(text)
			return types.BoolValue(b).Int, ok
		}
	case types.KindDate:
		return spell.ParseDate
	case types.KindTimestamp:
		return func(text string) (int64, bool) { return spell.ParseTimestamp(text, s.zone) }
	case types.KindTimestampNTZ:
		return spell.ParseTimestampNTZ
	}
	parse, width := spell.ParseInt, widthOf(to)
	if !s.ansi {
		parse = spell.ParseTruncatedInt
	}
	return func(text string) (int64, bool) {
		n, ok := parse(text)
		return n, ok && n == wrap(n, width)
	}
}
