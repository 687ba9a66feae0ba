// Package session runs statements, and keeps the tables, views and settings that they share.
package session

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/scratch"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// Setting is a key with its value.
type Setting struct{ Key, Value string }

// Options configures a session. The zero value is ready.
type Options struct {
	Rules conf.Rules
	// Settings are applied in order, and are what RESET returns to.
	Settings []Setting
	// Threads is the number of workers of a query. Zero means one for each core.
	Threads int
	// Memory is what the operators of all queries share. Nil means no limit.
	Memory  *memory.Budget
	TempDir string
	// Warehouse is the folder in which tables outlive the session. With none, they are in a temporary one.
	Warehouse string
	// Backend makes the new session's backend. With nil, statements run in this process.
	Backend func(*Session) (Backend, error)
	// Substitute turns on the replacing of ${name} in statements.
	Substitute bool
	// Samples has a dry run take a table that a catalog file describes too for a sample of that. Otherwise one hides the other.
	Samples bool
	// Stdin is read for the path "-". Nil means the process's.
	Stdin io.Reader

	// Warn is told what the user should change, Note what they should know, and Progress how far a scan has got.
	// Each may be nil, and may be called from several goroutines.
	Warn, Note func(message string)
	Progress   func(table string, done float64)

	Hostile Hostile
}

// Hostile holds the settings with which tests make rare paths common.
type Hostile struct {
	BatchRows    int
	ConstantHash bool
	SpillFS      spill.FS
	StorageFault func(op storage.Op, path string) error
	// OnJoin shows a test which paths were taken.
	OnJoin func(*exec.Query, exec.JoinPass)
}

// Session is a set of tables, views and settings. Its methods may be called from several goroutines.
type Session struct {
	options   Options
	store     *storage.Store
	space     *scratch.Space
	tables    catalog.Store
	warehouse *warehouse.Warehouse
	functions *expr.Registry
	routines  catalog.TemporaryFunctions
	backend   Backend
	cache     cache
	// forked says that the session is a dry run's.
	forked   bool
	firstRun sync.Once
	// adopted has the names in a dry run's warehouse of the given tables that it has moved there.
	adopted map[catalog.Key]catalog.Identifier
	// described has the tables of the catalog files. unpaired has, by their own names in lower case, those whose samples a dry run has yet to look for.
	described []*catalog.Unreachable
	unpaired  map[string][]*catalog.Unreachable

	mutex             sync.Mutex
	initial, settings settings
	variables         bind.Variables
	resources         []syntax.Resource
	// substituted has each text that a ${name} has stood for.
	substituted map[string]bool
}

// New returns a session with no tables.
func New(options Options) (*Session, error) {
	options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	options.Hostile.BatchRows = cmp.Or(options.Hostile.BatchRows, vector.BatchRows)
	options.Memory = cmp.Or(options.Memory, memory.NewBudget(memory.Unlimited))
	for _, report := range []*func(string){&options.Warn, &options.Note} {
		if *report == nil {
			*report = func(string) {}
		}
	}
	s := &Session{
		options:   options,
		backend:   local{},
		functions: builtin.Registry().Extend(),
		store:     &storage.Store{Stdin: options.Stdin, TempDir: options.TempDir, Fault: options.Hostile.StorageFault},
		settings:  settings{Settings: conf.Default()},
	}
	s.space = scratch.NewSpace(options.Memory, s.newSpillDir())
	s.settings.Rules = options.Rules
	var err error
	if s.warehouse, err = s.openWarehouse(); err != nil {
		return nil, err
	}
	if options.Backend != nil {
		if s.backend, err = options.Backend(s); err != nil {
			return nil, err
		}
	}
	for _, setting := range options.Settings {
		if err := s.set(setting); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	s.initial = s.settings
	return s, nil
}

// Close frees the temporary tables and the connections. No statement may be running.
func (s *Session) Close() error {
	return errors.Join(s.space.Close(), s.warehouse.Close(), s.store.Close(), s.backend.Close())
}

// Storage returns the session's way to files.
func (s *Session) Storage() *storage.Store { return s.store }

// Note tells the user what they should know.
func (s *Session) Note(message string) { s.options.Note(message) }

// Warn tells the user what they should change.
func (s *Session) Warn(message string) { s.options.Warn(message) }

func (s *Session) newSpillDir() *spill.Dir {
	return spill.NewDir(s.options.TempDir, s.options.Hostile.SpillFS)
}

// scanMemory is what one scan's buffers may take. Scans share what the operators leave with the batches in flight and with garbage.
func (s *Session) scanMemory() int64 { return s.options.Memory.Limit() / 2 }
