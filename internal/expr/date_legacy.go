package expr

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// legacyPattern is datePattern for the patterns of Spark 2.
func (r *row) legacyPattern(i int, use spell.LegacyUse) (*spell.Pattern, error) {
	return r.oldPattern.get(r.str(i), func(text string) (*spell.Pattern, error) { return spell.CompileLegacyPattern(text, use) })
}

func formatLegacyDatetime(r *row) ([]byte, error) {
	pattern, err := r.legacyPattern(1, spell.LegacyWriting)
	if err != nil {
		return nil, classError(r.Pos, "INVALID_DATETIME_PATTERN", "%v", err)
	}
	text, err := pattern.AppendLegacy(r.room, r.int(0), r.zone)
	if err != nil {
		return nil, diag.At(r.Pos, "%w", err)
	}
	return text, nil
}

func parseLegacyDatetime(r *row) (int64, error) {
	pattern, err := r.legacyPattern(1, spell.LegacyStrict)
	if err != nil {
		return 0, classError(r.Pos, "INVALID_DATETIME_PATTERN", "%v", err)
	}
	switch micros, err := pattern.ParseLegacy(r.str(0), r.zone); {
	case errors.Is(err, spell.ErrNoFit):
		return 0, r.unparsed()
	case err != nil:
		return 0, diag.At(r.Pos, "%w", err)
	case r.Type.Kind == types.KindDate:
		return datetime.FloorDiv(datetime.ToLocal(micros, r.zone), datetime.Day), nil
	default:
		return micros, nil
	}
}

// unparsed returns the fault of text that does not fit its pattern.
func (r *row) unparsed() error {
	if r.Mode.TimeParser == conf.Exception {
		pattern, err := r.legacyPattern(1, spell.LegacyStrict)
		if err == nil {
			_, err = pattern.ParseLegacy(r.str(0), r.zone)
		}
		if err == nil || errors.Is(err, spell.ErrLegacyUnsupported) {
			return classError(r.Pos, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER",
				"%q does not fit the pattern %q, but may have before Spark 3; set %s to LEGACY or CORRECTED", shorten(r.str(0)), r.str(1), conf.TimeParserKey)
		}
	}
	return r.invalid("CANNOT_PARSE_TIMESTAMP", "%s is not a time in the pattern %s; try_to_timestamp gives NULL instead", r.shown(0), r.shown(1))
}

// calendarDifference subtracts dates into months and days, or timestamps into the time that passed.
func calendarDifference(r *row) (types.Value, error) {
	end, start := r.int(0), r.int(1)
	if r.args[0].Type.Kind != types.KindDate {
		return r.calendarValue(calendar{micros: end - start})
	}
	endYear, endMonth, endDay := datetime.Civil(end)
	startYear, startMonth, startDay := datetime.Civil(start)
	months := 12*(endYear-startYear) + endMonth - startMonth
	if months > 0 && endDay < startDay {
		months--
	} else if months < 0 && endDay > startDay {
		months++
	}
	return r.calendarValue(calendar{months: months, days: end - datetime.AddMonths(start, months)})
}
