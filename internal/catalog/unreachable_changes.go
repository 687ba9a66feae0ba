package catalog

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// These return what an Unreachable becomes by a statement of a dry run. As in Spark, a change discards the Analysis.

// With returns the table after a write of rows, which have its columns. An overwrite reaches only what static picks.
func (t *Unreachable) With(rows *Unreachable, mode WriteMode, static PartitionSpec) *Unreachable {
	kept := t
	switch mode {
	case Overwrite:
		kept = t.Without(static)
	case OverwritePartitions:
		kept = t.withoutThoseOf(rows.Parts)
	}
	if kept.FileBytes == 0 && len(kept.Parts) == 0 {
		return rows
	}
	sum := *rows
	if sum.Sample = rows.Sample.partial(); sum.Sample == nil || kept.Sample != nil && kept.FileBytes > rows.FileBytes {
		sum.Sample = kept.Sample.partial()
	}
	sum.FileBytes, sum.Parts = AddSizes(kept.FileBytes, rows.FileBytes), MergeParts(slices.Concat(kept.Parts, rows.Parts))
	sum.Guess = &Guess{Rows: AddSizes(kept.rowCount(), rows.rowCount()), Columns: map[string]Statistics{}}
	for i, field := range rows.Columns {
		if old := slices.IndexFunc(kept.Columns, func(f types.Field) bool { return f.Name == field.Name }); old >= 0 {
			sum.Guess.Columns[field.Name] = combined(field.Type.Plain(), kept.statistics(old), rows.statistics(i), kept.rowCount(), rows.rowCount())
		}
	}
	return &sum
}

// combined describes a column that has two sets of rows. They are taken to share their values, unless those hardly repeat.
func combined(t types.Type, a, b Statistics, aRows, bRows int64) Statistics {
	if aRows == 0 {
		return b
	}
	sum := a
	if bRows > aRows {
		sum = b
	}
	if sum.Distinct > 0 {
		if sum.Distinct = max(a.Distinct, b.Distinct); a.Distinct > aRows/2 && b.Distinct > bRows/2 {
			sum.Distinct = AddSizes(a.Distinct, b.Distinct)
		}
	}
	if !a.Min.Null && !b.Min.Null && !a.Max.Null && !b.Max.Null {
		sum.Min, sum.Max = slices.MinFunc([]types.Value{a.Min, b.Min}, t.Compare), slices.MaxFunc([]types.Value{a.Max, b.Max}, t.Compare)
	}
	sum.Nulls = AddSizes(a.Nulls, b.Nulls)
	return sum
}

// CompareParts orders parts by their values, as text.
func CompareParts(a, b Part) int { return slices.Compare(a.Values, b.Values) }

// MergeParts puts parts in order, and makes one of those that have the same values.
func MergeParts(parts []Part) (merged []Part) {
	slices.SortFunc(parts, CompareParts)
	for _, p := range parts {
		if last := len(merged) - 1; last >= 0 && slices.Equal(merged[last].Values, p.Values) {
			merged[last].Bytes = AddSizes(merged[last].Bytes, p.Bytes)
		} else {
			merged = append(merged, p)
		}
	}
	return merged
}

// Without returns the table less the partitions that a spec picks. Where their values are not known,
// it loses one distinct value's share, or nothing if the count of those is not known either.
func (t *Unreachable) Without(spec PartitionSpec) *Unreachable {
	if t.PartitionedBy == 0 {
		return t.reducedTo(nil)
	}
	distinct := make([]int64, len(spec))
	for i := range spec {
		distinct[i] = t.statistics(len(t.Columns) - t.PartitionedBy + i).Distinct
	}
	var kept []Part
	for _, p := range t.Parts {
		lost := 1.0
		for i, value := range spec {
			switch {
			case value == "" || value == p.Values[i]:
			case p.Values[i] == "" && distinct[i] > 0:
				lost /= float64(distinct[i])
			default:
				lost = 0
			}
		}
		if p.Bytes = Scale(p.Bytes, 1-lost); lost < 1 {
			kept = append(kept, p)
		}
	}
	return t.reducedTo(kept)
}

