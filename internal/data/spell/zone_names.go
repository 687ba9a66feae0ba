package spell

import (
	_ "embed"
	"strings"
	"sync"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
)

//go:embed zone_names.txt
var zoneNamesText string

// longestZoneName bounds the bytes of the names in zone_names.txt.
const longestZoneName = 64

type zoneNameTable struct {
	// written has a zone's short and long standard names, and then its summer ones.
	written map[string][]string
	// read has the zone that a name, in lower case, stands for.
	read map[string]string
}

var zoneNames = sync.OnceValue(func() zoneNameTable {
	table := zoneNameTable{map[string][]string{}, map[string]string{}}
	for line := range strings.Lines(zoneNamesText) {
		line = strings.TrimSpace(line)
		if zone, names, ok := strings.Cut(line, "="); ok {
			for name := range strings.SplitSeq(strings.ToLower(names), "|") {
				table.read[name] = zone
			}
		} else if parts := strings.Split(line, "|"); len(parts) == 5 {
			for zone := range strings.FieldsSeq(parts[4]) {
				table.written[zone] = parts[:4]
			}
		}
	}
	return table
})

// appendZoneName appends what the letter z stands for: PST, or Pacific Standard Time if long is set.
func appendZoneName(dst []byte, instant int64, zone *time.Location, long bool) []byte {
	names, ok := zoneNames().written[zone.String()]
	if !ok {
		return appendZoneID(dst, zone)
	}
	at := 0
	if isSummer(time.UnixMicro(instant).In(zone)) {
		at = 2
	}
	if long {
		at++
	}
	return append(dst, names[at]...)
}

// isSummer is IsDST, but for the zones whose database marks winter as the exception, as Ireland's does.
func isSummer(t time.Time) bool {
	_, offset := t.Zone()
	if _, end := t.ZoneBounds(); !end.IsZero() {
		if _, next := end.Zone(); end.IsDST() != t.IsDST() && next != offset {
			return offset > next
		}
	}
	return t.IsDST()
}

// appendZoneID appends a zone as Java names it, with any offset written in full: GMT+08:00 for GMT+8.
func appendZoneID(dst []byte, zone *time.Location) []byte {
	name := ZoneName(zone)
	sign := strings.IndexAny(name, "+-")
	if sign < 0 || strings.Contains(name, "/") {
		return append(dst, name...)
	}
	seconds := datetime.Offset(0, zone) / datetime.Second
	if dst = append(dst, name[:sign]...); seconds == 0 && sign > 0 {
		return dst
	}
	return appendOffset(dst, seconds, 'X', 5)
}

// cutZoneName reads the longest name that s starts with, of those that have several words or else of those that have one.
func cutZoneName(s string, long bool) (zone *time.Location, rest string, ok bool) {
	var room [longestZoneName]byte
	lower := room[:copy(room[:], s)]
	for i, c := range lower {
		if c-'A' < 26 {
			lower[i] = c | 0x20
		}
	}
	for end := len(lower); end > 0; end-- {
		if end < len(lower) && lower[end]-'a' < 26 {
			continue
		}
		if id, found := zoneNames().read[string(lower[:end])]; found && long == strings.Contains(s[:end], " ") {
			zone, ok = ParseZone(id)
			return zone, s[end:], ok
		}
	}
	return nil, s, false
}

// cutZoneID reads a region or an offset, for a pattern. Java's short names, such as PST, are neither.
func cutZoneID(s string) (zone *time.Location, rest string, ok bool) {
	end := strings.IndexFunc(s, func(c rune) bool {
		return c > 'z' || c|0x20 < 'a' && !strings.ContainsRune("0123456789/_+-:", c) || c == ']'
	})
	if end < 0 {
		end = len(s)
	}
	id := s[:end]
	if id == "" || id[0] < 'A' && !strings.Contains(id, ":") {
		return nil, s, false
	}
	zone, ok = ParseZone(id)
	return zone, s[end:], ok && (zone == time.UTC || zone.String() == id)
}
