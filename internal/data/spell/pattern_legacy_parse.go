package spell

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
)

// ErrNoFit says that text is not a time in a pattern.
var ErrNoFit = errors.New("the text does not fit the pattern")

var (
	errZoneName  = fmt.Errorf("reading the name of a zone other than UTC or GMT %w", ErrLegacyUnsupported)
	errJulianDay = fmt.Errorf("reading E or D before %d %w", firstGregorianYear, ErrLegacyUnsupported)
)

// legacyFields adds to fields what only Spark 2 read.
type legacyFields struct {
	fields
	lenient bool
	// weekday counts from Sunday, and is -1 if there is none.
	weekday int64
	// shortYear says that the year's century is left out.
	shortYear bool
}

// ParseLegacy is Parse for a pattern of CompileLegacyPattern. Its error is ErrNoFit or an ErrLegacyUnsupported.
func (p *Pattern) ParseLegacy(s string, zone *time.Location) (micros int64, err error) {
	local, written, err := p.parseLegacyLocal(s)
	if written != nil {
		zone = written
	}
	// Java took the later of a repeated time, and a strict parser refused one that was skipped.
	micros = datetime.FromLocalNear(local, datetime.FromLocal(local, zone)+datetime.Day, zone)
	if err == nil && p.legacy == LegacyStrict && datetime.ToLocal(micros, zone) != local {
		err = ErrNoFit
	}
	return micros, err
}

// fallsBack reports whether text that gave an error is cast instead.
func (p *Pattern) fallsBack(err error) bool {
	return p.legacy == LegacyLenient && errors.Is(err, ErrNoFit)
}

// parseLegacyLocal ignores whatever follows the last field.
func (p *Pattern) parseLegacyLocal(s string) (local int64, zone *time.Location, err error) {
	f := legacyFields{lenient: p.legacy != LegacyStrict, weekday: -1}
	for i, part := range p.parts {
		ok := false
		switch {
		case part.letter == 0:
			s, ok = strings.CutPrefix(s, part.text)
		case part.isNumber():
			s, ok = f.cutLegacyNumber(s, part, i+1 < len(p.parts) && p.parts[i+1].isNumber())
		case strings.IndexByte("zZX", part.letter) < 0:
			s, ok = f.cutLegacyWord(f.skipBlanks(s), part.letter)
		default:
			if s, ok = f.cutLegacyZone(f.skipBlanks(s), part); !ok && part.letter != 'X' && s != "" && s[0]|0x20-'a' < 26 {
				return 0, nil, errZoneName
			}
		}
		if !ok {
			return 0, nil, ErrNoFit
		}
	}
	if f.shortYear {
		f.chooseCentury(time.Now().AddDate(-80, 0, 0))
	}
	if f.get('y', 1970) < firstGregorianYear && p.Has("ED") {
		return 0, nil, errJulianDay
	}
	local, fits := f.carried()
	if !fits || p.legacy != LegacyLenient && !f.inRange() || p.legacy == LegacyInferring && s != "" {
		return 0, nil, ErrNoFit
	}
	return local, f.zone, nil
}

func (f *legacyFields) skipBlanks(s string) string {
	if f.lenient {
		return s
	}
	return strings.TrimLeft(s, " \t")
}

// cutLegacyNumber reads any number of digits, unless another number abuts the field.
func (f *legacyFields) cutLegacyNumber(s string, part patternPart, abutted bool) (rest string, ok bool) {
	const mostDigits = 9
	field := s
	if abutted {
		field = s[:min(len(s), part.count)]
	}
	digits, after := cutDigits(strings.TrimLeft(field, " \t"))
	if digits == "" || len(strings.TrimLeft(digits, "0")) > mostDigits {
		return s, false
	}
	n := valueOf(digits[max(0, len(digits)-mostDigits):])
	switch {
	case part.letter == 'y':
		f.shortYear = part.count <= 2 && (len(digits) == 2 || f.lenient && n < 100)
	case part.letter == 'S' && f.lenient:
		n = n * datetime.Second / decimal.NarrowPow10(min(part.count, 18))
	case part.letter == 'S':
		n *= datetime.Millisecond
	}
	f.set(part.letter, n) // the last of a repeated field counts
	return s[len(field)-len(after):], true
}

