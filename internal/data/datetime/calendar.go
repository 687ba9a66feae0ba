// Package datetime is arithmetic on the proleptic Gregorian calendar.
//
// A date is days since 1970-01-01. An instant is microseconds since the epoch,
// and a local time is the instant at which a clock in UTC shows the same.
package datetime

import "time"

// Lengths of time, in microseconds.
const (
	Millisecond = 1000
	Second      = 1000 * Millisecond
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour
)

// The calendar repeats every era of 400 years. Years are counted from March, so that the leap day comes last,
// and from so many eras ago that every 32-bit date is positive.
const (
	daysPerEra = 146097
	erasBack   = 15000
	epochDay   = 719468 + erasBack*daysPerEra
)

// Civil returns the year, month and day of a date.
func Civil(days int64) (year, month, day int64) {
	quarters := 4*uint64(days+epochDay) + 3
	century, inCentury := quarters/daysPerEra, quarters%daysPerEra|3
	inYear := inCentury % 1461 / 4
	fromMarch := (5*inYear + 2) / 153
	winter := (fromMarch + 6) >> 4 // 1 for January and February
	return int64(100*century+inCentury/1461+winter) - 400*erasBack, int64(fromMarch + 3 - 12*winter), int64(inYear - (153*fromMarch+2)/5 + 1)
}

// Year is Civil for the year alone.
func Year(days int64) int64 {
	const marchToJanuary = 306
	quarters := 4*uint64(days+epochDay) + 3
	inCentury := uint32(quarters%daysPerEra) | 3
	return int64(100*(quarters/daysPerEra)+uint64((inCentury+1461-4*marchToJanuary)/1461)) - 400*erasBack
}

// Days returns the date with the given year, month from 1 to 12, and day.
func Days(year, month, day int64) int64 {
	if month <= 2 {
		year, month = year-1, month+12
	}
	era := FloorDiv(year, 400)
	year -= 400 * era
	return (era+erasBack)*daysPerEra + 365*year + year/4 - year/100 + (153*(month-3)+2)/5 + day - 1 - epochDay
}

// MonthLength returns the number of days in a month.
func MonthLength(year, month int64) int64 {
	switch {
	case month != 2:
		return 30 + (month+month/8)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// Date is Days for fields that may not be a date, or not one that fits in 32 bits.
func Date(year, month, day int64) (days int64, ok bool) {
	days = Days(year, month, day)
	return days, month >= 1 && month <= 12 && day >= 1 && day <= MonthLength(year, month) && days == int64(int32(days))
}

// AddMonths moves a date by whole months, stopping at the end of a month that is too short.
func AddMonths(days, months int64) int64 {
	year, month, day := Civil(days)
	months += 12*year + month - 1
	year, month = FloorDiv(months, 12), FloorMod(months, 12)+1
	return Days(year, month, min(day, MonthLength(year, month)))
}

// Weekday returns 0 for a Monday and 6 for a Sunday.
func Weekday(days int64) int64 { return FloorMod(days+3, 7) }

// DayOfYear returns 1 for the first of January.
func DayOfYear(days int64) int64 {
	year, _, _ := Civil(days)
	return days - Days(year, 1, 1) + 1
}

// ISOWeek returns the ISO 8601 week of a date and the year that the week belongs to.
func ISOWeek(days int64) (year, week int64) {
	thursday := days - Weekday(days) + 3
	year, _, _ = Civil(thursday)
	return year, (DayOfYear(thursday)-1)/7 + 1
}

// FloorDiv divides by a positive b, rounding down.
func FloorDiv(a, b int64) int64 { return a/b + a%b>>63 }

// FloorMod is the remainder of FloorDiv.
func FloorMod(a, b int64) int64 { return a%b + a%b>>63&b }

// Split returns the date of a local time and the microseconds since its midnight.
func Split(local int64) (days, clock int64) { return FloorDiv(local, Day), FloorMod(local, Day) }

// Join is the inverse of Split. It is not ok if the result is beyond 64 bits.
func Join(days, clock int64) (local int64, ok bool) {
	local = days*Day + clock
	return local, FloorDiv(local, Day) == days+FloorDiv(clock, Day)
}

// Offset returns by how many microseconds a zone's clocks are ahead of UTC at an instant.
func Offset(instant int64, zone *time.Location) int64 {
	if zone == time.UTC {
		return 0
	}
	_, seconds := time.UnixMicro(instant).In(zone).Zone()
	return int64(seconds) * Second
}

// ToLocal returns what a zone's clocks show at an instant.
func ToLocal(instant int64, zone *time.Location) int64 { return instant + Offset(instant, zone) }

// FromLocal returns the instant at which a zone's clocks show a local time. As in Java, a time that is skipped
// or repeated is read with the offset from before the change.
func FromLocal(local int64, zone *time.Location) int64 {
	before, after := Offset(local-Day, zone), Offset(local+Day, zone)
	if before != after && Offset(local-before, zone) != before && Offset(local-after, zone) == after {
		return local - after
	}
	return local - before
}

// FromLocalNear is FromLocal for a time that was computed from an instant: a repeated time keeps that instant's offset.
func FromLocalNear(local, instant int64, zone *time.Location) int64 {
	if offset := Offset(instant, zone); Offset(local-offset, zone) == offset {
		return local - offset
	}
	return FromLocal(local, zone)
}
