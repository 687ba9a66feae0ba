package expr

import (
	"strings"
	"time"
	"unicode"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

const timeIsOff = "the type TIME is off; set " + conf.TimeTypeKey + " to true"

// CheckTimeColumns refuses a result or a table with a TIME in it, unless the settings allow the type.
func CheckTimeColumns(columns []types.Field, pos diag.Pos, s *conf.Settings) error {
	for _, column := range columns {
		if !s.TimeType && column.Type.HasTime() {
			return diag.UnsupportedTimeType.With().At(pos, "the column %s is %s, but "+timeIsOff, column.Name, column.Type)
		}
	}
	return nil
}

// NeedTime fails unless the settings allow TIME.
func (r *Request) NeedTime() {
	if !r.Settings.TimeType {
		r.Fail(diag.UnsupportedTimeType.With(), timeIsOff)
	}
}

// Now returns when the statement started, as a date, a time or either timestamp.
func (r *Request) Now(t types.Type) *logical.Literal {
	now := r.Settings.Now
	if now.IsZero() {
		now = time.Now()
	}
	local := datetime.ToLocal(now.UnixMicro(), r.Settings.Zone)
	switch days, clock := datetime.Split(local); t.Kind {
	case types.KindDate:
		return logical.Int(t, days)
	case types.KindTime:
		nanos := clock * datetime.NanosPerMicro
		return logical.Int(t, nanos-nanos%datetime.TimeStep(t.Precision))
	case types.KindTimestampNTZ:
		return logical.Int(t, local)
	}
	return logical.Int(t, now.UnixMicro())
}

// namedMoment returns the cast of a constant such as 'today' to a date or a timestamp. For any other cast it returns nil.
// Only constants are read so: the same word in a column is malformed.
func (r *Request) namedMoment(e logical.Expr, to types.Type) logical.Expr {
	if !coerce.IsDatetime(to) || e.DataType().Kind != types.KindString || !Foldable(e) {
		return nil
	}
	text, err := Fold(e, r.Settings)
	if err != nil {
		return nil
	}
	var days int64
	switch today := func() int64 { return r.Now(types.Date).Value.Int }; momentWord(text.Str) {
	case "epoch":
		return logical.MaybeNull(logical.Int(to, 0))
	case "now":
		return logical.MaybeNull(r.Now(to))
	case "yesterday":
		days = today() - 1
	case "today":
		days = today()
	case "tomorrow":
		days = today() + 1
	default:
		return nil
	}
	return logical.MaybeNull(r.Cast(logical.Int(types.Date, days), to))
}

// momentWord returns the word that a text starts with, in lower case, if at most a zone follows. The zone changes nothing.
func momentWord(text string) string {
	text = strings.TrimSpace(text)
	zone := strings.TrimLeftFunc(text, unicode.IsLetter)
	word := strings.ToLower(text[:len(text)-len(zone)])
	if word != "" && zone != "" {
		if _, ok := spell.ParseZone(strings.TrimSpace(zone)); !ok || word == "now" {
			return ""
		}
	}
	return word
}
