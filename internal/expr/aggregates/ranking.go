package aggregates

import (
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Places says where some consecutive rows are. The first is at position From.
type Places struct {
	From int
	// Partitions and Peers hold, for each row, its partition and the rows that tie with it.
	Partitions, Peers []Frame
}

// Ranker computes a function that depends only on a row's place. It is given each row of a partition, in order,
// and sets the values of out, which has the length of the places.
type Ranker func(p Places, out *vector.Vector)

func rowNumber(logical.WindowCall) Ranker {
	return func(p Places, out *vector.Vector) {
		ints := out.Ints
		for i, partition := range p.Partitions {
			ints[i] = int64(p.From + i - partition.Start + 1)
		}
	}
}

func rank(logical.WindowCall) Ranker {
	return func(p Places, out *vector.Vector) {
		ints := out.Ints
		for i, partition := range p.Partitions {
			ints[i] = int64(p.Peers[i].Start - partition.Start + 1)
		}
	}
}

func denseRank(logical.WindowCall) Ranker {
	var reached int64
	return func(p Places, out *vector.Vector) {
		ints := out.Ints
		for i, partition := range p.Partitions {
			switch p.From + i {
			case partition.Start:
				reached = 1
			case p.Peers[i].Start:
				reached++
			}
			ints[i] = reached
		}
	}
}

func percentRank(logical.WindowCall) Ranker {
	return func(p Places, out *vector.Vector) {
		floats := out.Floats()
		for i, partition := range p.Partitions {
			floats[i] = float64(p.Peers[i].Start-partition.Start) / float64(max(partition.Len()-1, 1))
		}
	}
}

func cumulativeShare(logical.WindowCall) Ranker {
	return func(p Places, out *vector.Vector) {
		floats := out.Floats()
		for i, partition := range p.Partitions {
			floats[i] = float64(p.Peers[i].End-partition.Start) / float64(partition.Len())
		}
	}
}

func ntile(call logical.WindowCall) Ranker {
	tiles := int(option(call.Args[0]).Int)
	return func(p Places, out *vector.Vector) {
		ints := out.Ints
		for i, partition := range p.Partitions {
			ints[i] = int64(tile(p.From+i-partition.Start, partition.Len(), tiles) + 1)
		}
	}
}

// tile returns which of some even parts holds a row. The first parts take the rows that are left over.
func tile(row, rows, tiles int) int {
	size, larger := rows/tiles, rows%tiles
	if row < larger*(size+1) {
		return row / (size + 1)
	}
	return (row - larger) / size
}
