package aggregates

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

type total[T int64 | float64] struct {
	sum   T
	count int64
}

// exactSums adds integers, decimals and intervals. A group's true sum is sum + carry * 2^64.
type exactSums struct {
	cells[total[int64]]
	carries []types.Int128 // for the groups up to the last that has needed one
	filter  nullFilter[int64]
	// hasLargeValues says that addToFewGroups has failed, and is not worth another try.
	hasLargeValues bool
}

func (s *exactSums) Update(groups []int32, args []*vector.Vector) {
	arg := args[0]
	if arg.High != nil {
		s.carryHighWords(groups, arg)
	}
	groups, values := s.filter.apply(groups, arg.Ints, arg.Nulls)
	cells := s.cells.cells
	if len(cells) == 1 && s.addToOnlyGroup(values) {
		return
	}
	if len(cells) <= fewGroups && !s.hasLargeValues && s.addToFewGroups(groups, values) {
		return
	}
	for i := addUntilOverflow(cells, groups, values); i < len(groups); i += addUntilOverflow(cells, groups[i:], values[i:]) {
		s.add(groups[i], total[int64]{values[i], 1})
		i++
	}
}

// addUntilOverflow returns how many values it added. It makes no call, so its variables stay in registers.
func addUntilOverflow(cells []total[int64], groups []int32, values []int64) int {
	values = values[:len(groups)]
	for i, group := range groups {
		cell, value := &cells[group], values[i]
		sum := cell.sum + value
		if (sum^cell.sum)&(sum^value) < 0 {
			return i
		}
		cell.sum = sum
		cell.count++
	}
	return len(groups)
}

// addToOnlyGroup adds the values in a register, unless they are large enough to overflow it.
func (s *exactSums) addToOnlyGroup(values []int64) bool {
	var sum, magnitudes int64
	for _, value := range values {
		sum += value
		magnitudes |= value ^ value>>63
	}
	if bits.Len64(uint64(magnitudes))+bits.Len(uint(len(values))) > 63 {
		return false
	}
	s.add(0, total[int64]{sum, int64(len(values))})
	return true
}

const (
	fewGroups = 16
	lanes     = 4
	// A lane's word has the count in its low bits, and above them the sum of values that fit in valueBits.
	countBits = 10
	valueBits = 64 - 2*countBits
)

// addToFewGroups spreads the rows over lanes, so that an addition seldom waits for the one before it.
// It reports false, having added nothing, if a word might overflow.
func (s *exactSums) addToFewGroups(groups []int32, values []int64) bool {
	if len(groups) < lanes*fewGroups || len(groups)/lanes+lanes >= 1<<countBits {
		return false
	}
	var words [lanes][fewGroups]int64
	if s.hasLargeValues = !addToLanes(&words, groups, values); s.hasLargeValues {
		return false
	}
	for group := range s.cells.cells {
		var sum total[int64]
		for lane := range words {
			sum.sum += words[lane][group] >> countBits
			sum.count += words[lane][group] & (1<<countBits - 1)
		}
		s.add(int32(group), sum)
	}
	return true
}

func addToLanes(words *[lanes][fewGroups]int64, groups []int32, values []int64) bool {
	const half, mask = 1 << (valueBits - 1), fewGroups - 1
	var spread int64
	i := 0
	for values = values[:len(groups)]; i+lanes <= len(groups); i += lanes {
		g, v := groups[i:i+lanes:i+lanes], values[i:i+lanes:i+lanes]
		a, b, c, d := v[0], v[1], v[2], v[3]
		words[0][g[0]&mask] += a<<countBits + 1
		words[1][g[1]&mask] += b<<countBits + 1
		words[2][g[2]&mask] += c<<countBits + 1
		words[3][g[3]&mask] += d<<countBits + 1
		spread |= (a + half) | (b + half) | (c + half) | (d + half)
	}
	for ; i < len(groups); i++ {
		words[0][groups[i]&mask] += values[i]<<countBits + 1
		spread |= values[i] + half
	}
	return uint64(spread) < 2*half
}