// withoutThoseOf returns the table less the partitions that get new rows, whose parts all lack the same values.
// Where values are not known, the new rows are taken to replace as many bytes as they have.
func (t *Unreachable) withoutThoseOf(written []Part) *Unreachable {
	if len(written) == 0 {
		return t.reducedTo(t.Parts)
	}
	kept, alike := slices.Clone(t.Parts), map[string][]*Part{}
	for i, p := range kept {
		known := knownInBoth(p.Values, written[0].Values)
		alike[known] = append(alike[known], &kept[i])
	}
	for known, parts := range alike {
		had, gets := map[string]int64{}, map[string]int64{}
		for _, p := range parts {
			had[p.key(known)] = AddSizes(had[p.key(known)], p.Bytes)
		}
		for _, p := range written {
			gets[p.key(known)] = AddSizes(gets[p.key(known)], p.Bytes)
		}
		for _, p := range parts {
			key := p.key(known)
			if bytes, replaced := gets[key]; replaced && !strings.Contains(known, "?") {
				p.Bytes = 0
			} else {
				p.Bytes = Scale(p.Bytes, 1-float64(bytes)/float64(max(1, had[key])))
			}
		}
	}
	return t.reducedTo(slices.DeleteFunc(kept, func(p Part) bool { return p.Bytes == 0 && !p.Values.IsWhole() }))
}

// knownInBoth has for each column = if both specs have a value, and otherwise ?.
func knownInBoth(a, b PartitionSpec) string {
	known := make([]byte, len(a))
	for i := range a {
		if known[i] = '?'; a[i] != "" && b[i] != "" {
			known[i] = '='
		}
	}
	return string(known)
}

// key joins the values in the columns that knownInBoth marks.
func (p Part) key(known string) string {
	var key strings.Builder
	for i, value := range p.Values {
		if known[i] == '=' {
			key.WriteString(value + "\x00")
		}
	}
	return key.String()
}

// reducedTo returns the table with only some of its bytes, and its rows in proportion.
func (t *Unreachable) reducedTo(parts []Part) *Unreachable {
	less := *t
	less.Parts, less.FileBytes, less.Analysis, less.opened = parts, BytesOf(parts), nil, nil
	less.Sample = t.Sample.partial()
	share := float64(less.FileBytes) / float64(max(1, t.FileBytes))
	less.Guess = t.AsGuess()
	less.Guess.Rows = Scale(less.Guess.Rows, share)
	for name, s := range less.Guess.Columns {
		s.Nulls, s.Distinct = Scale(s.Nulls, share), min(s.Distinct, less.Guess.Rows)
		less.Guess.Columns[name] = s
	}
	return &less
}

// AsGuess returns all that is known or guessed of the rows.
func (t *Unreachable) AsGuess() *Guess {
	guess := &Guess{Rows: t.rowCount(), Columns: map[string]Statistics{}}
	for i, field := range t.Columns {
		guess.Columns[field.Name] = t.statistics(i)
	}
	return guess
}

// Renamed returns the table with other values for one partition.
func (t *Unreachable) Renamed(from, to PartitionSpec) *Unreachable {
	renamed := *t
	renamed.Parts, renamed.opened = slices.Clone(t.Parts), nil
	for i, p := range renamed.Parts {
		if slices.Equal(p.Values, from) {
			renamed.Parts[i].Values = to
		}
	}
	return &renamed
}

// PartitionedAs returns a copy for a table over the same files, which has so many partition columns.
func (t *Unreachable) PartitionedAs(columns int) *Unreachable {
	seen := *t
	if columns != t.PartitionedBy {
		if seen.PartitionedBy, seen.Parts, seen.opened = columns, nil, nil; columns > 0 {
			seen.Parts = UnlistedParts(columns, t.FileBytes)
		}
	}
	return &seen
}