// cutLegacyWord reads a name in full or in short, whichever the pattern has.
func (f *legacyFields) cutLegacyWord(s string, letter byte) (rest string, ok bool) {
	for _, count := range [...]int{4, 3} {
		if letter == 'G' {
			count = 3
		}
		if letter != 'E' {
			if rest, ok = f.cutWord(s, &patternPart{letter: letter, count: count}); ok {
				return rest, true
			}
			continue
		}
		for f.weekday = range 7 {
			if rest, ok = cutFolded(s, word(letter, count, f.weekday)); ok {
				return rest, true
			}
		}
	}
	return s, false
}

func (f *legacyFields) cutLegacyZone(s string, part patternPart) (rest string, ok bool) {
	count := 2
	switch {
	case part.letter == 'X':
		count = part.count
	case part.letter == 'Z' && part.count == 2 && f.lenient:
		count, part.letter = 3, 'X'
	case strings.HasPrefix(s, "GMT+") || strings.HasPrefix(s, "GMT-"):
		if end := len("GMT") + offsetLength(s[len("GMT"):], 3); end > len("GMT") {
			f.zone, ok = ParseZone(s[:end])
			return s[end:], ok
		}
		return s, false
	case strings.HasPrefix(s, "GMT") || strings.HasPrefix(s, "UTC"):
		f.zone = time.UTC
		return s[len("UTC"):], true
	}
	if rest, ok = strings.CutPrefix(s, "Z"); ok && part.letter == 'X' {
		f.zone = time.UTC
		return rest, true
	}
	end := offsetLength(s, count)
	if count == 1 {
		end = min(end, len("+00"))
	}
	f.zone, ok = ParseZone(s[:end])
	return s[end:], ok
}

// chooseCentury puts a year of two digits in the hundred years from start.
func (f *legacyFields) chooseCentury(start time.Time) {
	year := &f.values[strings.IndexByte(parsedLetters, 'y')]
	*year += int64(start.Year()) / 100 * 100
	local, _ := f.carried()
	if *year < int64(start.Year()) || !f.lenient && local < start.UnixMicro() {
		*year += 100
	}
}

// carried returns the time that the fields add up to.
func (f *legacyFields) carried() (local int64, fits bool) {
	year, month, day := f.get('y', 1970), f.get('M', 1), f.get('d', 1)
	if f.get('G', 1) == 0 {
		year = 1 - year
	}
	if f.get('D', -1) >= 0 {
		month, day = 1, f.get('D', 1)
	}
	months := 12*year + month - 1
	days := datetime.Days(datetime.FloorDiv(months, 12), datetime.FloorMod(months, 12)+1, 1) + day - 1
	zeroAt := func(letter byte, top, otherwise int64) int64 {
		if n := f.get(letter, otherwise); n != top || f.get(letter, -1) < 0 {
			return n
		}
		return 0
	}
	hour := f.get('H', zeroAt('k', 24, f.get('K', zeroAt('h', 12, 0))+12*f.get('a', 0)))
	carry, clock := datetime.Split(hour*datetime.Hour + f.get('m', 0)*datetime.Minute + f.get('s', 0)*datetime.Second + f.get('S', 0))
	return datetime.Join(days+carry, clock)
}

func (f *legacyFields) inRange() bool {
	year, month, day := f.get('y', 1970), f.get('M', 1), f.get('d', 1)
	days, isDate := f.date()
	_, isClock := f.clock()
	julianLeapDay := year < firstGregorianYear && year%4 == 0 && month == 2 && day == 29
	return (isDate || julianLeapDay) && year > 0 && !wasSkipped(year, month, day) && isClock && f.get('S', 0) < datetime.Second &&
		(f.weekday < 0 || f.weekday == datetime.Weekday(days+1))
}
