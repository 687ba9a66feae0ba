package delta

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	// Each lost race is another writer's commit, so a writer gives up only where something is badly wrong.
	mostAttempts = 10_000
	// longestPause bounds the random wait after a lost race, which keeps the losers from colliding again.
	longestPause = 100 * time.Millisecond
	// mostUnexplained is how often a version may be taken by a commit that the log does not list.
	mostUnexplained = 10
)

// tip is the latest version that a transaction knows of.
type tip struct {
	version int64
	// at is its time in milliseconds. It is known only for a table with in-commit timestamps.
	at int64
}

func tipOf(commit txlog.Commit) tip {
	if info := infoOf(commit); info.InCommitTimestamp != nil {
		return tip{commit.Version, *info.InCommitTimestamp}
	}
	return tip{commit.Version, commit.Modified.UnixMilli()}
}

func infoOf(commit txlog.Commit) txlog.CommitInfo {
	for _, action := range commit.Actions {
		if action.CommitInfo != nil {
			return *action.CommitInfo
		}
	}
	return txlog.CommitInfo{}
}

// commit makes the next version, after any that other writers have made and that do not conflict with it.
// As in Delta, a transaction that changes nothing makes none.
func (t *transaction) commit(ctx context.Context) error {
	if len(t.adds)+len(t.removed) == 0 && !t.defines() && t.progress == nil {
		return nil
	}
	latest, err := t.firstTip(ctx)
	if err != nil {
		return err
	}
	id, unexplained := uuid.NewString(), 0
	for attempt := range mostAttempts {
		lost := latest.version
		if latest, err = t.catchUp(ctx, latest); err != nil {
			return err
		}
		if attempt > 0 && latest.version == lost {
			if unexplained++; unexplained == mostUnexplained {
				return refusal(t.log, fmt.Errorf("the name of version %d is taken by something that is no commit", lost+1))
			}
		}
		if outcome, err := t.put(ctx, latest, id); outcome != storage.Taken {
			return t.conclude(ctx, latest.version+1, outcome, err)
		}
		time.Sleep(rand.N(min(time.Duration(attempt+1)*2*time.Millisecond, longestPause)))
	}
	return refusal(t.log, fmt.Errorf("other writers committed first %d times in a row", mostAttempts))
}

func (t *transaction) firstTip(ctx context.Context) (tip, error) {
	if t.base == nil {
		return tip{version: -1}, nil
	} else if !t.next.hasCommitTimestamps() {
		return tip{version: t.base.state.Version}, nil
	}
	commits, err := t.log.CommitsAfter(ctx, t.base.state.Version-1)
	if err != nil {
		return tip{}, err
	} else if len(commits) == 0 {
		return tip{}, t.errReplaced()
	}
	return tipOf(commits[0]), nil
}

func (s *Snapshot) hasCommitTimestamps() bool {
	return s != nil && s.config().Bool(policy.CommitTimestamps, false) && s.state.Protocol.Has("inCommitTimestamp")
}

// catchUp checks the commits that follow a version, and returns the last.
func (t *transaction) catchUp(ctx context.Context, latest tip) (tip, error) {
	winners, err := t.log.CommitsAfter(ctx, latest.version)
	if err != nil {
		return latest, err
	}
	for _, winner := range winners {
		if err := t.checkAgainst(ctx, winner); err != nil {
			return latest, err
		}
		latest = tipOf(winner)
	}
	return latest, t.checkAnchor(ctx)
}

func (t *transaction) put(ctx context.Context, latest tip, id string) (storage.Outcome, error) {
	var text bytes.Buffer
	lines := json.NewEncoder(&text)
	lines.SetEscapeHTML(false)
	for _, action := range t.actions(latest, id) {
		if err := lines.Encode(action); err != nil {
			return storage.Failed, err
		}
	}
	return t.log.Store.PutIfAbsent(ctx, t.log.Path(txlog.CommitName(latest.version+1)), text.Bytes())
}

// conclude reports what became of a version. Once readers see it, nothing that goes wrong fails the statement.
func (t *transaction) conclude(ctx context.Context, version int64, outcome storage.Outcome, err error) error {
	t.mayBeCommitted = outcome != storage.Failed
	switch outcome {
	case storage.Unsettled:
		return fmt.Errorf("version %d of %s may or may not have been committed, so look at its history before you try again: %w", version, t.log.Table, err)
	case storage.Failed:
		return err
	}
	if err != nil {
		t.warn("version %d of %s is committed, but may not outlast a loss of power: %v", version, err)
	}
	if err := t.checkpointIfDue(ctx, version); err != nil {
		t.warn("version %d of %s is committed, but its checkpoint failed: %v", version, err)
	}
	return nil
}

func (t *transaction) warn(format string, version int64, cause error) {
	if warn := t.next.spec.Warn; warn != nil {
		warn(fmt.Sprintf(format, version, t.log.Table, cause))
	}
}

// actions returns the commit that would follow a version.
func (t *transaction) actions(latest tip, id string) []txlog.Action {
	now := time.Now().UnixMilli()
	info := t.commitInfo(now, id)
	if t.next.hasCommitTimestamps() {
		info.InCommitTimestamp = new(max(now, latest.at+1))
	}
	actions := []txlog.Action{{CommitInfo: info}}
	if next := t.next.state; t.defines() {
		metadata := next.Metadata
		if t.base != nil && t.next.hasCommitTimestamps() && !t.base.hasCommitTimestamps() {
			metadata.Configuration = maps.Clone(metadata.Configuration)
			metadata.Configuration[policy.CommitTimestampsFrom] = strconv.FormatInt(latest.version+1, 10)
			metadata.Configuration[policy.CommitTimestampsSince] = strconv.FormatInt(*info.InCommitTimestamp, 10)
		}
		if actions = append(actions, txlog.Action{Metadata: &metadata}); t.base == nil || !reflect.DeepEqual(next.Protocol, t.base.state.Protocol) {
			actions = append(actions, txlog.Action{Protocol: &next.Protocol})
		}
	}
	if t.progress != nil {
		actions = append(actions, txlog.Action{Txn: &txlog.Txn{AppID: t.progress.AppID, Version: t.progress.Version, LastUpdated: &now}})
	}
	for _, file := range t.removed {
		actions = append(actions, txlog.Action{Remove: t.base.state.Files[file].Removal(now)})
	}
	for _, add := range t.adds {
		actions = append(actions, txlog.Action{Add: add})
	}
	for _, change := range t.changes {
		actions = append(actions, txlog.Action{CDC: change})
	}
	return actions
}
