package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// locate returns the place that a LOCATION means. As in Spark, a relative one starts from a folder of the warehouse,
// but one that is only in the working folder means that. It is guessed if there are files there.
func (st *Statement) locate(ctx context.Context, folder, written string) (location string, guessed bool, err error) {
	location, err = storage.Locate(folder, written)
	if err != nil || !storage.IsRelative(written) || written == storage.Stdin {
		return location, false, err
	}
	if store, here := st.warehouse().Store(), storage.Absolute(written); !store.Has(ctx, location) && store.Has(ctx, here) {
		st.warnAt(st.Tree().Pos(), fmt.Sprintf("LOCATION '%s' is taken as %s; Spark would look for it in the folder of the table's database", written, here))
		found, err := store.OccupancyOf(ctx, here)
		return here, found == storage.Occupied, err
	}
	if st.warehouse().IsFleeting(location) {
		st.warnAt(st.Tree().Pos(), fmt.Sprintf("LOCATION '%s' is in the temporary warehouse, so its files go when the process ends: give an absolute path or --warehouse", written))
	}
	return location, false, nil
}

// checkLocations refuses one that an empty variable has turned into another folder's, which an overwrite would then replace.
func (st *Statement) checkLocations() error {
	if st.Parsed == nil {
		return nil
	}
	for _, at := range st.emptyVariables {
		for _, path := range st.Parsed.Locations {
			if path.Start < at && at < path.End && leavesNameEmpty(st.Script[at-1], st.Script[at]) {
				return diag.At(diag.Pos(at+1), "a variable is empty here, so the location would be another folder: give it a value")
			}
		}
	}
	return nil
}

// leavesNameEmpty reports whether the characters around a variable make it a whole name in a quoted path.
func leavesNameEmpty(before, after byte) bool {
	const bounds = `/'"`
	return (before == '/' || after == '/') && strings.IndexByte(bounds, before) >= 0 && strings.IndexByte(bounds, after) >= 0
}
