package datetime

import (
	"math"
	"testing"
	"time"
)

func TestAgreesWithPackageTime(t *testing.T) {
	check := func(days int64) {
		want := time.Unix(days*86400, 0).UTC()
		wantISOYear, wantWeek := want.ISOWeek()
		year, month, day := Civil(days)
		isoYear, week := ISOWeek(days)
		got := [...]int64{year, Year(days), month, day, DayOfYear(days), (Weekday(days) + 1) % 7, isoYear, week, Days(year, month, day)}
		for i, field := range []int{want.Year(), want.Year(), int(want.Month()), want.Day(), want.YearDay(), int(want.Weekday()), wantISOYear, wantWeek, int(days)} {
			if got[i] != int64(field) {
				t.Fatalf("%v: field %d is %d, want %d", want, i, got[i], field)
			}
		}
	}
	for days := range int64(daysPerEra) {
		check(days - daysPerEra/2)
	}
	for days := int64(math.MinInt32); days <= math.MaxInt32; days += 65537 {
		check(days)
	}
}
