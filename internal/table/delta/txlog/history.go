package txlog

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
)

// The properties that say whether commits hold their own times, and from which version on.
const (
	inCommitTimesProperty = "delta.enableInCommitTimestamps"
	inCommitSinceProperty = "delta.inCommitTimestampEnablementVersion"
)

// Event is a commit as the table's history shows it.
type Event struct {
	Version int64
	Time    time.Time
	Info    CommitInfo
}

// timeline tells the times of some commits.
type timeline struct {
	// commits have file times that ascend by a millisecond at least.
	commits []commitFile
	// inCommitSince is the first version whose time is in its commit.
	inCommitSince int64
}

func newTimeline(commits []commitFile, latest *State) timeline {
	t := timeline{slices.Clone(commits), math.MaxInt64}
	previous := int64(math.MinInt64)
	for i := range t.commits {
		previous = max(previous+1, t.commits[i].Modified.UnixMilli())
		t.commits[i].time = time.UnixMilli(previous)
	}
	if properties := latest.Metadata.Configuration; strings.EqualFold(properties[inCommitTimesProperty], "true") {
		t.inCommitSince, _ = strconv.ParseInt(properties[inCommitSinceProperty], 10, 64) // without it, all have one
	}
	return t
}

func (t timeline) event(ctx context.Context, commit commitFile) (Event, error) {
	info, err := readCommitInfo(ctx, commit.File)
	if err != nil || commit.version < t.inCommitSince {
		return Event{commit.version, commit.time, info}, err
	} else if info.InCommitTimestamp == nil {
		return Event{}, fmt.Errorf("%s is damaged: the table has in-commit timestamps, and this commit has none", commit.Path)
	}
	return Event{commit.version, time.UnixMilli(*info.InCommitTimestamp), info}, nil
}

func (t timeline) timeOf(ctx context.Context, position int) (time.Time, error) {
	if commit := t.commits[position]; commit.version < t.inCommitSince {
		return commit.time, nil
	}
	event, err := t.event(ctx, t.commits[position])
	return event.Time, err
}

// countUntil returns how many of the commits come before the first that was made after a time.
func (t timeline) countUntil(ctx context.Context, when time.Time) (int, error) {
	low, high := 0, len(t.commits)
	// The two kinds of time need not agree, as when the files are copies, so only one kind is searched.
	if first := slices.IndexFunc(t.commits, func(c commitFile) bool { return c.version >= t.inCommitSince }); first >= 0 {
		at, err := t.timeOf(ctx, first)
		if err != nil {
			return 0, err
		} else if at.After(when) {
			high = first
		} else {
			low = first
		}
	}
	for low < high {
		middle := (low + high) / 2
		if at, err := t.timeOf(ctx, middle); err != nil {
			return 0, err
		} else if at.After(when) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low, nil
}

// History returns the commits that are left of those up to a state, the latest first. A negative limit is none.
func (l *Log) History(ctx context.Context, latest *State, limit int) (events []Event, err error) {
	listed, err := l.list(ctx, 0)
	if err != nil {
		return nil, err
	}
	t := newTimeline(listed.between(0, latest.Version), latest)
	if slices.Reverse(t.commits); limit >= 0 {
		t.commits = t.commits[:min(limit, len(t.commits))]
	}
	err = readAll(ctx, t.commits, t.event, func(event Event) error {
		events = append(events, event)
		return nil
	})
	return events, err
}

// VersionAt returns the one that the table had at a time, which must be from its earliest that can be read to the latest.
func (l *Log) VersionAt(ctx context.Context, latest *State, when time.Time) (int64, error) {
	listed, err := l.list(ctx, 0)
	if err != nil {
		return 0, err
	}
	t := newTimeline(listed.between(listed.earliest(), latest.Version), latest)
	if len(t.commits) == 0 {
		return 0, fmt.Errorf("the log of the Delta table %s has no commit left, so its versions have no times", l.Table)
	}
	when = time.UnixMilli(when.UnixMilli())
	count, err := t.countUntil(ctx, when)
	if err != nil {
		return 0, err
	}
	nearest := max(0, count-1)
	version := t.commits[nearest].version
	at, err := t.timeOf(ctx, nearest)
	switch {
	case err != nil:
		return 0, err
	case count == 0:
		return 0, diag.DeltaTimestampTooEarly.With(l.spell(when), l.spell(at), l.spell(at)).Errorf(
			"%s is before the earliest version of the Delta table %s that can be read: version %d is from %s", l.spell(when), l.Table, version, l.spell(at))
	case version == latest.Version && when.After(at):
		return 0, diag.DeltaTimestampTooLate.With(l.spell(when), l.spell(at), l.spell(at)).Errorf(
			"%s is after the latest version of the Delta table %s: version %d is from %s", l.spell(when), l.Table, version, l.spell(at))
	case version < latest.Version && when.After(at) && (count == len(t.commits) || t.commits[count].version != version+1):
		return 0, l.gapAt(version+1, latest.Version)
	}
	return version, nil
}

func (l *Log) spell(at time.Time) string {
	return string(spell.AppendTimestamp(nil, at.UnixMicro(), l.Settings.Zone))
}

// CheckVersion refuses one that is after a state or can no longer be built.
func (l *Log) CheckVersion(ctx context.Context, latest *State, version int64) error {
	if version >= 0 && version <= latest.Version && version >= latest.Checkpoint {
		return nil
	}
	listed, err := l.list(ctx, 0)
	if err != nil {
		return err
	}
	if earliest := listed.earliest(); version < earliest || version > latest.Version {
		return diag.DeltaVersionNotFound.With(version, earliest, latest.Version).Errorf(
			"the Delta table %s has no version %d that can be read: it has versions %d to %d", l.Table, version, earliest, latest.Version)
	}
	return nil
}
