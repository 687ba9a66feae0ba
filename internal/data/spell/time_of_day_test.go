package spell

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestTimesAreSpelledAndReadAsGoDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		since := time.Duration(random.Int64N(int64(24 * time.Hour))).Truncate([]time.Duration{time.Microsecond, time.Millisecond, time.Second}[random.IntN(3)])
		clock := time.Time{}.Add(since)
		if got, want := string(AppendTime(nil, int64(since))), clock.Format("15:04:05.999999"); got != want {
			t.Fatalf("%v is spelled %s, not %s", since, got, want)
		}
		for _, layout := range []string{"15:04:05.999999", "T15:4:5.000000", "3:04:05.999999 PM", "03:04:05.999999pm"} {
			if got, ok := ParseTime(clock.Format(layout)); !ok || got != int64(since) {
				t.Fatalf("%s is read as %v, %t", clock.Format(layout), time.Duration(got), ok)
			}
		}
	}
}

func TestEveryZoneNameIsRead(t *testing.T) {
	for name, id := range zoneNames().read {
		_, restOfShort, short := cutZoneName(name+" 2020", false)
		_, restOfLong, long := cutZoneName(name+" 2020", true)
		if (!short || restOfShort != " 2020") && (!long || restOfLong != " 2020") {
			t.Errorf("%q, which stands for %s, is not read", name, id)
		}
	}
}
