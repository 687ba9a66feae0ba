// Package tenon runs Spark SQL on files, chooses each join's strategy as Spark does, and says why.
//
// [Open] an [Engine], name some tables, and call [Engine.Query] for rows or [Engine.Explain] for the plan.
// Package sqldriver offers the same engine through database/sql, and package joinselect the choice alone.
//
// # Arguments
//
// The arguments of a call are bound to the SQL's markers and never become SQL text. An [sql.NamedArg] is the
// value of a :name, and the others are those of the ? markers in order. A value is nil, a bool, an integer,
// a float, a string, a []byte, a [time.Time], a [time.Duration], a pointer to one, or a driver.Valuer.
//
// # Errors
//
// A failure that has one of Spark's error classes, or a place in the SQL, is an [*Error].
package tenon

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/connect/remote"
	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/joinselect"
)

// Options configures an Engine. The zero value plans as Spark 4.1 does and runs on all cores.
type Options struct {
	Rules joinselect.Rules
	// Settings holds Spark settings, under Spark's names and units.
	Settings map[string]string
	// Threads is the number of workers of each query. Zero means one for each core.
	Threads int
	// Memory is the bytes that all the engine's queries may use together before they spill to TempDir.
	// Zero means three quarters of the machine's or the container's memory.
	Memory  int64
	TempDir string
	// Warehouse is a folder in which databases, tables, views and functions outlive the engine, and which other engines and
	// processes may share. If it is empty they last until Close, in TempDir.
	Warehouse string
	// Remote is a Spark Connect address such as sc://host:15002. If it is set, statements run there.
	Remote string
	// Warn, if set, is told of ignored hints and settings, and of a join that changes its strategy while it runs.
	// Queries may call it at the same time.
	Warn func(message string)
}

// ErrClosed is the error of a call that comes after Close, or that Close stops.
var ErrClosed = errors.New("the engine is closed")

// Engine is a set of tables, views and settings, and the memory that its queries share.
// Its methods may be called from several goroutines.
type Engine struct {
	session *session.Session

	// mutex orders the start of each call before or after the end of life.
	mutex   sync.Mutex
	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup
}

// Open returns an engine with no tables but those of its warehouse.
func Open(options Options) (*Engine, error) {
	if options.Threads < 0 || options.Memory < 0 {
		return nil, errors.New("the options Threads and Memory cannot be negative")
	}
	var settings []session.Setting
	for _, key := range slices.Sorted(maps.Keys(options.Settings)) {
		settings = append(settings, session.Setting{Key: key, Value: options.Settings[key]})
	}
	s, err := session.New(session.Options{
		Rules: options.Rules, Settings: settings, Threads: options.Threads, TempDir: options.TempDir, Backend: remote.At(options.Remote),
		Memory: memory.BudgetWithin(cmp.Or(options.Memory, memory.DefaultLimit())),
		Warn:   options.Warn, Note: options.Warn, Warehouse: options.Warehouse,
	})
	if err != nil {
		return nil, public(err)
	}
	e := &Engine{session: s}
	e.life, e.end = context.WithCancel(context.Background())
	return e, nil
}

// Close stops the running queries, waits for them, and frees the engine. A second call does nothing.
func (e *Engine) Close() error {
	e.mutex.Lock()
	closed := e.life.Err() != nil
	e.end()
	e.mutex.Unlock()
	if closed {
		return nil
	}
	e.running.Wait()
	return e.session.Close()
}

// do runs work with a context that Close ends too.
func (e *Engine) do(ctx context.Context, work func(context.Context) error) error {
	e.mutex.Lock()
	if e.life.Err() != nil {
		e.mutex.Unlock()
		return ErrClosed
	}
	e.running.Add(1)
	e.mutex.Unlock()
	defer e.running.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.life, cancel)()
	err := exec.Guard(func() error { return work(ctx) })
	if err != nil && e.life.Err() != nil {
		return ErrClosed
	}
	return public(err)
}

// AddFiles names a file, folder, glob or s3:// URL as a table, which is opened when a query first uses it.
// The options, which may be nil, carry Spark's names, with "format" and "schema" for the reader's two methods.
func (e *Engine) AddFiles(name, path string, options map[string]string) error {
	return e.do(context.Background(), func(context.Context) error {
		files, err := session.FilesAt(path, options)
		if err == nil {
			e.session.AddFiles(name, files)
		}
		return err
	})
}

// AddFolder names each data file and subfolder of some folders as a table, up to the first dot of its name.
// A name that two of them have is an error when it is used.
func (e *Engine) AddFolder(ctx context.Context, folders ...string) error {
	return e.do(ctx, func(ctx context.Context) error { return e.session.AddFolder(ctx, folders...) })
}

// AddRecords reads Arrow records to their end and keeps a copy as a table. It does not release the reader.
func (e *Engine) AddRecords(ctx context.Context, name string, records array.RecordReader) error {
	return e.do(ctx, func(ctx context.Context) error {
		fields, err := arrowconv.Fields(records.Schema())
		if err != nil {
			return err
		}
		return e.session.AddRows(ctx, name, fields, func(emit func(*vector.Batch) error) error {
			for ctx.Err() == nil && records.Next() {
				batch, err := arrowconv.Batch(fields, records.RecordBatch())
				if err == nil {
					err = batch.Each(vector.BatchRows, emit)
				}
				if err != nil {
					return err
				}
			}
			return cmp.Or(ctx.Err(), records.Err())
		})
	})
}
