package eventlog

import "slices"

// mostSamples bounds the values that a median is taken from.
const mostSamples = 256

// tally sums up one number over the tasks that have it, in bounded space.
type tally struct {
	sum, most, tasks int64
	// fullest is the task that has the most.
	fullest *task
	// samples has the value of every 1<<thinned tasks.
	samples []int64
	thinned uint
}

// add reports whether the value is the largest so far.
func (t *tally) add(value int64) bool {
	if t.tasks&(1<<t.thinned-1) == 0 {
		if len(t.samples) == mostSamples {
			for i := range mostSamples / 2 {
				t.samples[i] = t.samples[2*i]
			}
			t.samples, t.thinned = t.samples[:mostSamples/2], t.thinned+1
		}
		t.samples = append(t.samples, value)
	}
	t.tasks, t.sum = t.tasks+1, plus(t.sum, value)
	if value <= t.most {
		return false
	}
	t.most = value
	return true
}

// plus keeps a sum of counts from overflowing.
func plus(a, b int64) int64 { return min(a+b, 1<<61) }

// median returns the upper one.
func (t *tally) median() int64 { return middle(slices.Sorted(slices.Values(t.samples))) }

// usual returns the median of the tasks other than the fullest.
func (t *tally) usual() int64 {
	sorted := slices.Sorted(slices.Values(t.samples))
	return middle(sorted[:max(len(sorted)-1, 0)])
}

func middle(sorted []int64) int64 {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[len(sorted)/2]
}

// partitionSet has a bit for each partition.
type partitionSet []uint64

// add reports whether the partition is new. One past any real job's count is always taken for new.
func (s *partitionSet) add(partition int64) bool {
	const mostPartitions = 1 << 22
	if partition >= mostPartitions {
		return true
	}
	word, bit := int(partition/64), uint64(1)<<(partition%64)
	if word >= len(*s) {
		*s = append(*s, make(partitionSet, word+1-len(*s))...)
	}
	isNew := (*s)[word]&bit == 0
	(*s)[word] |= bit
	return isNew
}

// absorb adds the partitions of another set, unless the two share one.
func (s *partitionSet) absorb(other partitionSet) bool {
	for i := range min(len(*s), len(other)) {
		if (*s)[i]&other[i] != 0 {
			return false
		}
	}
	*s = append(*s, make(partitionSet, max(len(other)-len(*s), 0))...)
	for i, word := range other {
		(*s)[i] |= word
	}
	return true
}
