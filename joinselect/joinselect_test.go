package joinselect

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// parseCase reads "TYPE LEFT RIGHT option...", where a side is BYTES or BYTES:HINT.
// The threshold is 100 bytes, and there are 10 partitions.
func parseCase(t *testing.T, text string) (Facts, Settings) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	words := strings.Fields(text)
	facts, settings := Facts{HasKeys: true}, DefaultSettings()
	settings.BroadcastThreshold, settings.ShufflePartitions = 100, 10
	var err error
	facts.Type, err = ParseJoinType(words[0])
	must(err)
	for i, input := range []*Input{&facts.Left, &facts.Right} {
		size, hint, hinted := strings.Cut(words[1+i], ":")
		input.Bytes, _ = new(big.Int).SetString(size, 10)
		if hinted {
			input.Hint, err = ParseHint(hint)
			must(err)
		}
	}
	for _, option := range words[3:] {
		switch option {
		case "nokeys":
			facts.HasKeys = false
		case "notin":
			facts.HasKeys, facts.NullAwareAnti = false, true
		case "unorderable":
			facts.UnorderableKeys = true
		case "unhashable":
			facts.UnhashableKeys = true
		case "sorted":
			facts.Left.Sorted, facts.Right.Sorted = true, true
		case "hash":
			settings.PreferSortMerge = false
		case "factor2":
			settings.ShuffledHashFactor = 2
		case "off":
			settings.BroadcastThreshold = -1
		case "plain-anti":
			settings.OptimizeNullAwareAnti = false
		case "static":
			settings.Adaptive = false
		case "localmap":
			settings.LocalMapThreshold, settings.AdvisoryPartitionBytes = 50, 50
		case "adaptive500":
			settings.AdaptiveBroadcastThreshold = new(int64(500))
		default:
			settings.Rules, err = ParseRules(option)
			must(err)
		}
	}
	return facts, settings
}

