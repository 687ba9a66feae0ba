package spell

import (
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
)

// parsedLetters lists the letters whose values are kept. L is kept as M, and S in nanoseconds.
const parsedLetters = "yMdDHkKhmsSaG"

// fields is what has been read of a text.
type fields struct {
	values [len(parsedLetters)]int64
	seen   uint16
	zone   *time.Location
}

// set fails if the letter has had another value.
func (f *fields) set(letter byte, n int64) bool {
	if letter == 'L' {
		letter = 'M'
	}
	i := strings.IndexByte(parsedLetters, letter)
	if i < 0 {
		return true
	}
	agrees := f.seen&(1<<i) == 0 || f.values[i] == n
	f.values[i], f.seen = n, f.seen|1<<i
	return agrees
}

func (f *fields) get(letter byte, otherwise int64) int64 {
	if i := strings.IndexByte(parsedLetters, letter); f.seen&(1<<i) != 0 {
		return f.values[i]
	}
	return otherwise
}

// Parse reads an instant. The zone counts unless the text has its own.
func (p *Pattern) Parse(s string, zone *time.Location) (micros int64, ok bool) {
	if p.legacy != 0 {
		if micros, err := p.ParseLegacy(s, zone); !p.fallsBack(err) {
			return micros, err == nil
		}
		return ParseTimestamp(s, zone)
	}
	local, written, ok := p.ParseLocal(s)
	if written != nil {
		zone = written
	}
	return datetime.FromLocal(local, zone), ok
}

// ParseLocal reads a local time, and the zone if one is written. Fields that are left out are those of 1970-01-01 00:00.
func (p *Pattern) ParseLocal(s string) (local int64, zone *time.Location, ok bool) {
	if p.legacy != 0 {
		if local, zone, err := p.parseLegacyLocal(s); !p.fallsBack(err) {
			return local, zone, err == nil
		}
		days, ok := ParseDate(s)
		return days * datetime.Day, nil, ok
	}
	var f fields
	if rest, ok := f.cutParts(s, p.parts); !ok || rest != "" {
		return 0, nil, false
	}
	days, isDate := f.date()
	clock, isClock := f.clock()
	local, fits := datetime.Join(days, clock)
	return local, f.zone, isDate && isClock && fits
}

func (f *fields) date() (days int64, ok bool) {
	year := f.get('y', 1970)
	if f.get('G', 1) == 0 {
		year = 1 - year
	}
	days, ok = datetime.Date(year, 1, 1)
	inYear, month, day := datetime.Civil(days + f.get('D', 1) - 1)
	if f.get('D', -1) >= 0 {
		return datetime.Days(year, month, day), ok && inYear == year && f.get('M', month) == month && f.get('d', day) == day
	}
	return datetime.Date(year, f.get('M', 1), f.get('d', 1))
}

func (f *fields) clock() (clock int64, ok bool) {
	ofDay, ofHalf := f.get('k', 24), f.get('h', 12)
	inHalf := f.get('K', ofHalf%12)
	hour := f.get('H', ofDay%24)
	if f.get('H', f.get('k', -1)) < 0 {
		hour = inHalf + 12*f.get('a', 0)
	}
	minute, second := f.get('m', 0), f.get('s', 0)
	ok = ofDay >= 1 && ofDay <= 24 && ofHalf >= 1 && ofHalf <= 12 && inHalf < 12 && hour < 24 && minute < 60 && second < 60
	ok = ok && f.get('a', hour/12) == hour/12 && f.get('K', hour%12) == hour%12 && f.get('h', hour)%12 == hour%12 && f.get('k', hour)%24 == hour
	return hour*datetime.Hour + minute*datetime.Minute + second*datetime.Second + f.get('S', 0)/datetime.NanosPerMicro, ok
}

func (f *fields) cutParts(s string, parts []patternPart) (rest string, ok bool) {
	ok = true
	for i := 0; ok && i < len(parts); i++ {
		switch part := &parts[i]; {
		case part.letter == 0:
			s, ok = cutFolded(s, part.text)
		case part.letter == '[':
			before := *f
			if rest, fits := f.cutParts(s, part.inner); fits {
				s = rest
			} else {
				*f = before
			}
		case part.isNumber():
			s, ok = f.cutNumber(s, part)
		case strings.IndexByte("VzOXxZ", part.letter) >= 0:
			s, ok = f.cutZone(s, part)
		default:
			s, ok = f.cutWord(s, part)
		}
	}
	return s, ok
}

