package logfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

const (
	folderPrefix = "eventlog_v2_"
	statusPrefix = "appstatus_"
)

// copyName matches a part with some other suffix, such as a compaction under way.
var copyName = lazyregexp.New(`^events_\d+_([^.]+)\.`)

// Spark leaves no dot in the name of an application.
var eventsName = lazyregexp.New(`^events_(\d{1,18})_([^.]+)(?:\.(?:zstd|lz4|snappy|lzf))?(\.compact)?(?:\.gz)?$`)

// application tells apart the rolling logs whose files were copied into one folder.
type application struct{ folder, id string }

// numbered is an events_N file.
type numbered struct {
	part
	application
	compact bool
}

func parseEventsName(p part) (numbered, bool) {
	match := eventsName().FindStringSubmatch(p.base())
	if match == nil {
		return numbered{}, false
	}
	p.number, _ = strconv.ParseInt(match[1], 10, 64)
	return numbered{part: p, application: application{p.folder(), match[2]}, compact: match[3] != ""}, true
}

// rollingLogs gathers files into the logs that they are parts of.
type rollingLogs struct {
	// inProgress has an entry for each appstatus file.
	inProgress map[application]bool
	files      map[application][]numbered
}

func newRollingLogs(parts []part) rollingLogs {
	r := rollingLogs{inProgress: map[application]bool{}, files: map[application][]numbered{}}
	for _, p := range parts {
		status, isStatus := strings.CutPrefix(p.base(), statusPrefix)
		id, open := strings.CutSuffix(status, inProgressSuffix)
		if app := (application{p.folder(), id}); isStatus && !strings.Contains(id, ".") {
			r.inProgress[app], r.files[app] = open, nil
		}
	}
	return r
}

func (a application) hasSparksFolder() bool { return strings.HasPrefix(baseOf(a.folder), folderPrefix) }

// vouchesFor reports whether a file's name and place show that it is a part of a log.
func (r rollingLogs) vouchesFor(p part) bool {
	file, ok := parseEventsName(p)
	_, hasStatus := r.inProgress[file.application]
	return ok && (hasStatus || file.hasSparksFolder())
}

// add reports whether a file belongs to a rolling log, as a part or as a leftover copy of one.
func (r rollingLogs) add(p part) bool {
	if file, ok := parseEventsName(p); ok {
		r.files[file.application] = append(r.files[file.application], file)
		return true
	}
	match := copyName().FindStringSubmatch(p.base())
	return match != nil && r.files[application{p.folder(), match[1]}] != nil
}

func (r rollingLogs) logs() []Log {
	inFolder := map[string]int{}
	for app := range r.files {
		inFolder[app.folder]++
	}
	var logs []Log
	for app, files := range r.files {
		log := Log{Name: app.folder, InProgress: r.inProgress[app]}
		slices.SortStableFunc(files, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
		for _, file := range files {
			switch {
			case file.compact: // it stands for all the files up to its number
				log.Compacted, log.parts = true, []part{file.part}
			case len(log.parts) == 0 || log.parts[len(log.parts)-1].number < file.number: // not an unpacked copy
				log.parts = append(log.parts, file.part)
			}
		}
		if len(files) == 0 && !app.hasSparksFolder() {
			continue
		}
		if _, hasStatus := r.inProgress[app]; len(files) > 0 && (inFolder[app.folder] > 1 || !hasStatus && !app.hasSparksFolder()) {
			log.Name = log.parts[0].path()
		}
		logs = append(logs, log)
	}
	return logs
}
