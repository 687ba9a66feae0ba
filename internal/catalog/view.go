package catalog

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// View is a stored query. It is bound again at each use, so it follows the tables that it names.
type View struct {
	// Text is the query as written, and Query its tree, which ParseQuery gives back.
	Text  string
	Query *syntax.Query
	// Settings are those that the view was made under, the current database too. They give its query its meaning for good.
	Settings conf.Settings
	// QueryColumns names the query's columns when the view was made, and Columns the view's own.
	QueryColumns, Columns []string
	// Comments has the COMMENT of each column, if the view lists them.
	Comments []types.Metadata
}
