package dates

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
)

// legacyPattern is datePattern for the patterns of Spark 2.
func (p *patterns) legacyPattern(r *expr.Row, i int, use spell.LegacyUse) (*spell.Pattern, error) {
	return p.legacy.Get(r.Str(i), func(text string) (*spell.Pattern, error) { return spell.CompileLegacyPattern(text, use) })
}

func (p *patterns) formatLegacyDatetime(r *expr.Row) ([]byte, error) {
	pattern, err := p.legacyPattern(r, 1, spell.LegacyWriting)
	if err != nil {
		return nil, diag.InvalidPattern.With(r.Str(1)).At(r.Pos, "%v", err)
	}
	text, err := pattern.AppendLegacy(r.Room, r.Int(0), r.Zone)
	if err != nil {
		return nil, diag.At(r.Pos, "%w", err)
	}
	return text, nil
}

func (p *patterns) parseLegacyDatetime(r *expr.Row) (int64, error) {
	pattern, err := p.legacyPattern(r, 1, spell.LegacyStrict)
	if err != nil {
		return 0, diag.InvalidPattern.With(r.Str(1)).At(r.Pos, "%v", err)
	}
	switch micros, err := pattern.ParseLegacy(r.Str(0), r.Zone); {
	case errors.Is(err, spell.ErrNoFit):
		return 0, p.unparsed(r)
	case err != nil:
		return 0, diag.At(r.Pos, "%w", err)
	case r.Type.Kind == types.KindDate:
		return datetime.FloorDiv(datetime.ToLocal(micros, r.Zone), datetime.Day), nil
	default:
		return micros, nil
	}
}

// unparsed returns the fault of text that does not fit its pattern.
func (p *patterns) unparsed(r *expr.Row) error {
	if r.Mode.TimeParser == conf.Exception {
		pattern, err := p.legacyPattern(r, 1, spell.LegacyStrict)
		if err == nil {
			_, err = pattern.ParseLegacy(r.Str(0), r.Zone)
		}
		if err == nil || errors.Is(err, spell.ErrLegacyUnsupported) {
			return diag.ParsedOnlyBySpark2.With(r.Shown(0), conf.TimeParserKey).At(r.Pos,
				"%q does not fit the pattern %q, but may have before Spark 3; set %s to LEGACY or CORRECTED", expr.Shorten(r.Str(0)), r.Str(1), conf.TimeParserKey)
		}
	}
	return r.Invalid(diag.CannotParseTimestamp.With(r.Shown(0), "try_to_timestamp"), "%s is not a time in the pattern %s; try_to_timestamp gives NULL instead", r.Shown(0), r.Shown(1))
}
