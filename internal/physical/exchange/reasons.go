package exchange

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

// history tells how rows came to be spread, such as "t is bucketed by k into 8 buckets".
func (p Partitioning) history() string {
	if p.buckets == nil {
		return p.cause + " " + p.String()
	}
	stored := int64(bucketsOf(p.buckets).Count)
	text := fmt.Sprintf("%s by %s into %s", p.cause, p.spelled, counted(stored, "bucket"))
	if stored != p.Count {
		text += fmt.Sprintf(", which are read as %d", p.Count)
	}
	return text
}

// shortfall says why a layout does not meet a need.
func (l Layout) shortfall(n need) string {
	if len(n.keys) == 0 {
		return "one task must see all the rows"
	}
	has, found := l.find(func(has Partitioning) bool { return len(has.keys) > 0 })
	switch {
	case found:
		return fmt.Sprintf("%s by %s, but %s %s%s", has.cause, has.spelled, n.use, spell(n.keys), wrapping(has, n.keys))
	case l.lost != "":
		return l.lost
	case l.table != nil:
		return l.table.Name + " is not bucketed"
	}
	return "nothing has partitioned it by " + spell(n.keys)
}

// wrapping explains keys that look like those of a partitioning, and are not.
func wrapping(has Partitioning, keys []term) string {
	for _, key := range keys {
		if key.form == bare || !slices.ContainsFunc(has.keys, func(own synonyms) bool { return own.has(bareTerm(key.Expr)) }) {
			continue
		}
		if key.form == normalized {
			return ", which Spark hashes only after it has normalised zero and NaN"
		}
		return " with <=>, which Spark hashes in another way"
	}
	return ""
}

// reason says why a side of a settled pairing is shuffled, or is not.
func (s *pairing) reason(side int) string {
	kept, moved := s.kept[side], s.moved[side]
	switch {
	case moved == nil:
		return kept.history()
	case kept == nil:
		return s.given[side].shortfall(need{keys: s.keys[side], use: "joined on"})
	case kept.Scheme == Single:
		return kept.history() + ", and the join needs more"
	case kept.Scheme == ByRange:
		return kept.cause + " by ranges, and a join needs hashes"
	case !s.canLead(side, *kept):
		return fmt.Sprintf("%s by %s, but joined on %s", kept.cause, kept.spelled, spell(s.keys[side]))
	case s.moved[1-side] != nil && s.kept[1-side] != nil || kept.Count < s.settings.ShufflePartitions && s.moved[1-side] != nil:
		return fmt.Sprintf("%s, but the join takes %s", kept.history(), counted(moved.Count, "partition"))
	case kept.Count != moved.Count:
		return fmt.Sprintf("%s, but the other side has %d", kept.history(), moved.Count)
	}
	return kept.history() + ", which does not match the other side's keys"
}

// settingRemedies are tried in turn, so that none is named unless it works.
var settingRemedies = []struct {
	text   string
	change func(*conf.Settings)
}{
	{"spark.sql.bucketing.coalesceBucketsInJoin.enabled=true", func(s *conf.Settings) { s.CoalesceBuckets = true }},
	{"spark.sql.requireAllClusterKeysForCoPartition=false", func(s *conf.Settings) { s.AllKeysToJoin = false }},
	{"spark.sql.requireAllClusterKeysForDistribution=false", func(s *conf.Settings) { s.AllKeysToGroup = false }},
}

// remedy says what would spare a side of a pairing the shuffle that it has when it is settled.
func (s pairing) remedy(side int, settled pairing) string {
	for _, remedy := range settingRemedies {
		trial, settings := s, *s.settings
		remedy.change(&settings)
		trial.settings = &settings
		if moved := trial.settled().moved; moved[side] == nil && (moved[1-side] == nil || settled.moved[1-side] != nil) && settings.Features().PairAnyPartitionings {
			return "set " + remedy.text
		}
	}
	table, keys := s.given[side].table, settled.keys[side]
	switch {
	case table == nil || keepsLog(table):
		return ""
	case !s.settings.Bucketing:
		if buckets := bucketsOf(table); buckets != nil && positionsOf(hashed(columnTerms(table, buckets.Columns), 0, ""), keys) != nil {
			return "set spark.sql.sources.bucketing.enabled=true"
		}
		return ""
	case slices.ContainsFunc(keys, func(key term) bool { return isCastBucketKey(key, s.given[side]) }):
		return "give the keys of both sides the same type"
	case !every(keys, func(key term) bool { return key.form == bare && !isCollated(key) && isColumnOf(key.Expr, table) }):
		return ""
	case settled.moved[1-side] == nil:
		return fmt.Sprintf("bucket %s by %s into %s", table.Name, columnNames(*settled.moved[side]), counted(settled.moved[side].Count, "bucket"))
	}
	return fmt.Sprintf("bucket %s by %s", table.Name, columnNames(*settled.moved[side]))
}

// keepsLog reports whether a table is Delta's or Iceberg's, which cannot have Spark's buckets.
func keepsLog(table *logical.Scan) bool {
	_, logged := table.Table.(catalog.Skipping)
	return logged
}

// columnNames lists keys that are columns, as CLUSTERED BY would.
func columnNames(p Partitioning) string {
	return "(" + strings.Join(mapped(p.Keys(), func(key logical.Expr) string { return key.(*logical.Column).Name }), ", ") + ")"
}

func isCastBucketKey(key term, l Layout) bool {
	cast, ok := logical.AsCall(key.Expr, logical.Cast)
	return ok && slices.ContainsFunc(l.partitionings, func(has Partitioning) bool {
		return slices.ContainsFunc(has.keys, func(own synonyms) bool { return own.has(bareTerm(cast.Args[0])) })
	})
}

func isColumnOf(e logical.Expr, table *logical.Scan) bool {
	column, ok := e.(*logical.Column)
	return ok && slices.Contains(table.Columns, column)
}
