package conf

import (
	"strings"
	"testing"
	"time"
)

func TestSetGetReset(t *testing.T) {
	for _, c := range []struct{ key, initial, value, want, bad string }{
		{"spark.sql.autoBroadcastJoinThreshold", "10485760", "8k", "8192", "lots"},
		{"spark.sql.adaptive.autoBroadcastJoinThreshold", "10485760", "-1", "-1", "1q"},
		{"spark.sql.join.preferSortMergeJoin", "true", " FALSE ", "false", "0"},
		{"spark.sql.shuffle.partitions", "200", "4", "4", "0"},
		{"spark.sql.sources.fileCompressionFactor", "1.0", "2.5", "2.5", "NaN"},
		{"spark.sql.session.timeZone", time.Local.String(), "Asia/Tokyo", "Asia/Tokyo", "Mars/Olympus"},
	} {
		s := Default()
		expect := func(when, want string) {
			if got, _ := s.Get(c.key); got != want {
				t.Errorf("%s %s is %q, want %q", c.key, when, got, want)
			}
		}
		if known, err := s.Set(c.key, c.value); !known || err != nil {
			t.Errorf("Set(%s) = %v, %v", c.key, known, err)
		}
		expect("after Set", c.want)
		if _, err := s.Set(c.key, c.bad); err == nil || !strings.Contains(err.Error(), c.key) {
			t.Errorf("Set(%s, %q) gives %v, want an error that names the key", c.key, c.bad, err)
		}
		expect("after a bad value", c.want)
		for _, entry := range s.List() {
			if entry.Changed != (entry.Key == c.key) {
				t.Errorf("after setting %s: %+v", c.key, entry)
			}
		}
		s.Reset(c.key)
		expect("after Reset", c.initial)
	}
}

func TestUnknownKeyIsNoError(t *testing.T) {
	s := Default()
	if known, err := s.Set("spark.executor.memory", "4g"); known || err != nil {
		t.Errorf("got %v, %v", known, err)
	}
}

func TestParseZone(t *testing.T) {
	winter := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, minutes := range map[string]int{"UTC": 0, "Z": 0, "+05:30": 330, "-8": -480, "+0100": 60, "GMT+1": 60, "UTC-3:00": -180, "PST": -480, "Europe/Paris": 60} {
		zone, err := ParseZone(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, offset := winter.In(zone).Zone(); offset != minutes*60 {
			t.Errorf("%s is %d s from UTC, want %d min", name, offset, minutes)
		}
	}
	for _, name := range []string{"", "Local", "+19", "+1:60", "+", "+1:2:3:4", "../etc/passwd"} {
		if _, err := ParseZone(name); err == nil {
			t.Errorf("ParseZone(%q) succeeds", name)
		}
	}
}
