package remote

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// mostPushedValues is the longest IN list that Spark passes to a metastore by default.
const mostPushedValues = 1000

// measure has the cluster plan a read of some partitions, and returns its estimate. It lists only those, as it does for the query itself.
func (t clusterTable) measure(ctx context.Context, described *catalog.Unreachable, picked []catalog.Part, zone *time.Location) (int64, error) {
	const separator = "\x01"
	fields, rows := described.PartitionFields(), t.client.Table(t.asked...)
	spelled := make([]string, len(fields))
	for i, field := range fields {
		spelled[i] = fmt.Sprintf("coalesce(CAST(%s AS STRING), '%s')", syntax.QuoteName(field.Name), catalog.NullPartition)
		if values := pushable(field.Type, picked, i); values != nil {
			rows = rows.WhereIn(syntax.QuoteName(field.Name), true, values)
		}
	}
	keyOf := func(p catalog.Part) string {
		texts := make([]string, len(fields))
		for i, field := range fields {
			texts[i] = asCast(p.Values[i], field.Type, zone)
		}
		return strings.Join(texts, separator)
	}
	// No partition has the empty key. It keeps a list from being empty, and the filter from being dropped.
	wanted, others, isWanted := []string{""}, []string{""}, map[string]bool{}
	for _, p := range picked {
		wanted = append(wanted, keyOf(p))
		isWanted[wanted[len(wanted)-1]] = true
	}
	for _, p := range described.Parts {
		if key := keyOf(p); !isWanted[key] {
			others = append(others, key)
		}
	}
	key := "concat_ws(chr(1), " + strings.Join(spelled, ", ") + ")"
	if len(wanted) <= len(others) {
		return rows.WhereIn(key, true, wanted).LeafBytes(ctx)
	}
	return rows.WhereIn(key, false, others).LeafBytes(ctx)
}

// pushable returns the values that some partitions have in a column, if a metastore can look them up.
func pushable(t types.Type, parts []catalog.Part, column int) (values []string) {
	for _, p := range parts {
		values = append(values, p.Values[column])
	}
	slices.Sort(values)
	values = slices.Compact(values)
	if !t.IsIntegral() && t.Kind != types.KindDate && t.Kind != types.KindString || len(values) > mostPushedValues || slices.Contains(values, catalog.NullPartition) {
		return nil
	}
	return values
}

// asCast respells a partition's value, since its folder may say 01 for 1.
func asCast(text string, t types.Type, zone *time.Location) string {
	if value, ok := catalog.ParseValue(text, t, zone); ok && !value.Null && t.Layout() != types.LayoutBytes {
		return string(spell.AppendCast(nil, vector.Of(t, value), 0, zone))
	}
	return text
}
