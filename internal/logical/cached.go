package logical

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Cached says that Spark would take a scan's rows from its cache, wherever Tenon reads them.
type Cached struct {
	// Query is the optimised plan that fills the cache, and Settings are those that it was planned under.
	// Its columns match the scan's by position. It is there to be looked at, and cannot be run.
	Query    *Query
	Settings *conf.Settings
	// Fields says which columns hold no NULL.
	Fields []types.Field
	// Size is nil until an earlier statement has filled the cache. Its first call may read rows.
	Size func() catalog.CacheSize
}
