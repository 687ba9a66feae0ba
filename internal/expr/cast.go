package expr

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Cast returns CAST(e AS to), or an error if Spark has no such cast.
func Cast(e logical.Expr, to types.Type, pos diag.Pos, s *conf.Settings) (logical.Expr, error) {
	r := &Request{pos: pos, Settings: s}
	return r.Finish(r.CheckedCast(logical.Cast, e, to))
}

// TryCast is Cast for TRY_CAST, which gives NULL in place of an error.
func TryCast(e logical.Expr, to types.Type, pos diag.Pos, s *conf.Settings) (logical.Expr, error) {
	r := &Request{pos: pos, Settings: s}
	return r.Finish(r.CheckedCast(logical.TryCast, e, to))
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

// CheckedCast returns a Cast or a TryCast of e, and fails if Spark has no such cast.
func (r *Request) CheckedCast(op logical.Op, e logical.Expr, to types.Type) logical.Expr {
	from, rules := e.DataType(), coerce.Rules{ANSI: r.Settings.ANSI || op == logical.TryCast}
	if !rules.CanCast(from, to) {
		cast := Excerpt(&logical.Call{Function: op.Function(), Args: []logical.Expr{e}, Type: to})
		c := diag.CastWithoutSuggestion.With(cast, from, to)
		if op == logical.Cast && (coerce.Rules{}).CanCast(from, to) {
			c = diag.CastWithConfSuggestion.With(cast, from, to, false)
		}
		return r.Fail(c, "cannot cast %s from %s to %s", Excerpt(e), from, to)
	}
	if moment := r.namedMoment(e, to); moment != nil {
		return moment
	}
	if to.HasTime() {
		r.NeedTime()
	}
	// Beside a decimal, an integer literal has fewer digits than a cast of it.
	if !from.Equal(to) || !NotLiteral(e) && to.IsIntegral() {
		e = r.CallOf(op.Function(), to, e)
	}
	if HasString(from) && HasString(to) {
		return logical.WithStrength(e, logical.ImplicitStrength)
	}
	return e
}

// CastFunctions lists the functions that are named after a type, typeof, and those of collations.
func CastFunctions() []Scalar {
	list := []Scalar{
		{Usage: "typeof(a)", Summary: "The name of a's type.",
			Resolve: Checked(func(r *Request) logical.Expr { return StringLiteral(r.TypeOf(0).String()) }, param.Any)},
	}
	for _, to := range []types.Type{types.Bool, types.Int8, types.Int16, types.Int32, types.Int64, types.Float32, types.Float64,
		types.Decimal(10, 0), types.String, types.Binary, types.Date, types.Timestamp} {
		name, _, _ := strings.Cut(to.String(), "(")
		list = append(list, Scalar{Usage: name + "(a)", Summary: "CAST(a AS " + name + ").",
			Resolve: Checked(func(r *Request) logical.Expr { return r.CheckedCast(logical.Cast, r.Args[0], to) }, param.Any)})
	}
	return append(list, collationFunctions()...)
}

func castKernel(s *Site) Kernel { return castBuilder(s, s.TypeOf(0), s.Type)(s) }

func castBuilder(s *Site, from, to types.Type) Builder {
	switch {
	case from.Kind == types.KindNull, from.Kind == types.KindDate && (to.IsNumeric() || to.Kind == types.KindBool):
		return Always(func(out *vector.Vector, _ []*vector.Vector, n int) error {
			out.ResetNull(n)
			return nil
		})
	case to.Kind == types.KindVariant && from.Kind != to.Kind:
		return ToVariant
	case from.Kind == types.KindVariant && from.Kind != to.Kind:
		return func(s *Site) Kernel { return FromVariant(s, nil) }
	case from.Kind == to.Kind && len(from.Fields) > 0:
		return castNested
	case from.SameShape(to), from.Layout() == types.LayoutBytes && to.Layout() == types.LayoutBytes:
		return Always(Relabel)
	case to.Kind == types.KindString && from.Kind == types.KindDecimal && !s.ANSI:
		return Texts(func(r *Row) ([]byte, error) { return spell.AppendJavaDecimal(r.Room, r.Decimal(0), from.Scale), nil })
	case to.Kind == types.KindString && (s.Mode.BracketedCasts || s.Mode.TimeParser == conf.Legacy):
		style := spell.CastStyle{Bracketed: s.Mode.BracketedCasts, LegacyDates: s.Mode.TimeParser == conf.Legacy}
		return Texts(func(r *Row) ([]byte, error) { return style.Append(r.Room, r.Vectors[0], r.At, r.Zone), nil })
	case to.Kind == types.KindString:
		return Texts(func(r *Row) ([]byte, error) { return spell.AppendCast(r.Room, r.Vectors[0], r.At, r.Zone), nil })
	case from.Kind == types.KindString:
		return castString(s, to)
	case to.Kind == types.KindBinary:
		return Texts(func(r *Row) ([]byte, error) {
			for shift := WidthOf(from) - 8; shift >= 0; shift -= 8 {
				r.Room = append(r.Room, byte(r.Int(0)>>shift))
			}
			return r.Room, nil
		})
	case coerce.IsDatetime(from) && coerce.IsDatetime(to):
		return castDatetime(from, to)
	case to.Kind == types.KindTime:
		step := datetime.TimeStep(to.Precision)
		return MapInts(func(nanos int64) int64 { return nanos - nanos%step })
	case from.Kind == types.KindDayTime && to.Kind == from.Kind && to.To == types.Second:
		return Always(Relabel)
	case coerce.IsInterval(from) && from.Kind == to.Kind:
		size := spell.UnitSize(to.To)
		return MapInts(func(n int64) int64 { return n - n%size })
	}
	return castNumber(from, to)
}

// castNested casts the children, leaving out whatever lies under a NULL.
func castNested(s *Site) Kernel {
	from := s.TypeOf(0)
	casts, parts := make([]Kernel, len(from.Fields)), make([]*vector.Vector, len(from.Fields))
	for i, field := range from.Fields {
		inner := *s
		inner.Call = &logical.Call{Function: s.Function, Args: []logical.Expr{logical.Null(field.Type)}, Type: s.Type.Fields[i].Type, Pos: s.Pos, Mode: s.Mode}
		casts[i], parts[i] = castKernel(&inner), vector.New(field.Type)
	}
	var elements []int32
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		Begin(out, args, n)
		if from.Layout() == types.LayoutList {
			elements = elements[:0]
			for row := range n {
				elements = AppendElements(elements, args[0], row)
				out.Offsets[row+1] = int32(len(elements))
			}
		}
		for i, part := range parts {
			if from.Layout() == types.LayoutList {
				part.Gather(args[0].Children[i], elements)
			} else {
				viewField(part, args[0], i)
			}
			if err := casts[i](out.Children[i], parts[i:i+1], part.Len); err != nil || s.Limits.Cancelled() {
				return err
			}
		}
		return nil
	}
}

