package advise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

type hotKey struct {
	observed.HotKey
	hash int64
}

type measurement struct {
	left, right sideMeasurement
	// pairs counts the pairs of rows with equal keys, or all pairs if there are no keys.
	pairs float64
	// nullPairs counts those that a NULL keeps apart, and <=> would not.
	nullPairs float64
	// matches counts those that meet the whole condition.
	matches func() observed.Amount
	// worst is the key that makes the most pairs.
	worst struct {
		observed.KeyPairs
		hash int64
	}
	poisonRows int64
}

type sideMeasurement struct {
	rows, bytes, distinctKeys int64
	hotKeys                   []hotKey
	// matchedRows have a key that the other side has. multipliedRows are those of the other side whose key this one repeats.
	matchedRows, multipliedRows int64
	// mostRepeated is the commonest of the keys that both sides have.
	mostRepeated hotKey
	// nullRows have a NULL key and so no match. They count in rows only if Spark takes them into the join.
	nullRows   int64
	dropsNulls bool
	merged     []mergedValues // for each key
}

// mergedValues tells of different values that a cast makes one key.
type mergedValues struct {
	keys          int64
	first, second string
	hash          int64
}

const hotKeysKept = 5

// tally reads a census.
type tally struct {
	measurement
	census *census
	// hashes are those of a batch's keys. The lowest wins a tie, since threads deliver the keys in any order.
	hashes []int64
}

// outranks compares two keys by a count, and then by their hashes.
func outranks[N int64 | float64](n N, hash int64, other N, otherHash int64) bool {
	return n > other || n == other && hash < otherHash
}

func newTally(c *census, settings *conf.Settings) *tally {
	t := &tally{census: c}
	for i, side := range t.sides() {
		side.merged, side.dropsNulls = make([]mergedValues, len(c.join.Keys)), dropsNullKeys(c.join, bothSides[i], settings)
	}
	return t
}

func (t *tally) sides() [2]*sideMeasurement { return [2]*sideMeasurement{&t.left, &t.right} }

func totalAt(b *vector.Batch, column, row int) int64 {
	if column == absent || b.Cols[column].IsNull(row) {
		return 0
	}
	return b.Cols[column].Ints[row]
}

func (t *tally) add(b *vector.Batch) error {
	c := t.census
	t.hashes = memory.Resize(t.hashes, b.Len)
	sparkhash.XXHash64.Rows(b.Cols[:len(c.join.Keys)], t.hashes)
	for row := range b.Len {
		matchable := true
		for k, key := range c.join.Keys {
			matchable = matchable && (key.NullSafe || !b.Cols[k].IsNull(row))
		}
		left, right := t.addSide(0, b, row, matchable), t.addSide(1, b, row, matchable)
		t.poisonRows += totalAt(b, c.poison, row)
		if !matchable {
			t.nullPairs += float64(left) * float64(right)
		} else if left > 0 && right > 0 {
			t.addMatch(b, row, [2]int64{left, right})
		}
	}
	return nil
}

// addMatch takes a key that both sides have.
func (t *tally) addMatch(b *vector.Batch, row int, rows [2]int64) {
	pairs, hash := float64(rows[0])*float64(rows[1]), t.hashes[row]
	if t.pairs += pairs; outranks(pairs, hash, float64(t.worst.Left)*float64(t.worst.Right), t.worst.hash) {
		t.worst.Key, t.worst.Left, t.worst.Right, t.worst.hash = t.keyAt(b, row), rows[0], rows[1], hash
	}
	for i, side := range t.sides() {
		if side.matchedRows += rows[i]; rows[i] == 1 {
			continue
		}
		if side.multipliedRows += rows[1-i]; outranks(rows[i], hash, side.mostRepeated.Rows, side.mostRepeated.hash) {
			side.mostRepeated = hotKey{observed.HotKey{Key: t.keyAt(b, row), Rows: rows[i]}, hash}
		}
	}
}

func (t *tally) addSide(i int, b *vector.Batch, row int, matchable bool) (rows int64) {
	side, columns := t.sides()[i], &t.census.sides[i]
	if rows = totalAt(b, columns.rows, row); rows == 0 {
		return 0
	}
	if !matchable {
		if side.nullRows += rows; side.dropsNulls {
			return rows
		}
	}
	bytes := rows*columns.fixedRowBytes + totalAt(b, columns.varyingBytes, row)
	side.rows, side.bytes, side.distinctKeys = side.rows+rows, side.bytes+bytes, side.distinctKeys+1
	if len(t.census.join.Keys) == 0 {
		return rows
	}
	hash, last := t.hashes[row], hotKeysKept-1
	if rows > 1 && (len(side.hotKeys) <= last || outranks(rows, hash, side.hotKeys[last].Rows, side.hotKeys[last].hash)) {
		side.hotKeys = append(side.hotKeys, hotKey{observed.HotKey{Key: t.keyAt(b, row), Rows: rows}, hash})
		slices.SortFunc(side.hotKeys, func(a, b hotKey) int { return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.hash, b.hash)) })
		side.hotKeys = side.hotKeys[:min(len(side.hotKeys), hotKeysKept)]
	}
	for k, least := range columns.least {
		if least == absent || !matchable || rows == 1 {
			continue
		}
		if low, high := b.Cols[least], b.Cols[columns.greatest[k]]; !low.Value(row).Identical(high.Value(row)) {
			merged := &side.merged[k]
			if merged.keys++; merged.keys == 1 || hash < merged.hash {
				merged.first, merged.second, merged.hash = valueAt(low, row), valueAt(high, row), hash
			}
		}
	}
	return rows
}

func (t *tally) keyAt(b *vector.Batch, row int) string {
	return keyAt(b.Cols[:len(t.census.join.Keys)], row)
}

func keyAt(keys []*vector.Vector, row int) string {
	parts := make([]string, len(keys))
	for k, key := range keys {
		parts[k] = valueAt(key, row)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func valueAt(v *vector.Vector, row int) string {
	const longestShown = 60
	text := []rune(spell.Literal(v.Type, v.Value(row)))
	if len(text) > longestShown {
		return string(text[:longestShown]) + "..."
	}
	return string(text)
}

func (t *tally) finish() *measurement {
	for _, side := range t.sides() {
		slices.SortFunc(side.hotKeys, func(a, b hotKey) int { return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.Key, b.Key)) })
		for i := range side.hotKeys {
			side.hotKeys[i].Share = float64(side.hotKeys[i].Rows) / float64(side.rows)
		}
		if len(side.hotKeys) > 0 {
			// Beside the hottest key, one with a hundredth of its rows is not hot.
			fewest := side.hotKeys[0].Rows / 100
			side.hotKeys = slices.DeleteFunc(side.hotKeys, func(key hotKey) bool { return key.Rows < fewest })
		}
	}
	return &t.measurement
}