func TestDecide(t *testing.T) {
	for _, c := range []struct{ given, want, reason string }{
		{"inner 100 101", "BroadcastHashJoin left", "within the threshold"},
		{"inner 101 101", "SortMergeJoin none", "over the threshold"},
		{"inner 50 50", "BroadcastHashJoin right", "a tie"},
		{"inner 49 50", "BroadcastHashJoin left", "the smaller"},
		{"inner 0 0 off", "SortMergeJoin none", "is off"},
		{"inner unknown 99999999999999999999999", "SortMergeJoin none", "8.0 EiB"},
		{"left 1 500", "SortMergeJoin none", "cannot build its left"},
		{"full 1 1", "SortMergeJoin none", "cannot build its right"},
		{"existence 1 100", "BroadcastHashJoin right", ""},
		{"inner 900:mapjoin 1", "BroadcastHashJoin left", "BROADCAST(left) asks"},
		{"inner 900:broadcast 800:broadcast", "BroadcastHashJoin right", "BROADCAST(left) ignored: both sides"},
		{"inner 900:merge 800:broadcast", "BroadcastHashJoin right", "MERGE(left) ignored: BROADCAST(right) takes precedence"},
		{"inner 1:shuffle_hash 1:mergejoin", "SortMergeJoin none", "SHUFFLE_HASH(left) ignored"},
		{"left 1:shuffle_hash 1", "ShuffledHashJoin left", ""},
		{"semi 1:shuffle_hash 1", "BroadcastHashJoin right", "ignored: a left semi join cannot"},
		{"inner 1:shuffle_replicate_nl 1", "CartesianProduct none", ""},
		{"left 1:shuffle_replicate_nl 1", "BroadcastHashJoin right", "ignored: a cartesian product cannot"},
		{"inner 1:merge 1 spark-2.4", "BroadcastHashJoin right", "knows only the broadcast hint"},
		{"inner 999 2997 hash", "ShuffledHashJoin left", "at most 1/3"},
		{"inner 999 2996 hash", "SortMergeJoin none", "more than 1/3"},
		{"inner 1000 9000 hash", "SortMergeJoin none", "not under"},
		{"inner 500 1000 hash factor2", "ShuffledHashJoin left", ""},
		{"inner 500 1000 hash factor2 spark-2.4", "SortMergeJoin none", ""},
		{"full 200 9000 hash", "ShuffledHashJoin left", ""},
		{"left 200 9000 hash spark-3.5", "ShuffledHashJoin left", ""},
		{"full 200 9000 hash spark-2.4", "SortMergeJoin none", ""},
		{"inner 200 9000 unorderable", "ShuffledHashJoin right", "cannot be ordered"},
		{"inner 200 9000 unorderable hash spark-2.4", "ShuffledHashJoin right", "cannot be ordered"},
		{"inner 1:broadcast 1 unhashable", "SortMergeJoin none", "ignored: the keys cannot be hashed"},
		{"single 1 500", "BroadcastNestedLoopJoin right", "no sort merge form"},
		{"single 1 500:merge", "BroadcastNestedLoopJoin right", "MERGE(right) ignored"},
		{"inner 500 500 nokeys", "CartesianProduct none", "no equality"},
		{"inner 500:merge 5 nokeys", "BroadcastNestedLoopJoin right", "ignored: the join has no equality"},
		{"left 1 500 nokeys", "BroadcastNestedLoopJoin left", ""},
		{"left 1 50 nokeys", "BroadcastNestedLoopJoin right", "suits a left outer join"},
		{"left 200 500 nokeys", "BroadcastNestedLoopJoin right", "whatever its size"},
		{"left 200 500 nokeys spark-2.4", "BroadcastNestedLoopJoin left", ""},
		{"left 900:broadcast 500 nokeys spark-2.4", "BroadcastNestedLoopJoin left", "asks for it"},
		{"left 900:broadcast 5 nokeys spark-2.4", "BroadcastNestedLoopJoin right", "BROADCAST(left) ignored"},
		{"anti 1 9000 notin", "BroadcastHashJoin right", "NOT IN"},
		{"anti 1 9000:merge notin", "BroadcastHashJoin right", "ignored: NOT IN"},
		{"anti 500 9000 notin plain-anti", "BroadcastNestedLoopJoin right", ""},
		{"anti 500 9000 notin spark-2.4", "BroadcastNestedLoopJoin left", ""},
		{"anti 500 9000 auto", "BroadcastHashJoin left", "no larger"},
		{"single 500 9000 auto", "BroadcastHashJoin right", ""},
		{"inner 500 9000 sorted auto", "SortMergeJoin none", "in key order already"},
		{"inner 500 9000:shuffle_hash sorted auto", "ShuffledHashJoin right", ""},
		{"full 500 9000 nokeys auto", "BroadcastNestedLoopJoin left", ""},
	} {
		d := Decide(parseCase(t, c.given))
		if got := fmt.Sprint(d.Strategy, d.Build); got != c.want || !strings.Contains(fmt.Sprint(d.Checks), c.reason) {
			t.Errorf("%s: got %s because %v; want %s because %q", c.given, got, d.Checks, c.want, c.reason)
		}
	}
}

