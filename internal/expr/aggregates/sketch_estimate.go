package aggregates

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sync"
)

// biasData holds the measurements in the appendix to Heule, Nunkesser and Hall, "HyperLogLog in Practice" (EDBT 2013),
// with the values that Apache Spark 4.1.2 has. scripts/hll-bias writes it and describes its layout.
//
//go:embed sketch_bias.bin
var biasData []byte

const leastPrecision = 4

// biasTable is what was measured for one precision.
type biasTable struct {
	// linearUpTo is the count up to which the empty registers give the better estimate.
	linearUpTo float64
	// raw holds estimates, in nearly ascending order, and bias how far each was too high.
	raw, bias []float64
}

var biasTables = sync.OnceValue(func() (tables []biasTable) {
	numbers := make([]float64, len(biasData)/8)
	for i := range numbers {
		numbers[i] = math.Float64frombits(binary.LittleEndian.Uint64(biasData[8*i:]))
	}
	for len(numbers) > 0 {
		points, rest := int(numbers[1]), numbers[2:]
		tables = append(tables, biasTable{linearUpTo: numbers[0], raw: rest[:points], bias: rest[points : 2*points]})
		numbers = rest[2*points:]
	}
	return tables
})

// estimate counts the values behind sorted entries: by the empty registers while many are, and then by the ranks.
func estimate(entries []uint32, precision int) float64 {
	const linearLimit, biasLimit = 2.5, 5
	registers := float64(int(1) << precision)
	empty, harmonic := registers, 0.0
	for i, entry := range entries {
		isHighest := i+1 == len(entries) || entries[i+1]>>rankBits != entry>>rankBits
		if rank := int(entry & rankMask); isHighest && rank > 0 {
			empty--
			harmonic += math.Ldexp(1, -rank)
		}
	}
	var table biasTable // none was measured beyond precision 18
	if tables := biasTables(); precision-leastPrecision < len(tables) {
		table = tables[precision-leastPrecision]
	}
	raw := alpha(precision) * registers * registers / (harmonic + empty)
	switch linear := registers * math.Log(registers/empty); {
	case empty > 0 && (linear <= table.linearUpTo || raw <= linearLimit*registers):
		return linear
	case table.raw != nil && raw < biasLimit*registers:
		return raw - table.biasNear(raw)
	}
	return raw
}

// alpha is the correction of Flajolet, Fusy, Gandouet and Meunier (2007).
func alpha(precision int) float64 {
	if small := [...]float64{0.673, 0.697, 0.709}; precision-leastPrecision < len(small) {
		return small[precision-leastPrecision]
	}
	return 0.7213 / (1 + 1.079/float64(int(1)<<precision))
}

// biasNear averages the bias of the six points in a row that are nearest to an estimate.
func (t biasTable) biasNear(estimate float64) float64 {
	const neighbours = 6
	first := max(0, t.search(estimate)-neighbours+1)
	for first+neighbours < len(t.raw) && math.Abs(t.raw[first+neighbours]-estimate) < math.Abs(t.raw[first]-estimate) {
		first++
	}
	near, sum := t.bias[first:min(first+neighbours, len(t.bias))], 0.0
	for _, bias := range near {
		sum += bias
	}
	return sum / float64(len(near))
}

// search halves a closed range, as Java does. Some points are out of order, so another search could end elsewhere.
func (t biasTable) search(estimate float64) int {
	low, high := 0, len(t.raw)-1
	for low <= high {
		if middle := (low + high) / 2; t.raw[middle] < estimate {
			low = middle + 1
		} else {
			high = middle - 1
		}
	}
	return low
}
