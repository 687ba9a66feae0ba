package parquet

import (
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/datetime"
)

const (
	microsPerSecond = 1_000_000
	secondsPerDay   = 86_400
	microsPerDay    = secondsPerDay * microsPerSecond
	// unixJulianDay is the Julian day number of 1970-01-01.
	unixJulianDay = 2_440_588
	// gregorianStart is 1582-10-15, in days since 1970.
	gregorianStart = -141_427
	// zoneRulesStart is 1900-01-01, before which Java's old calendar knew no change in a zone's offset.
	zoneRulesStart = -25_567 * microsPerDay
)

// calendar says whether a file counts old dates in the Julian calendar, as Spark did before 3.0.
type calendar struct {
	julian, julianInt96 bool
	zone                *time.Location
}

func calendarOf(properties map[string]string, settings *conf.Settings) calendar {
	version, bySpark := properties["org.apache.spark.version"]
	_, julian := properties["org.apache.spark.legacyDateTime"]
	_, julianInt96 := properties["org.apache.spark.legacyINT96"]
	c := calendar{
		julian:      bySpark && (version < "3.0.0" || julian),
		julianInt96: bySpark && (version < "3.1.0" || julianInt96),
		zone:        settings.Zone,
	}
	if name, ok := properties["org.apache.spark.timeZone"]; ok {
		if zone, err := conf.ParseZone(name); err == nil {
			c.zone = zone
		}
	}
	return c
}

// rebaseDays returns the day that has the same year, month and day in the Gregorian calendar as days has in the old one.
func rebaseDays(days int64) int64 {
	if days >= gregorianStart {
		return days
	}
	// Count in cycles of four years from the 1st of March of year 0, so that a leap day ends its year.
	const daysPerCycle, unixDayFromYearZero = 4*365 + 1, 719_470
	elapsed := days + unixDayFromYearZero
	year := datetime.FloorDiv(4*elapsed+3, daysPerCycle)
	dayOfYear := elapsed - datetime.FloorDiv(daysPerCycle*year, 4)
	return time.Date(int(year), time.March, 1+int(dayOfYear), 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
}

// rebaseMicros returns the instant that shows the same wall clock in the Gregorian calendar as micros does in the old one.
func (c calendar) rebaseMicros(micros int64) int64 {
	if micros >= zoneRulesStart {
		return micros
	}
	wall := micros + c.standardOffset()*microsPerSecond
	days := datetime.FloorDiv(wall, microsPerDay)
	clock := wall - days*microsPerDay
	return time.Date(1970, time.January, 1+int(rebaseDays(days)), 0, 0, int(clock/microsPerSecond), 0, c.zone).UnixMicro() +
		clock%microsPerSecond
}

// standardOffset returns the zone's present offset in seconds, without daylight saving.
func (c calendar) standardOffset() int64 {
	const afterLastRuleChange = 2037
	_, january := time.Date(afterLastRuleChange, time.January, 1, 0, 0, 0, 0, c.zone).Zone()
	_, july := time.Date(afterLastRuleChange, time.July, 1, 0, 0, 0, 0, c.zone).Zone()
	return int64(min(january, july))
}
