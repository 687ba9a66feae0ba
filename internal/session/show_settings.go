package session

import (
	"maps"
	"slices"

	"github.com/tenon-sql/tenon/internal/report/describe"
	"github.com/tenon-sql/tenon/internal/syntax"
)

const undefined = "<undefined>"

// showSettings answers SET, SET -v and SET key.
func (st *Statement) showSettings(set *syntax.Set) *Result {
	var rows [][]string
	switch set.Key {
	case "-v":
		for _, entry := range st.settings.List() {
			rows = append(rows, []string{entry.Key, entry.Value, entry.Meaning})
		}
		return st.listing([]string{"key", "value", "meaning"}, rows)
	case warehouseKey:
		rows = [][]string{{set.Key, st.session.warehouseSetting()}}
	case "":
		for _, key := range slices.Sorted(maps.Keys(st.settings.given)) {
			rows = append(rows, []string{key, describe.Setting(key, st.settings.given[key])})
		}
	default:
		value, ok := st.settings.value(set.Key)
		if !ok {
			value = undefined
		}
		rows = [][]string{{set.Key, describe.Setting(set.Key, value)}}
	}
	return st.listing([]string{"key", "value"}, rows)
}