func cutFolded(s, prefix string) (rest string, ok bool) {
	if len(s) < len(prefix) || s[:len(prefix)] != prefix && !strings.EqualFold(s[:len(prefix)], prefix) {
		return s, false
	}
	return s[len(prefix):], true
}

func (f *fields) cutNumber(s string, part *patternPart) (rest string, ok bool) {
	const mostDigits = 9
	least, most, signed, negative := part.count, part.count, s, false
	switch {
	case part.letter == 'S':
		least = 1
	case part.letter == 'y' && part.count != 2:
		s, negative = cutSign(s)
		if plus := len(s) < len(signed) && !negative; part.count < 4 && plus {
			return s, false
		} else if plus {
			least, most = least+1, mostDigits
		} else if part.count < 4 || negative {
			most = mostDigits
		} else if digits, _ := cutDigits(s); len(digits)-part.reserved > most {
			return s, false
		}
	case part.count == 1:
		most = mostDigits
	case part.letter == 'D':
		most = 3
	}
	digits, _ := cutDigits(s)
	width := max(least, min(most, len(digits)-part.reserved))
	if part.letter == 'S' {
		// A fraction leaves no digits for the numbers after it.
		width = max(least, min(most, len(digits)))
	}
	if width > len(digits) {
		return s, false
	}
	n := valueOf(digits[:width])
	switch {
	case part.letter == 'S':
		n *= datetime.TimeStep(width)
	case part.letter == 'y' && part.count == 2:
		n += 2000
	case negative:
		n = -n
	}
	return s[width:], f.set(part.letter, n)
}

func (f *fields) cutWord(s string, part *patternPart) (rest string, ok bool) {
	first, last := int64(0), int64(1)
	switch part.letter {
	case 'M', 'L':
		first, last = 1, 12
	case 'E':
		last = 6
	case 'Q', 'q':
		last = 3
	}
	for n := first; n <= last; n++ {
		if rest, ok := cutFolded(s, word(part.letter, part.count, n)); ok {
			return rest, f.set(part.letter, n)
		}
	}
	return s, false
}

func (f *fields) cutZone(s string, part *patternPart) (rest string, ok bool) {
	switch {
	case part.letter == 'V', part.letter == 'z':
		f.zone, rest, ok = cutZoneID(s)
		if part.letter == 'V' {
			return rest, ok
		}
		if zone, after, isName := cutZoneName(s, part.count == 4); isName && (!ok || len(after) <= len(rest)) {
			f.zone, rest, ok = zone, after, true
		}
		return rest, ok
	case part.letter == 'O', part.letter == 'Z' && part.count == 4:
		f.zone, rest, ok = cutZoneID(s)
		return rest, ok && strings.HasPrefix(s, "GMT")
	}
	count := part.count
	if part.letter == 'Z' && count < 4 {
		count = 2
	}
	if rest, ok = cutFolded(s, "Z"); ok && (part.letter == 'X' || part.letter == 'Z' && count == 5) {
		f.zone = time.UTC
		return rest, true
	}
	end := offsetLength(s, count)
	f.zone, ok = ParseZone(s[:end])
	return s[end:], ok
}

// offsetLength returns how much of s is an offset in the form that a count of X stands for, or 0.
func offsetLength(s string, count int) int {
	separator := [...]string{1: "", 3: ":", 5: ":"}[count]
	rest, _ := cutSign(s)
	pairs, most := 0, 2+count/4
	for before := ""; pairs < most && len(rest) < len(s); pairs, before = pairs+1, separator {
		after, ok := strings.CutPrefix(rest, before)
		if digits, _ := cutDigits(after); !ok || len(digits) < 2 {
			break
		}
		rest = after[2:]
	}
	if pairs < min(count, 2) {
		return 0
	}
	return len(s) - len(rest)
}

// HasZone reports whether text is a date and a time with a zone, as a cast reads it.
func HasZone(text string) bool {
	_, zone, _ := parseWritten(trim(text))
	return zone != nil
}
