package spell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/datetime"
)

// LegacyUse is what a pattern of Spark 2 is compiled for. It had one parser for functions and another for CSV and JSON.
type LegacyUse uint8

// The uses.
const (
	// LegacyWriting is for AppendLegacy.
	LegacyWriting LegacyUse = iota + 1
	// LegacyStrict refuses a field that is out of range.
	LegacyStrict
	// LegacyLenient carries such a field into the next, and casts text that does not fit the pattern.
	LegacyLenient
	// LegacyInferring reads as LegacyLenient does, but only text that is wholly a time in the pattern.
	LegacyInferring
)

// ErrLegacyUnsupported marks what Spark would do under the legacy policy and Tenon cannot.
var ErrLegacyUnsupported = errors.New("is not supported under " + conf.TimeParserKey + "=LEGACY")

// firstGregorianYear is the first whole year in which Spark 2's calendar is today's.
const firstGregorianYear = 1583

// CompileLegacyPattern reads a pattern as Java's SimpleDateFormat does.
func CompileLegacyPattern(text string, use LegacyUse) (*Pattern, error) {
	if len(text) > longestPattern {
		return nil, fmt.Errorf("a datetime pattern has at most %d bytes", longestPattern)
	}
	p := &Pattern{legacy: use}
	for s := text; s != ""; {
		var part patternPart
		var err error
		switch c := s[0]; {
		case c == '\'':
			part.text, s, err = cutQuoted(s[1:])
		case c|0x20-'a' < 26:
			part.letter, part.count = c, len(s)-len(strings.TrimLeft(s, s[:1]))
			s, err = s[part.count:], p.checkLegacy(part)
		default:
			part.text, s = s[:1], s[1:]
		}
		if err != nil {
			return nil, fmt.Errorf("in the datetime pattern %q, %w", text, err)
		}
		p.parts = append(p.parts, part)
	}
	// Java would count weeks to find the day.
	if use != LegacyWriting && (p.Has("E") && !p.Has("d") || p.hasAfter('D', "MLd")) {
		return nil, fmt.Errorf("reading by the datetime pattern %q %w", text, ErrLegacyUnsupported)
	}
	return p, nil
}

func (p *Pattern) hasAfter(letter byte, later string) bool {
	at := slices.IndexFunc(p.parts, func(part patternPart) bool { return part.letter == letter })
	return at >= 0 && hasLetter(p.parts[at:], later)
}

func (p *Pattern) checkLegacy(part patternPart) error {
	letter := string(part.letter)
	switch {
	case !strings.Contains("GyYMLwWDdFEuaHkKhmsSzZX", letter) || letter == "X" && part.count > 3:
		return fmt.Errorf("%s is not a field; put text in quotes", strings.Repeat(letter, part.count))
	case p.legacy != LegacyWriting && strings.Contains("YwWFu", letter):
		return fmt.Errorf("reading %s %w", letter, ErrLegacyUnsupported)
	}
	return nil
}

// PatternReader returns what compiles the patterns that CSV and JSON are read by under a policy.
func PatternReader(policy conf.Policy, inferring bool) func(string) (*Pattern, error) {
	if policy != conf.Legacy {
		return CompilePattern
	}
	use := LegacyLenient
	if inferring {
		use = LegacyInferring
	}
	return func(text string) (*Pattern, error) { return CompileLegacyPattern(text, use) }
}

// PatternWriter is PatternReader for writing. Under the legacy policy it takes only patterns whose meaning has not changed.
func PatternWriter(policy conf.Policy) func(string) (*Pattern, error) {
	if policy != conf.Legacy {
		return CompilePattern
	}
	return func(text string) (*Pattern, error) {
		p, err := CompilePattern(text)
		if err != nil || p.Has("[FQqVOxzG") || strings.Contains(text, "ZZ") || strings.Contains(text, "XXXX") {
			return nil, fmt.Errorf("writing by the datetime pattern %q %w", text, ErrLegacyUnsupported)
		}
		return p, nil
	}
}

