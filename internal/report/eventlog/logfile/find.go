// Package logfile finds Spark's event logs, on disk or in S3, and reads their events in bounded memory, whatever their codec and
// however they are damaged.
package logfile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const inProgressSuffix = ".inprogress"

// singleName matches what Spark calls a log of one file, under each of its cluster managers.
var singleName = lazyregexp.New(`^(app-\d{14}-\d+|application_\d+_\d+|local-\d+|spark-[0-9a-f]{32})(_\d+)?(\.(zstd|lz4|snappy|lzf))?(\.inprogress)?(\.gz)?$`)

// Log is the event log of one application.
type Log struct {
	// Name is the path of the file or of the rolling folder, as the user would type it.
	Name string
	// InProgress says that Spark has not closed the log: the application still runs, or was killed.
	InProgress bool
	// Compacted says that the history server has dropped older events.
	Compacted bool

	parts []part
	// alone says that no other log was found, so a log without one event leaves nothing to report on.
	alone bool
}

// Find returns, ordered by name, the logs at a path: a file, a rolling folder, a .zip of the history server, or a folder or glob
// of many. Other files in a folder are passed over, but it is an error to find no log.
func Find(ctx context.Context, store *storage.Store, path string) ([]Log, error) {
	files, err := store.List(ctx, path)
	if err != nil {
		return nil, err
	}
	named := len(files) == 1 && files[0].Below == ""
	var parts []part
	for _, file := range files {
		whole := part{store: store, file: file}
		if !strings.HasSuffix(file.Path, ".zip") {
			parts = append(parts, whole)
			continue
		}
		entries, err := whole.entries(ctx)
		if errors.Is(err, errBadZip) && !named && !strings.HasPrefix(whole.base(), downloadPrefix) {
			continue
		} else if err != nil {
			return nil, err
		}
		parts = append(parts, entries...)
	}
	logs, err := logsAmong(ctx, parts)
	switch {
	case err != nil:
		return nil, err
	case len(logs) == 0 && named && len(parts) == 1 && parts[0].entry == nil:
		return nil, notALog(ctx, parts[0])
	case len(logs) == 0:
		return nil, fmt.Errorf("%s holds no Spark event log; give a log, or the folder that spark.eventLog.dir names", path)
	}
	if logs[0].alone = len(logs) == 1; named && parts[0].entry == nil {
		logs[0].Name = parts[0].path()
	}
	slices.SortFunc(logs, func(a, b Log) int { return strings.Compare(a.Name, b.Name) })
	return logs, nil
}

// logsAmong takes a file with Spark's own name for a log on trust, so that a ruined log is reported and not passed over.
func logsAmong(ctx context.Context, parts []part) ([]Log, error) {
	var logs []Log
	rolling := newRollingLogs(parts)
	for _, p := range parts {
		if !singleName().MatchString(p.base()) && !rolling.vouchesFor(p) {
			if found, _, err := p.sniff(ctx); err != nil {
				return nil, err
			} else if !found {
				continue
			}
		}
		if !rolling.add(p) {
			name := strings.TrimSuffix(p.base(), ".gz")
			logs = append(logs, Log{Name: p.path(), InProgress: strings.HasSuffix(name, inProgressSuffix), parts: []part{p}})
		}
	}
	return append(logs, rolling.logs()...), nil
}

func notALog(ctx context.Context, p part) error {
	_, cause, err := p.sniff(ctx)
	if err != nil {
		return err
	}
	return fmt.Errorf("%s is not a Spark event log: %w", p.path(), cause)
}
