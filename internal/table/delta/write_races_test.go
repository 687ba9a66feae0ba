package delta_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

// race runs eight writers, each with a store of its own.
func (d *desk) race(work func(own *desk, writer int) error) {
	var group sync.WaitGroup
	for writer := range 8 {
		own := deskAt(d.T, d.spec.Path)
		group.Go(func() {
			if err := work(own, writer); err != nil || len(own.warnings) > 0 {
				d.Errorf("writer %d: error %v, warnings %q", writer, err, own.warnings)
			}
		})
	}
	group.Wait()
}

func onDiskAndInS3(t *testing.T, test func(d *desk)) {
	t.Run("disk", func(t *testing.T) { test(newDesk(t)) })
	t.Run("S3", func(t *testing.T) {
		s3mock.Start(t)
		test(deskAt(t, "s3://lake/t"))
	})
}

func TestEightWritersLoseNoCommit(t *testing.T) {
	onDiskAndInS3(t, func(d *desk) {
		const each = 3
		d.keyed("delta.enableInCommitTimestamps=true", "").race(func(own *desk, writer int) error {
			for i := range each {
				s, err := delta.Open(own.Context(), own.spec, &own.settings)
				if err == nil {
					err = own.write(s, catalog.Append, "", fmt.Sprint(writer*each+i, ",a"))
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		want, last := "", int64(0)
		commits, err := d.log().CommitsAfter(d.Context(), 0)
		d.ok(err)
		for k, commit := range commits {
			at := *commit.Actions[0].CommitInfo.InCommitTimestamp
			if at <= last {
				d.Errorf("version %d is not later than the one before", commit.Version)
			}
			want, last = fmt.Sprint(want, " ", k, ",a"), at
		}
		d.holds(8*each, want)
	})
}

func TestRacingEditsConflictOrTakeTurns(t *testing.T) {
	onDiskAndInS3(t, func(d *desk) {
		// Each writer adds one to the only row, and tries again after a conflict.
		d.keyed("", "0,a").race(func(own *desk, _ int) error {
			for {
				s, err := delta.Open(own.Context(), own.spec, &own.settings)
				if err != nil {
					return err
				}
				k := s.Version().ID
				if err := own.merge(s, catalog.Operation{}, fmt.Sprintf("%d>%d,a", k, k+1)); !diag.Is(err, diag.DeltaConcurrentDeleteRead) {
					return err
				}
			}
		})
		d.holds(8, "8,a")
	})
}

func TestOneOfRacingCreationsWins(t *testing.T) {
	onDiskAndInS3(t, func(d *desk) {
		var winners atomic.Int64
		definition := d.definition("k INT, p STRING", "p", "")
		d.race(func(own *desk, _ int) error {
			err := own.define(definition, nil, "1,a")
			if err == nil {
				winners.Add(1)
			} else if diag.Is(err, diag.DeltaProtocolChanged) {
				return nil
			}
			return err
		})
		if d.holds(0, "1,a"); winners.Load() != 1 {
			d.Errorf("%d writers made the table", winners.Load())
		}
	})
}

// act does something such as "merge -1" to a version.
func (d *desk) act(s *delta.Snapshot, what string) error {
	definition := s.Definition()
	switch verb, rest, _ := strings.Cut(what, " "); verb {
	case "merge":
		return d.merge(s, catalog.Operation{}, rest)
	case "once":
		return d.write(s, catalog.Append, "txnAppId="+rest+" txnVersion=1", "9,z")
	case "replace":
		return d.define(definition, s, rest)
	case "unread": // deletes the first row of the first file
		target, err := s.Target(catalog.Operation{Name: "DELETE", Edits: true})
		if err != nil {
			return err
		}
		return d.send(target, catalog.Append, slices.Concat(s.Schema(), catalog.EditFields), "0,x,0,2")
	case "set":
		definition.Properties = settingsIn(rest)
	case "check":
		definition.Checks = []catalog.Check{{Name: "small", Condition: rest}}
	default:
		return d.write(s, catalog.WriteMode(verb), "", rest)
	}
	return s.Redefine(d.Context(), definition, catalog.Operation{Name: "SET TBLPROPERTIES"})
}

func TestTheLoserOfARace(t *testing.T) {
	// The table starts as "1,a 2,a 5,b". The outcome is its rows in the end, or the class of the loser's error.
	for _, test := range []struct{ winner, loser, outcome string }{
		{"append 3,a", "append 4,a", "1,a 2,a 3,a 4,a 5,b"},
		{"overwrite 3,a", "append 4,a", "3,a 4,a"},
		{"append 9,a", "merge -1", "2,a 5,b 9,a"},
		{"merge 5>6,b", "merge -1", "2,a 6,b"},
		{"append 6,b", "overwrite-partitions 3,a", "3,a 5,b 6,b"},
		{"append 3,a", "set owner=me", "1,a 2,a 3,a 5,b"},
		{"once a", "once b", "1,a 2,a 5,b 9,z 9,z"},
		{"append 1,c", "merge -1", "DELTA_CONCURRENT_APPEND"},
		{"append 7,c", "merge -7 +7,c", "DELTA_CONCURRENT_APPEND"},
		{"append 7,c", "merge +7,c", "DELTA_CONCURRENT_APPEND"},
		{"append 7,c", "overwrite 8,a", "DELTA_CONCURRENT_APPEND"},
		{"append 7,c", "replace 8,a", "DELTA_CONCURRENT_APPEND"},
		{"append 7,c", "overwrite-partitions 8,c", "DELTA_CONCURRENT_APPEND"},
		{"append 7,c", "check k < 6", "DELTA_CONCURRENT_APPEND"},
		{"merge -1 -2", "merge -2", "DELTA_CONCURRENT_DELETE_READ"},
		{"merge -5", "overwrite 8,a", "DELTA_CONCURRENT_DELETE_READ"},
		{"merge -2", "unread", "DELTA_CONCURRENT_DELETE_DELETE"},
		{"set owner=me", "append 4,a", "DELTA_METADATA_CHANGED"},
		{"check k < 6", "append 7,a", "DELTA_PROTOCOL_CHANGED"},
		{"once a", "once a", "DELTA_CONCURRENT_TRANSACTION"},
	} {
		t.Run(test.winner+" then "+test.loser, func(t *testing.T) {
			d := newDesk(t).keyed("", "1,a 2,a 5,b")
			stale := d.open()
			if d.ok(d.act(d.open(), test.winner)); strings.HasPrefix(test.outcome, "DELTA") {
				d.refusesWholly(test.outcome, func() error { return d.act(stale, test.loser) })
				return
			}
			d.ok(d.act(stale, test.loser))
			d.holds(2, test.outcome)
		})
	}
}

func TestNothingIsCommittedToATableThatHasGone(t *testing.T) {
	d := newDesk(t).keyed("", "1,a")
	stale := d.open()
	d.spec.Store.Fault = func(op storage.Op, _ string) error {
		if op == storage.OpSync {
			return os.RemoveAll(d.log().Path(""))
		}
		return nil
	}
	d.refuses(d.write(stale, catalog.Append, "", "2,a"), "has left its log")
	d.refusesWholly("has left its log", func() error { return d.write(stale, catalog.Append, "", "2,a") })
}

// failStep fails an access, and if the process is to seem killed, all after it.
func (d *desk) failStep(step int64, killed bool) (reached func() bool) {
	var steps atomic.Int64
	d.spec.Store.Fault = func(storage.Op, string) error {
		if n := steps.Add(1); n == step || killed && n > step {
			return errors.New("injected failure")
		}
		return nil
	}
	return func() bool { d.spec.Store.Fault = nil; return steps.Load() >= step }
}

func TestAFailureAtAnyStepLeavesTheTableWhole(t *testing.T) {
	const old, changes, changed = "1,a 2,a", "1>4,c", "2,a 4,c"
	onDiskAndInS3(t, func(d *desk) {
		folder := d.spec.Path
		for _, killed := range []bool{false, true} {
			for step, more, committed := int64(1), true, true; more; step++ {
				if committed {
					d.spec.Path = fmt.Sprint(folder, killed, step)
					d.keyed("delta.checkpointInterval=1", old)
				}
				s, before := d.open(), d.tree()
				reached := d.failStep(step, killed)
				err := d.merge(s, catalog.Operation{}, changes)
				if more, committed = reached(), err == nil; !committed {
					d.refuses(err, "injected failure")
					if d.holds(0, old); !killed && !slices.Equal(d.tree(), before) {
						d.Errorf("step %d leaves %q", step, d.tree())
					}
				} else if d.holds(1, changed); !more && (step < 20 || d.state().Checkpoint != 1) {
					d.Errorf("after %d steps the state is %+v", step, d.state())
				}
			}
		}
	})
}

func TestAFailedCreationCanBeTriedAgain(t *testing.T) {
	onDiskAndInS3(t, func(d *desk) {
		folder := d.spec.Path
		for _, killed := range []bool{false, true} {
			for step, more := int64(1), true; more; step++ {
				d.spec.Path = fmt.Sprint(folder, killed, step)
				reached := d.failStep(step, killed)
				err := d.define(d.definition("k INT, p STRING", "p", ""), nil, "1,a")
				if more = reached(); err != nil {
					if d.refuses(err, "injected failure"); !killed && d.spec.Store.Has(d.Context(), d.spec.Path) {
						d.Errorf("step %d leaves %q", step, d.tree())
					}
					d.keyed("", "1,a")
				}
				d.holds(0, "1,a")
			}
		}
	})
}
