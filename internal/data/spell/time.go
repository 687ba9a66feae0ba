package spell

import (
	"strings"
	"sync"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
)

// AppendDate appends a date as yyyy-MM-dd. A year outside 0 to 9999 has a sign.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := datetime.Civil(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	} else if year > 9999 {
		dst = append(dst, '+')
	}
	return appendPair(appendPair(datetime.AppendPadded(dst, year, 4), '-', month), '-', day)
}

func appendPair(dst []byte, separator byte, n int64) []byte {
	return append(dst, separator, byte('0'+n/10), byte('0'+n%10))
}

// AppendTimestamp appends an instant as the zone's clocks show it. A timestamp without a zone takes time.UTC.
func AppendTimestamp(dst []byte, micros int64, zone *time.Location) []byte {
	days, clock := datetime.Split(micros)
	carry, clock := datetime.Split(clock + datetime.Offset(micros, zone))
	dst = appendPair(AppendDate(dst, days+carry), ' ', clock/datetime.Hour)
	dst = appendPair(appendPair(dst, ':', clock/datetime.Minute%60), ':', clock/datetime.Second%60)
	return appendFraction(dst, clock%datetime.Second)
}

// appendFraction appends microseconds as the fraction of a second, without zeros at the end.
func appendFraction(dst []byte, micros int64) []byte { return appendDigitsAfterPoint(dst, micros, 6) }

func appendDigitsAfterPoint(dst []byte, digits int64, width int) []byte {
	if digits == 0 {
		return dst
	}
	for ; digits%10 == 0; digits /= 10 {
		width--
	}
	return datetime.AppendPadded(append(dst, '.'), digits, width)
}

// cutNumber reads a separator and then one or two digits.
func cutNumber(s string, separator byte) (n int64, rest string, ok bool) {
	if s == "" || s[0] != separator {
		return 0, s, false
	}
	digits, rest := cutDigits(s[1:])
	return valueOf(digits), rest, len(digits) == 1 || len(digits) == 2
}

// cutDate reads [±]yyyy[-m[-d]]. Only a whole date may be followed by anything, and that starts with a space or T.
func cutDate(s string, yearDigits int) (days int64, rest string, ok bool) {
	s, negative := cutSign(s)
	digits, s := cutDigits(s)
	year, month, day := valueOf(digits), int64(1), int64(1)
	if negative {
		year = -year
	}
	ok = len(digits) >= 4 && len(digits) <= yearDigits
	if ok && s != "" {
		month, s, ok = cutNumber(s, '-')
	}
	if ok && s != "" {
		day, s, ok = cutNumber(s, '-')
	}
	days, valid := datetime.Date(year, month, day)
	return days, s, ok && valid && (s == "" || s[0] == ' ' || s[0] == 'T')
}

// ParseDate reads yyyy, yyyy-m or yyyy-m-d. What follows a whole date after a space or T is ignored.
func ParseDate(s string) (days int64, ok bool) {
	days, _, ok = cutDate(trim(s), 7)
	return days, ok
}

// cutFraction reads the digits after a point as microseconds, and drops any beyond those.
func cutFraction(s string) (micros int64, rest string) {
	digits, rest := cutDigits(s)
	digits = digits[:min(len(digits), 6)]
	return valueOf(digits) * decimal.NarrowPow10(6-len(digits)), rest
}

// parseClock reads h[:m[:s[.f][zone]]].
func parseClock(s string) (clock int64, zone string, ok bool) {
	digits, s := cutDigits(s)
	var minute, second, micros int64
	hour := valueOf(digits)
	ok = len(digits) == 1 || len(digits) == 2
	if ok && s != "" {
		minute, s, ok = cutNumber(s, ':')
	}
	if ok && s != "" {
		second, s, ok = cutNumber(s, ':')
	}
	if s != "" && s[0] == '.' {
		micros, s = cutFraction(s[1:])
	}
	clock = hour*datetime.Hour + minute*datetime.Minute + second*datetime.Second + micros
	return clock, trimAsJava(s), ok && hour < 24 && minute < 60 && second < 60
}

// parseWritten reads a date with an optional time, and the zone if one is written.
func parseWritten(s string) (local int64, zone *time.Location, ok bool) {
	days, rest, ok := cutDate(s, 6)
	var clock int64
	if ok && rest != "" {
		clock, zone, ok = parseZonedClock(rest[1:])
	}
	local, fits := datetime.Join(days, clock)
	return local, zone, ok && fits
}

func parseZonedClock(s string) (clock int64, zone *time.Location, ok bool) {
	clock, name, ok := parseClock(s)
	if ok && name != "" {
		zone, ok = ParseZone(name)
	}
	return clock, zone, ok
}

// ParseTimestamp reads a date with an optional time and zone, or a time of today. The default zone is the one given.
func ParseTimestamp(s string, zone *time.Location) (micros int64, ok bool) {
	marked := strings.HasPrefix(s, "T")
	s = trim(s)
	micros, written, ok := parseWritten(s)
	timeOnly := !ok && (marked || !strings.HasPrefix(s, "T") && strings.Contains(s[:min(len(s), 3)], ":"))
	if timeOnly {
		micros, written, ok = parseZonedClock(strings.TrimPrefix(s, "T"))
	}
	if written != nil {
		zone = written
	}
	if timeOnly {
		today, _ := datetime.Split(datetime.ToLocal(time.Now().UnixMicro(), zone))
		micros += today * datetime.Day
	}
	return datetime.FromLocal(micros, zone), ok
}

// ParseTimestampNTZ reads a date with an optional time. A zone is allowed and ignored.
func ParseTimestampNTZ(s string) (micros int64, ok bool) {
	micros, _, ok = parseWritten(trim(s))
	return micros, ok
}

// zones keeps the zones that data has named, of which there are only so many.
var zones sync.Map

// ParseZone is conf.ParseZone for names that come with every row.
func ParseZone(name string) (*time.Location, bool) {
	if name == "Z" || name == "UTC" {
		return time.UTC, true
	}
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), true
	}
	name = strings.Clone(name)
	zone, err := conf.ParseZone(name)
	if err != nil {
		return nil, false
	}
	zones.Store(name, zone)
	return zone, true
}
