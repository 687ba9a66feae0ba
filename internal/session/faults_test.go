package session_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fuse goes off at one access, counted from 1. At zero it only counts.
type fuse struct {
	at    int64
	count atomic.Int64
}

func (f *fuse) blows() bool { return f.count.Add(1) == f.at }

// faultyDisk is the real disk, with a step after each read and write.
type faultyDisk struct {
	read, write func(data []byte) error
	open        atomic.Int64
}

func (d *faultyDisk) CreateTemp(parent string) (spill.Handle, error) {
	handle, err := spill.OS{}.CreateTemp(parent)
	d.open.Add(1)
	return faultyFile{handle, d}, err
}

type faultyFile struct {
	spill.Handle
	disk *faultyDisk
}

func (f faultyFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.Handle.ReadAt(p, offset)
	if err == nil && f.disk.read != nil {
		if err = f.disk.read(p); err != nil {
			n = 0
		}
	}
	return n, err
}

func (f faultyFile) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.Handle.WriteAt(p, offset)
	if err == nil && f.disk.write != nil {
		err = f.disk.write(p)
	}
	return n, err
}

func (f faultyFile) Close() error {
	f.disk.open.Add(-1)
	return f.Handle.Close()
}

// runScript runs a script with no memory to spare, and checks that it leaves nothing behind however it ends.
func runScript(ctx context.Context, t *testing.T, hostile session.Hostile, script string) (err error) {
	t.Helper()
	hostile.BatchRows = 64
	options := session.Options{Threads: 2, Memory: memory.NewBudget(0), TempDir: t.TempDir(), Hostile: hostile}
	s, err := session.New(options)
	if err != nil {
		t.Fatal(err)
	}
	for st := range s.Statements(script) {
		if err = st.Exec(ctx); err != nil {
			break
		}
	}
	if used := options.Memory.Used(); used != 0 {
		t.Errorf("%d bytes are still reserved after error %v", used, err)
	}
	if err := s.Close(); err != nil {
		t.Error(err)
	}
	if left, _ := os.ReadDir(options.TempDir); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
	return err
}

const pairs = "FROM range(600) a FULL JOIN range(600) b ON a.id % 200 = b.id"

var spillingQueries = map[string]string{
	"broadcast":     "SELECT /*+ BROADCAST(b) */ * FROM range(600) a LEFT JOIN range(600) b USING (id)",
	"shuffled hash": "SELECT /*+ SHUFFLE_HASH(b) */ * " + pairs,
	"sort merge":    "SELECT /*+ MERGE(b) */ * " + pairs,
	"nested loop":   "SELECT * FROM range(200) a LEFT JOIN range(200) b ON a.id * b.id = 12",
	"sort":          "SELECT * FROM range(600) ORDER BY id % 7",
	"aggregate":     "SELECT count(*) FROM range(600) GROUP BY id % 300",
	"window":        "SELECT sum(id) OVER (PARTITION BY id % 3 ORDER BY id) FROM range(600)",
	"recursion":     "WITH RECURSIVE r(n) AS (SELECT id FROM range(200) UNION ALL SELECT n + 200 FROM r WHERE n < 400) TABLE r",
	"cached view":   "CACHE TABLE t AS SELECT * FROM range(600); TABLE t",
}

