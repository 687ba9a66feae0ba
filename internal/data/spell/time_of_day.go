package spell

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/datetime"
)

// AppendTime appends a time of day as HH:mm:ss, with its fraction if it has one.
func AppendTime(dst []byte, nanos int64) []byte {
	clock := nanos / datetime.NanosPerMicro
	dst = datetime.AppendPadded(dst, clock/datetime.Hour, 2)
	dst = appendPair(appendPair(dst, ':', clock/datetime.Minute%60), ':', clock/datetime.Second%60)
	return appendDigitsAfterPoint(dst, nanos%datetime.NanosPerSecond, 9)
}

// ParseTime reads h:m[:s[.f]] or Th[:m[:s[.f]]], perhaps before AM or PM. It keeps six digits of the fraction.
func ParseTime(s string) (nanos int64, ok bool) {
	s, marked := strings.CutPrefix(s, "T")
	if marked && s != "" && s[0] <= ' ' {
		return 0, false
	}
	s, half := trim(s), ""
	if at := len(s) - len("am"); at > 0 && isOneOf(s[at:], "am", "pm") {
		s, half = trim(s[:at]), s[at:]
	}
	clock, zone, ok := parseClock(s)
	if hour := clock / datetime.Hour; half != "" {
		ok, clock = ok && hour >= 1 && hour <= 12, clock%(12*datetime.Hour)
		if isOneOf(half, "pm") {
			clock += 12 * datetime.Hour
		}
	}
	return clock * datetime.NanosPerMicro, ok && zone == "" && (marked || strings.Contains(s, ":"))
}

// ParseTime reads a time of day. A date or a zone in the text is left out of account.
func (p *Pattern) ParseTime(s string) (nanos int64, ok bool) {
	var f fields
	if rest, ok := f.cutParts(s, p.parts); !ok || rest != "" {
		return 0, false
	}
	clock, ok := f.clock()
	return clock*datetime.NanosPerMicro + f.get('S', 0)%datetime.NanosPerMicro, ok
}
