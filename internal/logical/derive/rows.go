package derive

import (
	"math"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// Unbounded is what MaxRows returns when it knows no limit.
const Unbounded = math.MaxInt64

// MaxRows returns a number of rows that n cannot exceed.
func MaxRows(n logical.Node) int64 {
	switch n := n.(type) {
	case *logical.OneRow:
		return 1
	case *logical.Values:
		return int64(len(n.Rows))
	case *logical.Range:
		return RangeRows(n)
	case *logical.Limit:
		if n.Count == logical.NoLimit || n.Local {
			return MaxRows(n.Input)
		}
		return n.Count
	case *logical.Aggregate:
		if len(n.Keys) == 0 {
			return 1
		}
		return MaxRows(n.Input)
	case *logical.Union:
		var sum int64
		for i := 0; i < len(n.Inputs) && sum < Unbounded; i++ {
			sum = add(sum, MaxRows(n.Inputs[i]))
		}
		return sum
	case *logical.Join:
		return maxJoinRows(n)
	case *logical.Project, *logical.Filter, *logical.Sample, *logical.Sort, *logical.Repartition, *logical.Window, *logical.Hinted, *logical.Shared:
		return MaxRows(logical.Inputs(n)[0])
	}
	return Unbounded
}

func maxJoinRows(j *logical.Join) int64 {
	left := MaxRows(j.Left)
	if left == Unbounded || !j.YieldsRight() || j.Type == joinselect.LeftSingle {
		return left
	}
	right := MaxRows(j.Right)
	rows := int64(Unbounded)
	if high, low := bits.Mul64(uint64(left), uint64(right)); high == 0 && low < Unbounded {
		rows = int64(low)
	}
	switch j.Type {
	case joinselect.LeftOuter:
		return max(rows, left)
	case joinselect.RightOuter:
		return max(rows, right)
	case joinselect.FullOuter:
		return max(rows, add(left, right))
	}
	return rows
}

func add(a, b int64) int64 { return int64(min(uint64(a)+uint64(b), Unbounded)) }

// RangeRows returns the number of rows of a range, or Unbounded if that is more.
func RangeRows(r *logical.Range) int64 {
	from, to, step := r.Start, r.End, uint64(r.Step)
	if r.Step < 0 {
		from, to, step = to, from, -step
	}
	if from >= to || step == 0 {
		return 0
	}
	return int64(min((uint64(to-from)-1)/step+1, Unbounded))
}