func TestSpillFaultsEndInErrors(t *testing.T) {
	faults := []struct {
		name   string
		onRead bool
		strike func(data []byte, cancel func()) error
		want   error
	}{
		{"full disk", false, func([]byte, func()) error { return syscall.ENOSPC }, syscall.ENOSPC},
		{"failed read", true, func([]byte, func()) error { return syscall.EIO }, syscall.EIO},
		{"damage", true, func(data []byte, _ func()) error { data[len(data)/2] ^= 1; return nil }, spill.ErrDamaged},
		{"panic", true, func([]byte, func()) error { panic("in a library") }, exec.ErrInternal},
		{"cancellation", false, func(_ []byte, cancel func()) error { cancel(); return nil }, context.Canceled},
	}
	for name, query := range spillingQueries {
		for _, fault := range faults {
			t.Run(name+"/"+fault.name, func(t *testing.T) {
				tryAtManyAccesses(t, fault.want, func(f *fuse) error {
					ctx, cancel := context.WithCancel(t.Context())
					defer cancel()
					disk := &faultyDisk{}
					step := &disk.write
					if fault.onRead {
						step = &disk.read
					}
					*step = func(data []byte) error {
						if f.blows() {
							return fault.strike(data, cancel)
						}
						return nil
					}
					err := runScript(ctx, t, session.Hostile{SpillFS: disk}, query+"; SELECT 1")
					if disk.open.Load() != 0 {
						t.Errorf("a spill file is still open after error %v", err)
					}
					return err
				})
			})
		}
	}
}

// tryAtManyAccesses counts the accesses of a run with no fault, and then strikes at several, from the first to the last.
func tryAtManyAccesses(t *testing.T, want error, run func(*fuse) error) {
	const tries = 6
	clean := &fuse{}
	if err := run(clean); err != nil || clean.count.Load() == 0 {
		t.Fatalf("with no fault: %d accesses and error %v", clean.count.Load(), err)
	}
	for try := range int64(tries) {
		f := &fuse{at: 1 + try*(clean.count.Load()-1)/(tries-1)}
		if err := run(f); f.count.Load() >= f.at && !errors.Is(err, want) {
			t.Errorf("with a fault at access %d: got error %v, want %v", f.at, err, want)
		}
	}
}

func TestStorageFaultsLoseNothing(t *testing.T) {
	for _, format := range []string{"parquet", "csv", "json", "arrow"} {
		for name, op := range map[string]storage.Op{"read": storage.OpRead, "write": storage.OpWrite, "commit": storage.OpCommit} {
			t.Run(format+"/"+name, func(t *testing.T) {
				tryAtManyAccesses(t, syscall.EIO, func(f *fuse) error {
					folder := filepath.ToSlash(filepath.Join(t.TempDir(), "t"))
					overwrite := fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' USING %s SELECT ", folder, format)
					if err := runScript(t.Context(), t, session.Hostile{}, overwrite+"id FROM range(500)"); err != nil {
						t.Fatal(err)
					}
					before := snapshot(t, filepath.Dir(folder))
					err := runScript(t.Context(), t, session.Hostile{StorageFault: func(at storage.Op, _ string) error {
						if at == op && f.count.Add(1) >= f.at && f.at > 0 {
							return syscall.EIO
						}
						return nil
					}}, overwrite+fmt.Sprintf("id + 1 AS id FROM %s.`%s`", format, folder))
					if err != nil && snapshot(t, filepath.Dir(folder)) != before {
						t.Errorf("the files changed, after error %v", err)
					}
					return err
				})
			})
		}
	}
}

// snapshot returns the names and contents of everything in a folder.
func snapshot(t *testing.T, folder string) string {
	var all strings.Builder
	err := filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		var data []byte
		if err == nil && !entry.IsDir() {
			data, err = os.ReadFile(path)
		}
		fmt.Fprintf(&all, "%s %q\n", path, data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func TestInputThatChangesFailsTheQuery(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	write := func(rows int) {
		if err := os.WriteFile(path, []byte("k\n"+strings.Repeat("1\n", rows)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := session.New(session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.AddFiles("t", session.Files{Path: path})
	write(1000)
	for st := range s.Statements("TABLE t") {
		result, err := st.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		write(10)
		if err := result.Read(t.Context(), func(*vector.Batch) error { return nil }); !errors.Is(err, storage.ErrChanged) {
			t.Errorf("got error %v", err)
		}
	}
	if err := s.Close(); err != nil {
		t.Error(err)
	}
}
