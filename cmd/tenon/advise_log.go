package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tenon-sql/tenon/cmd/tenon/internal/process"
	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/eventlog"
	"github.com/tenon-sql/tenon/internal/report/eventlog/logfile"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// logMemory is what reading logs of any size keeps within.
const logMemory = 224 << 20

// logFlags are all that mean something for a job that has run.
var logFlags = []string{"event-log", "format", "fail-on", "output", "baseline", "write-baseline", "silent", "temp-dir"}

func (v *adviser) checkLogFlags(args []string) (err error) {
	if len(v.eventLogs) == 0 {
		return nil
	}
	v.command.Flags().Visit(func(flag *pflag.Flag) {
		if err == nil && !slices.Contains(logFlags, flag.Name) {
			err = usagef("--%s does not go with --event-log, which reads a job that has run and needs no SQL, tables or settings", flag.Name)
		}
	})
	switch {
	case len(args) > 0:
		return usagef("--event-log takes no SQL; to read several logs, give their folder or repeat the flag")
	case v.format == "html":
		return usagef("--event-log prints text, json or sarif")
	}
	return err
}

func (v *adviser) examineLogs(ctx context.Context) error {
	process.LimitMemory(logMemory)
	store := &storage.Store{Stdin: v.stdin, TempDir: v.flags.tempDir}
	defer func() { _ = store.Close() }()
	var logs []logfile.Log
	named := map[string]bool{}
	for _, path := range v.eventLogs {
		found, err := logfile.Find(ctx, store, path)
		if err != nil {
			return err
		}
		for _, log := range found {
			if place := filepath.Clean(log.Name); !named[place] {
				named[place], logs = true, append(logs, log)
			}
		}
	}
	advisor := eventlog.New(v.report, *cmp.Or(v.options.Floors, &check.DefaultFloors))
	for _, log := range logs {
		// Among several, one that cannot be read is a finding.
		if err := advisor.Read(ctx, log); err != nil && (len(logs) == 1 || ctx.Err() != nil) {
			return err
		}
	}
	advisor.Close()
	return nil
}