func (s *exactSums) add(group int32, more total[int64]) {
	cell := &s.cells.cells[group]
	sum := cell.sum + more.sum
	if (sum^cell.sum)&(sum^more.sum) < 0 {
		s.carry(group, types.Widen(more.sum>>63|1))
	}
	cell.sum = sum
	cell.count += more.count
}

// carryHighWords carries what the low words, read as signed, leave out.
func (s *exactSums) carryHighWords(groups []int32, arg *vector.Vector) {
	for i, group := range groups {
		if !arg.IsNull(i) {
			s.carry(group, types.Widen(arg.High[i]-arg.Ints[i]>>63))
		}
	}
}

func (s *exactSums) carry(group int32, amount types.Int128) {
	if amount == (types.Int128{}) {
		return
	}
	if had := len(s.carries); int(group) >= had {
		s.carries = memory.Extend(s.carries, int(group)+1)
		clear(s.carries[had:])
	}
	s.carries[group] = s.carries[group].Add(amount)
}

func (s *exactSums) carried(group int32) types.Int128 {
	if int(group) >= len(s.carries) {
		return types.Int128{}
	}
	return s.carries[group]
}

// sum returns a group's sum, and whether it fits in 128 bits.
func (s *exactSums) sum(group int32) (types.Int128, bool) {
	low := s.cells.cells[group].sum
	high := s.carried(group).Add(types.Widen(low >> 63))
	return types.Int128{Hi: int64(high.Lo), Lo: uint64(low)}, high.IsInt64()
}

func (s *exactSums) Combine(groups []int32, src State, from []int32) {
	other := src.(*exactSums)
	for i, group := range groups {
		if int(from[i]) < len(other.carries) {
			s.carry(group, other.carries[from[i]])
		}
		s.add(group, other.cells.cells[from[i]])
	}
}

func (s *exactSums) Clear() {
	s.cells.Clear()
	s.carries = s.carries[:0]
}

func (s *exactSums) Columns() []types.Type {
	return append(s.cells.Columns(), types.Decimal(types.MaxPrecision, 0))
}

func (s *exactSums) Save(groups []int32, out []*vector.Vector) {
	s.cells.Save(groups, out)
	carries := out[s.width()]
	carries.Reset(len(groups))
	clear(carries.Ints)
	for i, group := range groups {
		if int(group) < len(s.carries) {
			carries.SetDecimal(i, s.carries[group])
		}
	}
}

func (s *exactSums) Load(saved []*vector.Vector) {
	s.Clear()
	s.cells.Load(saved)
	carries := saved[s.width()]
	for group, low := range carries.Ints {
		if low != 0 || carries.High != nil {
			s.carry(int32(group), carries.Decimal(group))
		}
	}
}

func (s *exactSums) Bytes() int64 { return s.cells.Bytes() + 16*int64(cap(s.carries)) }

type floatSums struct {
	cells[total[float64]]
	filter nullFilter[float64]
}

func (s *floatSums) Update(groups []int32, args []*vector.Vector) {
	groups, values := s.filter.apply(groups, args[0].Floats(), args[0].Nulls)
	cells := s.cells.cells
	if len(cells) == 1 {
		sum := cells[0].sum
		for _, value := range values {
			sum += value
		}
		cells[0] = total[float64]{sum, cells[0].count + int64(len(values))}
		return
	}
	for i, group := range groups {
		cells[group].sum += values[i]
		cells[group].count++
	}
}

func (s *floatSums) Combine(groups []int32, src State, from []int32) {
	cells, others := s.cells.cells, src.(*floatSums).cells.cells
	for i, group := range groups {
		cells[group].sum += others[from[i]].sum
		cells[group].count += others[from[i]].count
	}
}