// AppendLegacy is Append for a pattern that was compiled for LegacyWriting.
func (p *Pattern) AppendLegacy(dst []byte, micros int64, zone *time.Location) ([]byte, error) {
	m := moment{instant: micros, offset: datetime.Offset(micros, zone), zone: zone}
	m.days, m.clock = datetime.Split(micros + m.offset)
	m.year, m.month, m.day = legacyCivil(m.days)
	if m.year < firstGregorianYear {
		if p.Has("YwW") {
			return nil, fmt.Errorf("writing the week in the year %d %w", m.year, ErrLegacyUnsupported)
		}
		m.days = hybridDays(m.year, m.month, m.day)
	}
	// Java's zones start in 1900, and have today's standard time before.
	if m.year < 1900 {
		m.instant = inStandardTime(zone)
		m.offset = datetime.Offset(m.instant, zone)
	}
	for _, part := range p.parts {
		switch letter := part.letter; {
		case letter == 0:
			dst = append(dst, part.text...)
		case letter == 'z':
			if _, named := zoneNames().written[zone.String()]; named {
				dst = appendZoneName(dst, m.instant, zone, part.count > 3)
			} else {
				dst = appendOffset(dst, m.offset/datetime.Second, 'O', 4)
			}
		case letter == 'X' && part.count == 1 && m.offset != 0:
			dst = appendOffset(dst, m.offset/datetime.Second, 'X', 2)
			dst = dst[:len(dst)-len("00")]
		case letter == 'X':
			dst = m.appendWord(dst, letter, part.count)
		case letter == 'Z' || letter == 'G':
			dst = m.appendWord(dst, letter, 1)
		case part.isLegacyNumber():
			dst = datetime.AppendPadded(dst, m.legacyNumber(part), part.count)
		default:
			dst = m.appendWord(dst, letter, min(part.count, 4))
		}
	}
	return dst, nil
}

// inStandardTime returns an instant of this year at which the zone's clocks are not put forward.
func inStandardTime(zone *time.Location) int64 {
	january := time.Date(time.Now().Year(), time.January, 1, 0, 0, 0, 0, zone)
	if july := january.AddDate(0, 6, 0).UnixMicro(); datetime.Offset(july, zone) < datetime.Offset(january.UnixMicro(), zone) {
		return july
	}
	return january.UnixMicro()
}

// hybridDays is datetime.Days in a calendar that is Julian until October 1582.
func hybridDays(year, month, day int64) int64 {
	days := datetime.Days(year, month, day)
	if days >= datetime.Days(1582, 10, 15) {
		return days
	}
	if month <= 2 {
		year--
	}
	return days + datetime.FloorDiv(year, 100) - datetime.FloorDiv(year, 400) - 2
}

// AppendLegacyDate is AppendDate as Spark 2 did it, with the year of the era and no sign.
func AppendLegacyDate(dst []byte, days int64) []byte {
	year, month, day := legacyCivil(days)
	return appendPair(appendPair(datetime.AppendPadded(dst, max(year, 1-year), 4), '-', month), '-', day)
}

// legacyCivil is datetime.Civil, but gives the next day for the ten that the change of calendars left out.
func legacyCivil(days int64) (year, month, day int64) {
	if year, month, day = datetime.Civil(days); wasSkipped(year, month, day) {
		day = 15
	}
	return year, month, day
}

func wasSkipped(year, month, day int64) bool {
	return year == 1582 && month == 10 && day > 4 && day < 15
}

func (p patternPart) isLegacyNumber() bool {
	return p.isNumber() || strings.IndexByte("YwWu", p.letter) >= 0
}

func (m *moment) legacyNumber(part patternPart) int64 {
	// Weeks are American: each starts on a Sunday, and belongs to the year of its Saturday.
	saturday := m.days + 6 - datetime.Weekday(m.days+1)
	year := max(m.year, 1-m.year)
	switch part.letter {
	case 'Y':
		year = datetime.Year(saturday)
		fallthrough
	case 'y':
		if part.count == 2 {
			return year % 100
		}
		return year
	case 'w':
		return (datetime.DayOfYear(saturday) + 6) / 7
	case 'W':
		return (m.day + saturday - m.days + 6) / 7
	case 'u':
		return datetime.Weekday(m.days) + 1
	case 'D':
		return m.days - hybridDays(m.year, 1, 1) + 1
	case 'F':
		return (m.day + 6) / 7
	case 'S':
		return m.clock % datetime.Second / datetime.Millisecond
	}
	return m.number(part.letter)
}
