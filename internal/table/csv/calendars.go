package csv

import (
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// calendar is one way to spell dates or times.
type calendar struct {
	of     types.Type
	parser textvalue.Parser
	// guessed is the pattern if the user did not give it and it is not ISO 8601.
	guessed string
}

// isoCalendars has a bit for the first two calendars: ISO dates and ISO times.
const isoCalendars = 0b11

// datePatterns are those that spreadsheets save. None has a year of two digits, whose century would be a guess.
var datePatterns = []string{
	"yyyy/M/d", "d/M/yyyy", "M/d/yyyy", "d.M.yyyy", "M.d.yyyy", "d-M-yyyy", "M-d-yyyy", "d MMM yyyy", "d-MMM-yyyy", "MMM d, yyyy",
}

// calendars lists the spellings to try: ISO, then the user's patterns or else the usual ones.
func (l *layout) calendars() ([]calendar, error) {
	var list []calendar
	add := func(of types.Type, pattern *spell.Pattern, guessed string) {
		list = append(list, calendar{of, textvalue.Parser{Zone: l.Zone, Pattern: pattern, Strict: true}, guessed})
	}
	add(types.Date, nil, "")
	if l.Zoneless {
		add(types.TimestampNTZ, nil, "")
	}
	add(types.Timestamp, nil, "")
	for _, of := range []types.Type{types.Date, types.Timestamp, types.TimestampNTZ} {
		if pattern := l.Pattern(of.Kind); pattern != nil {
			add(of, pattern, "")
			continue
		}
		if of.Kind == types.KindTimestampNTZ {
			continue
		}
		if of.Kind == types.KindTimestamp && l.LegacyTimes {
			pattern, err := spell.CompileLegacyPattern("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", spell.LegacyInferring)
			if err != nil {
				return nil, err
			}
			add(of, pattern, "")
		}
		for _, guess := range datePatterns {
			if of.Kind == types.KindTimestamp {
				guess += " H:mm[:ss]"
			}
			pattern, err := spell.CompilePattern(guess)
			if err != nil {
				return nil, err
			}
			add(of, pattern, guess)
		}
	}
	return list, nil
}

// inferredByLegacy reports whether a column that fits the calendar gets its type under the legacy time parser.
func (c *calendar) inferredByLegacy() bool {
	return c.of.Kind == types.KindTimestampNTZ || c.of.Kind == types.KindTimestamp && c.parser.Pattern != nil && c.guessed == ""
}

func (c *calendar) fits(value string) (ok bool) {
	if c.of.Kind == types.KindDate {
		_, ok = c.parser.Date(value)
	} else {
		_, ok = c.parser.Timestamp(value)
		ok = ok && (c.of.Kind != types.KindTimestampNTZ || c.parser.Pattern != nil || !spell.HasZone(value))
	}
	return ok
}

// option names the option that sets this calendar's pattern.
func (c *calendar) option() string {
	if c.of.Kind == types.KindDate {
		return "dateFormat"
	}
	return "timestampFormat"
}