func TestReconsider(t *testing.T) {
	for _, c := range []struct {
		given       string
		left, right *Measurement
		want        string
	}{
		{"inner 900 900", nil, &Measurement{Bytes: 100}, "BroadcastHashJoin right true"},
		{"inner 900 900", nil, &Measurement{Bytes: 101}, "SortMergeJoin none false"},
		{"inner 900 900", &Measurement{Bytes: 5}, &Measurement{Bytes: 6}, "BroadcastHashJoin left true"},
		{"left 900 900", &Measurement{Bytes: 5}, nil, "SortMergeJoin none false"},
		{"inner 900:merge 900", nil, &Measurement{Bytes: 5}, "SortMergeJoin none false"},
		{"inner 900 900 static", nil, &Measurement{Bytes: 5}, "SortMergeJoin none false"},
		{"inner 900 900 spark-2.4", nil, &Measurement{Bytes: 5}, "SortMergeJoin none false"},
		{"inner 200 900 adaptive500", nil, &Measurement{Bytes: 500}, "BroadcastHashJoin right true"},
		{"inner 900 900 localmap", nil, &Measurement{Bytes: 500}, "ShuffledHashJoin right true"},
		{"inner 900 900 localmap", nil, &Measurement{Bytes: 500, LargestPartition: 51}, "SortMergeJoin none false"},
		{"inner 900 900 localmap", nil, &Measurement{Bytes: 500, Regrouped: true}, "SortMergeJoin none false"},
		{"inner 900 900 spark-3.5", nil, &Measurement{Bytes: 5}, "BroadcastHashJoin right true"},
		{"inner 900 900", nil, &Measurement{Bytes: 5, FilledShare: 0.19}, "SortMergeJoin none false"},
		{"inner 900 900", nil, &Measurement{Bytes: 5, FilledShare: 0.2}, "BroadcastHashJoin right true"},
		{"inner 900 900", nil, &Measurement{Bytes: 5, FilledShare: 0.1, Regrouped: true}, "BroadcastHashJoin right true"},
		{"left 900 900", nil, &Measurement{Bytes: 5, FilledShare: 0.1}, "BroadcastHashJoin right true"},
		{"left 900 900", &Measurement{Bytes: 900, FilledShare: 0.1}, &Measurement{Bytes: 5, FilledShare: 1}, "SortMergeJoin none false"},
		{"inner 900 9", &Measurement{Bytes: 1}, &Measurement{Bytes: 9000}, "BroadcastHashJoin right false"},
	} {
		facts, settings := parseCase(t, c.given)
		d, changed := Reconsider(Decide(facts, settings), facts, settings, c.left, c.right)
		if got := fmt.Sprint(d.Strategy, d.Build, changed); got != c.want {
			t.Errorf("%s, measured %v and %v: got %s, want %s", c.given, c.left, c.right, got, c.want)
		}
	}
}

func TestEveryDecisionAccountsForItselfAndItsHints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		upTo := func(limit uint8) uint8 { return rapid.Uint8Max(limit).Draw(t, "") }
		input := func() Input {
			return Input{Bytes: big.NewInt(int64(upTo(255))), Hint: Hint(upTo(4)), Sorted: upTo(1) == 0}
		}
		facts := Facts{Type: JoinType(upTo(8)), Left: input(), Right: input(), HasKeys: upTo(1) == 0,
			UnorderableKeys: upTo(3) == 3, UnhashableKeys: upTo(3) == 3, NullAwareAnti: upTo(3) == 3}
		settings := DefaultSettings()
		settings.Rules, settings.BroadcastThreshold, settings.PreferSortMerge = Rules(upTo(3)), int64(upTo(255))-1, upTo(1) == 0

		s := newSelection(facts, settings)
		d := s.run()
		if passed := slices.DeleteFunc(slices.Clone(d.Checks), func(c Check) bool { return !c.Passed }); len(passed) != 1 {
			t.Fatalf("want one deciding check: %+v", d)
		}
		if builds := d.Strategy != SortMergeJoin && d.Strategy != CartesianProduct; builds != (d.Build != NoSide) {
			t.Fatalf("wrong build side: %+v", d)
		}
		for _, side := range bothSides {
			hint := s.input(side).Hint
			ignored := slices.ContainsFunc(d.Checks, func(c Check) bool { return c.IgnoredHint == side })
			if hint != NoHint && !ignored && !s.satisfies(hint, side) {
				t.Fatalf("the %s hint is neither obeyed nor reported: %+v", side, d)
			}
		}
	})
}
