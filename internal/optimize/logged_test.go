package optimize

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// logged is a table that is named as its format is. It has ten files of 100 bytes and 10 rows, which are not there.
// Each has the next ten ids and a day of its own, and one of its rows is deleted.
func logged(format string, settings *conf.Settings) *catalog.Table {
	v := source.Version{Version: catalog.Version{Format: format}, Files: slices.Repeat([]storage.File{{Size: 100}}, 10)}
	v.Schema = []types.Field{{Name: "id", Type: types.Int32}, {Name: "day", Type: types.Int32}, {Name: "note", Type: types.String}}
	v.Rows = func(int) (stored, deleted int64) { return 10, 1 }
	v.Constant = func(file, column int) (types.Value, bool) { return types.IntValue(int64(file + 1)), column == 1 }
	v.Range = func(file, column int) reading.Range {
		if column != 0 {
			return reading.UnknownRange
		}
		return reading.Range{Min: types.IntValue(int64(10 * file)), Max: types.IntValue(int64(10*file + 9)), NoNulls: true}
	}
	rows := unread{source.NewLogged(source.Spec{}, v, settings)}
	return &catalog.Table{Name: catalog.Identifier{format}, Temporary: true, Source: catalog.Fixed{Snapshot: rows}}
}

// unread has no footers to take statistics from.
type unread struct{ catalog.Skipping }

func (unread) Statistics(context.Context, int) (catalog.Statistics, error) {
	return catalog.Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

func (u unread) Keep(ctx context.Context, filters ...reading.Filter) (catalog.Skipping, error) {
	kept, err := u.Skipping.Keep(ctx, filters...)
	return unread{kept}, err
}
