package conf

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone database.
)

// ParseZone reads a time zone as Spark does: a region such as Europe/Paris, an offset such as +05:30
// or GMT-8, or one of Java's short names such as PST.
func ParseZone(name string) (*time.Location, error) {
	id := expandShortZone(name)
	if seconds, ok := parseOffset(id); ok {
		return time.FixedZone(name, seconds), nil
	}
	if zone, err := time.LoadLocation(id); err == nil && isJavaRegion(id) {
		return zone, nil
	}
	return nil, fmt.Errorf("unknown time zone %q: use a region such as Europe/Paris or an offset such as +01:00", name)
}

// isJavaRegion is false of the names that only LoadLocation, or a folder of zone files, gives a meaning.
func isJavaRegion(id string) bool {
	first, _, _ := strings.Cut(id, "/")
	return path.Clean(id) == id && !slices.Contains([]string{"Local", "localtime", "Factory", "ROC", "posixrules", "posix", "right"}, first)
}

func expandShortZone(name string) string {
	const shortZones = " Z=UTC UT=UTC EST=-05:00 MST=-07:00 HST=-10:00 ACT=Australia/Darwin AET=Australia/Sydney" +
		" AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka" +
		" CAT=Africa/Harare CNT=America/St_Johns CST=America/Chicago CTT=Asia/Shanghai EAT=Africa/Addis_Ababa" +
		" ECT=Europe/Paris IET=America/Indiana/Indianapolis IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia" +
		" NET=Asia/Yerevan NST=Pacific/Auckland PLT=Asia/Karachi PNT=America/Phoenix PRT=America/Puerto_Rico" +
		" PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh" +
		" SystemV/AST4=-04:00 SystemV/EST5=-05:00 SystemV/CST6=-06:00 SystemV/MST7=-07:00 SystemV/PST8=-08:00" +
		" SystemV/YST9=-09:00 SystemV/HST10=-10:00"
	for pair := range strings.FieldsSeq(shortZones) {
		if id, ok := strings.CutPrefix(pair, name+"="); ok {
			return id
		}
	}
	return name
}

// parseOffset reads ±h, ±hh, ±hhmm, ±hhmmss, ±h:m or ±h:mm:ss, after an optional UTC, GMT or UT.
func parseOffset(id string) (seconds int, ok bool) {
	at := strings.IndexAny(id, "+-")
	if at < 0 || at > 0 && id[:at] != "UTC" && id[:at] != "GMT" && id[:at] != "UT" {
		return 0, false
	}
	digits := id[at+1:]
	parts := strings.Split(digits, ":")
	if len(parts) == 1 && len(digits) == 4 {
		parts = []string{digits[:2], digits[2:]}
	} else if len(parts) == 1 && len(digits) == 6 {
		parts = []string{digits[:2], digits[2:4], digits[4:]}
	}
	if len(parts) == 3 && len(parts[1])+len(parts[2]) != len("mmss") {
		return 0, false
	}
	unit := 3600
	for _, part := range parts {
		n, err := strconv.ParseUint(part, 10, 8)
		if err != nil || len(part) > 2 || n > 59 || unit == 0 {
			return 0, false
		}
		seconds += int(n) * unit
		unit /= 60
	}
	if id[at] == '-' {
		return -seconds, seconds <= 18*3600
	}
	return seconds, seconds <= 18*3600
}

// LocalZoneID returns the name of the machine's time zone, and false if it has none.
func LocalZoneID() (string, bool) {
	name := time.Local.String()
	if name == "Local" {
		name, _ = os.Readlink("/etc/localtime")
	}
	if _, id, ok := strings.Cut(name, "zoneinfo/"); ok {
		name = id
	}
	_, err := ParseZone(name)
	return name, err == nil
}
