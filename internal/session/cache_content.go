package session

import (
	"context"
	"sync"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/optimize/staged"
	"github.com/tenon-sql/tenon/internal/table/cachesize"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// A cached table is read from its files, so its size in Spark's cache takes a pass of its own, of at most these bytes.
// A dry run is there to foretell Spark's plan, and can afford more.
const (
	mostMeasuredInRun    = 1 << 20
	mostMeasuredInDryRun = 256 << 20
)

// content is what the cache holds of a table or a view, from its first use until something below it changes.
type content struct {
	// planned has no Size.
	planned logical.Cached
	// standIn is set if a dry run cannot make a view's rows.
	standIn *catalog.Unreachable

	mutex sync.Mutex
	// firstReader is the statement that has Spark fill its cache, and so is the last to be planned without its size.
	firstReader *Statement
	size        *catalog.CacheSize
	// rows is nil for a table, and for a view that has yet to be computed. They are borrowed in a dry run that began after that.
	rows            *scratch.Table
	borrowed, freed bool
}

func (st *Statement) newContent(ctx context.Context, t *catalog.Table, query *logical.Query) (*content, error) {
	plan, err := st.plan(ctx, query, forReport)
	if err != nil {
		return nil, err
	}
	fields, root := derive.Fields(query, st.Settings()), plan.Optimized.Root
	c := &content{planned: logical.Cached{Query: &logical.Query{Root: withoutCachedRows(root), Names: query.Names}, Settings: st.Settings(), Fields: fields}}
	if t.Kind == catalog.KindView && st.session.forked && (derive.ReadsSample(root) || !canRun(ctx, plan.Root)) {
		c.standIn = staged.Table(ctx, root, staged.Layout{Columns: types.Nullable(fields)}, st.Settings())
		st.stageSample(ctx, c.standIn, root)
		c.standIn.Name, c.size = t.Name, new(cachesize.Guess(fields, float64(c.standIn.Guess.Rows)))
	}
	return c, nil
}

// withoutCachedRows lets the rows of other cached views be freed while a plan that read them is kept.
func withoutCachedRows(root logical.Node) logical.Node {
	return rewriteEverywhere(root, func(n logical.Node) logical.Node {
		if scan, ok := n.(*logical.Scan); ok && scan.Cached != nil {
			if rows, ok := scan.Table.(*scratch.Table); ok {
				return logical.Edited(scan, func(s *logical.Scan) {
					s.Table = &catalog.Unreachable{Name: catalog.Identifier{s.Name}, Columns: rows.Schema(), FileBytes: rows.Bytes()}
				})
			}
		}
		return n
	})
}

// use notes that a statement names the content, and describes it as that one finds it.
func (c *content) use(st *Statement, size func() catalog.CacheSize) *logical.Cached {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	cached := c.planned
	if c.firstReader == nil && st.readsRows() {
		c.firstReader = st.original
	} else if c.firstReader != nil && c.firstReader != st.original {
		cached.Size = size
	}
	return &cached
}

// useTable leaves a table's rows to be measured if a join asks for their size.
func (c *content) useTable(ctx context.Context, st *Statement, table catalog.Snapshot) *logical.Cached {
	most := int64(mostMeasuredInDryRun)
	if !st.session.forked { // the plan of a cached view may ask after this statement has ended
		most, ctx = mostMeasuredInRun, context.WithoutCancel(ctx)
	}
	return c.use(st, func() catalog.CacheSize {
		if _, size := c.held(); size != nil {
			return *size
		}
		size, err := cachesize.Measure(ctx, table, most)
		if err != nil || catalog.IsSampled(table) { // whatever reads the table reports an error
			rows, _ := table.Rows(ctx)
			return cachesize.Guess(table.Schema(), float64(rows))
		}
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.size = &size
		return size
	})
}

// useView computes a view's rows if the statement is about to read them. Otherwise that waits until they or their size are asked for.
func (c *content) useView(ctx context.Context, st *Statement, query *logical.Query) (*logical.Cached, catalog.Snapshot, error) {
	rows, size := c.held()
	if size == nil && st.computesViews() {
		var err error
		if rows, size, err = c.compute(ctx, st, query); err != nil {
			return nil, nil, err
		}
	}
	known := func() catalog.CacheSize { return *size }
	if c.standIn != nil {
		return c.use(st, known), c.standIn, nil
	} else if rows != nil {
		return c.use(st, known), rows, nil
	}
	later := &laterRows{types.Plain(types.Nullable(c.planned.Fields)), sync.OnceValues(func() (rows *scratch.Table, err error) {
		rows, size, err = c.compute(ctx, st, query)
		return rows, err
	})}
	return c.use(st, func() catalog.CacheSize {
		if _, err := later.compute(); err != nil { // whatever reads the view reports it
			return cachesize.Guess(later.fields, auto.NewEstimator(ctx).Rows(c.planned.Query.Root))
		}
		return *size
	}), later, nil
}

// compute runs a view's query and keeps its rows, unless it has them.
func (c *content) compute(ctx context.Context, st *Statement, query *logical.Query) (*scratch.Table, *catalog.CacheSize, error) {
	if rows, size := c.held(); rows != nil {
		return rows, size, nil
	}
	var size catalog.CacheSize
	rows, err := st.session.space.NewTable(types.Nullable(c.planned.Fields), func(emit func(*vector.Batch) error) error {
		return st.RunBound(ctx, query, func(b *vector.Batch) error {
			size.Bytes, size.Rows = size.Bytes+cachesize.Of(b), size.Rows+int64(b.Len)
			return emit(b)
		})
	})
	if err != nil {
		return nil, nil, err
	}
	size.Measured = size.Rows
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.rows != nil { // another statement was quicker
		rows.Drop()
		return c.rows, c.size, nil
	}
	if c.freed {
		rows.Drop()
	} else {
		c.rows, c.size = rows, &size
	}
	return rows, &size, nil
}

func (c *content) held() (*scratch.Table, *catalog.CacheSize) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.rows, c.size
}

// lent returns the content for a dry run, which measures a table anew.
func (c *content) lent() *content {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	lent := &content{planned: c.planned, firstReader: c.firstReader}
	if c.rows != nil {
		lent.rows, lent.size, lent.borrowed = c.rows, c.size, true
	}
	return lent
}

func (c *content) free() {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.rows != nil && !c.borrowed {
		c.rows.Drop()
	}
	c.rows, c.size, c.freed = nil, nil, true
}

// laterRows is the snapshot of a view that is computed when its rows are first asked for.
type laterRows struct {
	fields  []types.Field
	compute func() (*scratch.Table, error)
}

func (l *laterRows) Schema() []types.Field { return l.fields }

// Bytes leaves a failure for the scan to report.
func (l *laterRows) Bytes() int64 {
	rows, err := l.compute()
	if err != nil {
		return 0
	}
	return rows.Bytes()
}

func (l *laterRows) Rows(ctx context.Context) (int64, error) {
	rows, err := l.compute()
	if err != nil {
		return 0, err
	}
	return rows.Rows(ctx)
}

func (*laterRows) Statistics(context.Context, int) (catalog.Statistics, error) {
	return catalog.Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

func (l *laterRows) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	rows, err := l.compute()
	if err != nil {
		return nil, err
	}
	return rows.Scan(ctx, request)
}