func castDatetime(from, to types.Type) Builder {
	return Ints(func(r *Row) (int64, error) {
		local, fits := r.Int(0), true
		switch from.Kind {
		case types.KindDate:
			local, fits = datetime.Join(local, 0)
		case types.KindTimestamp:
			local = datetime.ToLocal(local, r.Zone)
		}
		switch {
		case !fits:
			return 0, r.Fail(diag.DatetimeOverflow.With(r.ShownCall()), "%s is beyond the range of a timestamp", r.Shown(0))
		case to.Kind == types.KindDate:
			return datetime.FloorDiv(local, datetime.Day), nil
		}
		return datetime.FromLocal(local, r.ZoneOf(to)), nil
	})
}

// malformed returns nil if ok, and otherwise the fault of a cast from a string.
func (r *Row) malformed(ok bool) error {
	if ok {
		return nil
	}
	if !r.ANSI {
		return ErrNull
	}
	return r.Fail(diag.CastInvalidInput.With(r.Shown(0), &r.Vectors[0].Type, &r.Type), "cannot cast %s to %s; try_cast gives NULL instead", r.Shown(0), &r.Type)
}

func castString(s *Site, to types.Type) Builder {
	switch {
	case to.Kind == types.KindDecimal:
		return Decimals(parseDecimal)
	case to.Kind == types.KindCalendar:
		return Values(parseCalendar)
	case to.IsFloating():
		return Floats(func(r *Row) (float64, error) {
			f, ok := spell.ParseFloat(r.Str(0), WidthOf(to))
			return f, r.malformed(ok)
		})
	case coerce.IsInterval(to):
		return Ints(func(r *Row) (int64, error) {
			n, ok := spell.ParseInterval(r.Str(0), to)
			if ok || r.trying {
				return n, r.malformed(ok)
			}
			return 0, r.Fail(spell.IntervalFault(r.Str(0), to), "cannot cast %s to %s", r.Shown(0), &r.Type)
		})
	}
	parse := wordParser(s, to)
	return Ints(func(r *Row) (int64, error) {
		n, ok := parse(r.Str(0))
		return n, r.malformed(ok)
	})
}

func wordParser(s *Site, to types.Type) func(string) (int64, bool) {
	switch to.Kind {
	case types.KindBool:
		return func(text string) (int64, bool) {
			b, ok := spell.ParseBool(text)
			return types.BoolValue(b).Int, ok
		}
	case types.KindDate:
		return spell.ParseDate
	case types.KindTimestamp:
		return func(text string) (int64, bool) { return spell.ParseTimestamp(text, s.Zone) }
	case types.KindTimestampNTZ:
		return spell.ParseTimestampNTZ
	case types.KindTime: // as in Spark, the digits that are beyond the type stay
		return spell.ParseTime
	}
	parse, width := spell.ParseInt, WidthOf(to)
	if !s.ANSI {
		parse = spell.ParseTruncatedInt
	}
	return func(text string) (int64, bool) {
		n, ok := parse(text)
		return n, ok && n == Wrap(n, width)
	}
}
