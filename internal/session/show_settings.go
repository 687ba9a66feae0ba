package session

import (
	"maps"
	"slices"
	"strings"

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
			rows = append(rows, []string{key, redact(key, st.settings.given[key])})
		}
	default:
		value, ok := st.settings.value(set.Key)
		if !ok {
			value = undefined
		}
		rows = [][]string{{set.Key, redact(set.Key, value)}}
	}
	return st.listing([]string{"key", "value"}, rows)
}

// redact hides the value of a key that names a secret, as Spark's SET does.
func redact(key, value string) string {
	for _, word := range []string{"secret", "password", "token", "access.key", "accesskey"} {
		if strings.Contains(strings.ToLower(key), word) {
			return "*********(redacted)"
		}
	}
	return value
}
