package exchange

import (
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// pairing brings the rows of a join's sides that have equal keys into partitions of the same number.
type pairing struct {
	settings *conf.Settings
	decision joinselect.Decision
	keys     [2][]term
	// given are the sides' layouts before the join does anything.
	given [2]Layout
	// asked says that a side comes straight out of a shuffle which the query asks for, and which Spark feels free to alter.
	asked [2]bool
	// small says that a side may stay in one partition.
	small [2]bool

	// moved is, for each side that is shuffled, where to.
	moved [2]*Partitioning
	// kept is, for each side, its partitioning that would do if the other's matched, or nil.
	kept [2]*Partitioning
}

func (p *Planner) pair(o *Operator, n *logical.Join, keys [2][]term) pairing {
	start := pairing{settings: p.Settings, decision: o.Decision, keys: keys}
	var discards [2]bool
	discards[left], discards[right] = n.DiscardsUnmatched()
	for i, in := range o.Inputs {
		start.given[i], start.asked[i] = in.From.Output, in.Last() != nil
		if discards[i] && p.Settings.ConstraintPropagation {
			start.given[i] = start.given[i].checked()
		}
		if has, ok := start.given[i].only(); ok && has.Scheme == Single {
			start.small[i] = p.Sizes.Of(in.From.Logical).Bytes.Cmp(big.NewInt(p.Settings.SinglePartitionBytes())) <= 0
		}
	}
	settled := start.settled()
	for i, in := range o.Inputs {
		in.Reason = settled.reason(i)
		if settled.moved[i] != nil && !start.asked[i] && !p.NoRemedies {
			in.Remedy = start.remedy(i, settled)
		}
	}
	return settled
}

// settled returns the pairing with its outcome.
func (s pairing) settled() pairing {
	s.coalesceBuckets()
	s.reorderKeys()
	var offers [2][]Partitioning
	for i, given := range s.given {
		exactly := s.settings.AllKeysToGroup || !s.settings.Features().PairAnyPartitionings
		offers[i] = slices.DeleteFunc(slices.Clone(given.partitionings), func(has Partitioning) bool { return !has.clusters(s.keys[i], exactly) })
		if len(offers[i]) > 0 {
			s.kept[i] = &offers[i][0]
		} else {
			s.moved[i] = new(s.usual(i))
			offers[i] = []Partitioning{*s.moved[i]}
		}
	}
	if s.small[left] && s.small[right] {
		return s
	}
	leader, found := s.leader(offers)
	for i := range offers {
		switch {
		case !found:
			s.moved[i] = new(s.usual(i))
		case !s.matches(leader, offers[leader], i, offers[i]):
			s.moved[i] = new(s.following(leader, offers[leader][0], i))
		}
	}
	return s
}

const joinCause = "an earlier join has shuffled it"

func (s *pairing) usual(side int) Partitioning {
	return hashed(s.keys[side], s.settings.Partitions(), joinCause)
}

// following returns the partitioning of a side that matches one of the leader's.
func (s *pairing) following(leader int, lead Partitioning, side int) Partitioning {
	keys := mapped(lead.keys, func(key synonyms) term { return s.keys[side][slices.IndexFunc(s.keys[leader], key.has)] })
	return hashed(keys, lead.Count, joinCause)
}

// leader picks the side whose partitioning the other must match: one that needs no shuffle, and then the one with more partitions.
func (s *pairing) leader(offers [2][]Partitioning) (side int, found bool) {
	var candidates, unshuffled []int
	for i := range offers {
		if every(offers[i], func(has Partitioning) bool { return s.canLead(i, has) }) {
			candidates = append(candidates, i)
			if s.moved[i] == nil && !s.asked[i] {
				unshuffled = append(unshuffled, i)
			}
		}
	}
	switch {
	case !s.settings.Features().PairAnyPartitionings:
	case len(unshuffled) > 0:
		candidates = unshuffled
	default: // both sides move anyway, so none may lower the parallelism
		candidates = slices.DeleteFunc(candidates, func(i int) bool { return offers[i][0].Count < s.settings.ShufflePartitions })
	}
	if len(candidates) == 0 {
		return 0, false
	}
	return slices.MaxFunc(candidates, func(a, b int) int { return int(offers[a][0].Count - offers[b][0].Count) }), true
}

func (s *pairing) canLead(side int, has Partitioning) bool {
	return has.Scheme == ByHash && (!s.settings.AllKeysToJoin || has.hasKeys(s.keys[side]))
}

// matches reports whether some partitioning of each of two sides sends equal keys to the same partition.
func (s *pairing) matches(a int, ours []Partitioning, b int, theirs []Partitioning) bool {
	pairsUp := func(one, other synonyms) bool {
		return slices.ContainsFunc(counterparts(one, s.keys[a], s.keys[b]), other.has)
	}
	return slices.ContainsFunc(ours, func(one Partitioning) bool {
		return slices.ContainsFunc(theirs, func(other Partitioning) bool {
			return one.Count == other.Count && (other.Scheme == Single || other.Scheme == ByHash && slices.EqualFunc(one.keys, other.keys, pairsUp))
		})
	})
}

// reorderKeys puts the keys in the order of a partitioning that has them all.
func (s *pairing) reorderKeys() {
	sides := []int{left, right}
	if _, plain := s.given[left].only(); !plain {
		if _, plain := s.given[right].only(); plain {
			slices.Reverse(sides)
		}
	}
	if all := s.given[left].partitionings; len(all) == 1 && all[0].Scheme == ByHash && !s.settings.Features().PairAnyPartitionings {
		sides = []int{left} // even if it is of no use
	}
	for _, side := range sides {
		for _, has := range s.given[side].partitionings {
			if positions := positionsOf(has, s.keys[side]); positions != nil {
				for i, keys := range s.keys {
					s.keys[i] = mapped(positions, func(at int) term { return keys[at] })
				}
				return
			}
		}
	}
}

// positionsOf returns where each key of a hash partitioning is among keys, or nil unless they are the same but for their order.
func positionsOf(has Partitioning, keys []term) (positions []int) {
	if has.Scheme != ByHash || len(has.keys) != len(keys) {
		return nil
	}
	for _, key := range has.keys {
		at := 0
		for at < len(keys) && (!key.has(keys[at]) || slices.Contains(positions, at)) {
			at++
		}
		if at == len(keys) {
			return nil
		}
		positions = append(positions, at)
	}
	return positions
}

// coalesceBuckets reads the side with more buckets as if it had the other's number.
func (s *pairing) coalesceBuckets() {
	var counts [2]int64
	for i, given := range s.given {
		has, ok := given.find(func(has Partitioning) bool { return has.buckets != nil && positionsOf(has, s.keys[i]) != nil })
		if !ok || given.table == nil || !s.settings.CoalesceBuckets {
			return
		}
		counts[i] = has.Count
	}
	more := left
	if counts[right] > counts[left] {
		more = right
	}
	many, few := counts[more], counts[1-more]
	// A hash table of several buckets might not fit.
	builds := s.decision.Strategy == joinselect.ShuffledHashJoin && index(s.decision.Build) == more
	if many == few || many%few != 0 || many/few > s.settings.MostBucketRatio || builds {
		return
	}
	s.given[more].order = nil
	s.given[more].partitionings = mapped(s.given[more].partitionings, func(has Partitioning) Partitioning {
		has.Count = few
		return has
	})
}

// apply shuffles the inputs that have to move, and returns the layouts of both.
func (s *pairing) apply(inputs []*Input) [2]Layout {
	layouts := s.given
	for i, to := range s.moved {
		if to == nil {
			continue
		}
		layouts[i] = to.Layout()
		if _, asked := inputs[i].From.Logical.(*logical.Repartition); asked && s.asked[i] && s.kept[i] != nil {
			inputs[i].Last().Partitioning, inputs[i].From.Output = *to, layouts[i]
		} else {
			inputs[i].Shuffles = []Shuffle{{Partitioning: *to}}
		}
	}
	return layouts
}
