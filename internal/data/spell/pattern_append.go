package spell

import (
	"strconv"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
)

// moment is an instant as a zone's clocks show it.
type moment struct {
	instant, offset, days, clock int64
	year, month, day             int64
	zone                         *time.Location
	hasEra                       bool
}

// Append appends an instant as the zone's clocks show it. A date or a timestamp without a zone takes time.UTC.
func (p *Pattern) Append(dst []byte, micros int64, zone *time.Location) []byte {
	m := moment{instant: micros, offset: datetime.Offset(micros, zone), zone: zone}
	m.days, m.clock = datetime.Split(micros + m.offset)
	m.year, m.month, m.day = datetime.Civil(m.days)
	m.hasEra = m.year < 1 && p.Has("G")
	return m.appendParts(dst, p.parts)
}

func (m *moment) appendParts(dst []byte, parts []patternPart) []byte {
	for i := range parts {
		switch part := &parts[i]; {
		case part.letter == 0:
			dst = append(dst, part.text...)
		case part.letter == '[':
			dst = m.appendParts(dst, part.inner)
		case part.letter == 'y':
			dst = m.appendYear(dst, part.count)
		case part.letter == 'S':
			dst = datetime.AppendPadded(dst, m.clock%datetime.Second*1000/decimal.NarrowPow10(9-part.count), part.count)
		case part.isNumber():
			dst = datetime.AppendPadded(dst, m.number(part.letter), part.count)
		default:
			dst = m.appendWord(dst, part.letter, part.count)
		}
	}
	return dst
}

func (m *moment) appendYear(dst []byte, width int) []byte {
	year := m.year
	if m.hasEra {
		year = 1 - year
	}
	switch {
	case width == 2:
		year = max(year, -year) % 100
	case year < 0:
		dst, year = append(dst, '-'), -year
	case width >= 4 && year >= decimal.NarrowPow10(width):
		dst = append(dst, '+')
	}
	return datetime.AppendPadded(dst, year, width)
}

func (m *moment) number(letter byte) int64 {
	hour := m.clock / datetime.Hour
	switch letter {
	case 'M', 'L':
		return m.month
	case 'Q', 'q':
		return (m.month + 2) / 3
	case 'D':
		return datetime.DayOfYear(m.days)
	case 'd':
		return m.day
	case 'F':
		return (m.day-1)%7 + 1
	case 'H':
		return hour
	case 'k':
		return (hour+23)%24 + 1
	case 'K':
		return hour % 12
	case 'h':
		return (hour+11)%12 + 1
	case 'm':
		return m.clock / datetime.Minute % 60
	}
	return m.clock / datetime.Second % 60
}

// word returns the n-th name of a letter: a month from 1, and otherwise from 0.
func word(letter byte, count int, n int64) string {
	var short, long string
	switch letter {
	case 'a':
		return [...]string{"AM", "PM"}[n]
	case 'G':
		short, long = [...]string{"BC", "AD"}[n], [...]string{"Before Christ", "Anno Domini"}[n]
	case 'Q', 'q':
		short, long = [...]string{"Q1", "Q2", "Q3", "Q4"}[n], [...]string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}[n]
	case 'E':
		long = time.Weekday(n).String()
		short = long[:3]
	default:
		long = time.Month(n).String()
		short = long[:3]
	}
	if count == 4 {
		return long
	}
	return short
}

func (m *moment) appendWord(dst []byte, letter byte, count int) []byte {
	n := m.month
	switch letter {
	case 'a':
		n = m.clock / (12 * datetime.Hour)
	case 'G':
		n = max(0, min(m.year, 1))
	case 'Q', 'q':
		n = (m.month - 1) / 3
	case 'E':
		n = datetime.Weekday(m.days + 1)
	case 'V':
		return appendZoneID(dst, m.zone)
	case 'z':
		return appendZoneName(dst, m.instant, m.zone, count == 4)
	case 'O', 'X', 'x', 'Z':
		return appendOffset(dst, m.offset/datetime.Second, letter, count)
	}
	return append(dst, word(letter, count, n)...)
}

// ZoneName returns a zone's name. The machine's own zone has only the abbreviation that is now in use.
func ZoneName(zone *time.Location) string {
	if name := zone.String(); name != "Local" {
		return name
	}
	name, _ := time.Now().Zone()
	return name
}

func appendOffset(dst []byte, seconds int64, letter byte, count int) []byte {
	switch {
	case letter == 'Z' && count < 4:
		letter, count = 'x', 2
	case letter == 'Z':
		letter = "OX"[count-4]
	}
	if letter == 'O' {
		dst = append(dst, "GMT"...)
	}
	switch {
	case seconds == 0 && letter == 'O':
		return dst
	case seconds == 0 && letter == 'X':
		return append(dst, 'Z')
	case seconds < 0:
		dst, seconds = append(dst, '-'), -seconds
	default:
		dst = append(dst, '+')
	}
	if letter == 'O' && count == 1 {
		dst = strconv.AppendInt(dst, seconds/3600, 10)
	} else {
		dst = datetime.AppendPadded(dst, seconds/3600, 2)
	}
	separator := ""
	if letter == 'O' || count == 3 || count == 5 {
		separator = ":"
	}
	if count > 1 || seconds/60%60 != 0 {
		dst = datetime.AppendPadded(append(dst, separator...), seconds/60%60, 2)
	}
	if count > 3 && seconds%60 != 0 {
		dst = datetime.AppendPadded(append(dst, separator...), seconds%60, 2)
	}
	return dst
}
