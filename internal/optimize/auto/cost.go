package auto

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Costs are nanoseconds of one core, for one row. They come from joins and aggregates of the TPC-H tables at SF1.
const (
	pageCost      = 2.5 // reading and decompressing a column, which filters do not spare
	decodeCost    = 1.5 // decoding a column
	copyCost      = 1.2 // gathering a number
	storeCost     = 4   // keeping a number in memory
	callCost      = 0.6 // a function call
	groupKeyCost  = 2
	groupCallCost = 1.2
	newGroupCost  = 25
	pairCost      = 1 // a comparison in a nested loop
	sortCost      = 40
	// A string costs as much as this many numbers.
	stringWeight = 3
	// halfCachedRows is the size of a table in which half of the look-ups miss the cache.
	halfCachedRows = 500_000
)

// table is what a kind of hash table costs for each row that is put in or looked up, and for a cache miss.
type table struct{ build, probe, miss float64 }

var (
	// A join on one integer indexes an array by it.
	directTable = table{build: 12, probe: 2.5, miss: 15}
	hashTable   = table{build: 35, probe: 8, miss: 60}
	groupTable  = table{probe: 1, miss: 80}
)

// tableFor returns the kind of table that a join on keys of some types builds.
func tableFor(keys ...types.Type) *table {
	if len(keys) == 0 {
		return nil
	}
	if len(keys) == 1 && keys[0].Layout() == types.LayoutInt {
		return &directTable
	}
	return &hashTable
}

// lookup is the cost of finding a key among some rows.
func (t *table) lookup(rows float64) float64 { return t.probe + t.miss*rows/(rows+halfCachedRows) }

// cost is the time that a plan takes. A run-time filter from above shrinks the variable part along with the rows.
type cost struct{ fixed, variable float64 }

func (c cost) total() float64 { return c.fixed + c.variable }

func (c cost) plus(o cost) cost { return cost{c.fixed + o.fixed, c.variable + o.variable} }

// width weighs columns by what it costs to move them.
func width[E logical.Expr](columns []E) float64 {
	total := 0.0
	for _, column := range columns {
		if column.DataType().Layout() <= types.LayoutFloat {
			total++
		} else {
			total += stringWeight
		}
	}
	return total
}

// callsCost prices the calls of some expressions. One that is repeated is computed once.
func callsCost(exprs ...logical.Expr) float64 {
	const mostCompared = 32
	total := 0.0
	for i, e := range exprs {
		if _, ok := e.(*logical.Call); !ok ||
			slices.ContainsFunc(exprs[max(0, i-mostCompared):i], func(earlier logical.Expr) bool { return logical.SameExpr(earlier, e) }) {
			continue
		}
		logical.VisitExpr(e, func(part logical.Expr) {
			if call, ok := part.(*logical.Call); ok && call.Op != logical.And && call.Op != logical.Or {
				total += callCost
			}
		})
	}
	return total
}

// stepCost returns the cost of a node that is no part of a join graph, given that of its inputs.
func (p *planner) stepCost(n logical.Node, inputs cost) cost {
	rows := p.Rows(n)
	work := callsCost(logical.Exprs(n)...)
	switch n := n.(type) {
	case *logical.Scan:
		// The key that a run-time filter tests is decoded for every row. The nodes above pay for their columns.
		return cost{fixed: rows * decodeCost}
	case *logical.Filter:
		if scan := storedTable(n); scan != nil {
			// Each test sees only the rows that those before it left open.
			work = callCost + work*math.Sqrt(rows/p.Rows(scan)) + pageCost*width(logical.ColumnsIn(n.Condition))
			return inputs.plus(cost{fixed: p.Rows(scan) * work})
		}
		return inputs.plus(cost{variable: p.Rows(n.Input)*work + rows*copyCost*width(n.Output())})
	case *logical.Project:
		if scan := storedTable(n.Input); scan != nil {
			columns := logical.ColumnsIn(logical.Exprs(n)...)
			work += decodeCost * width(columns)
			tested := logical.ColumnsIn(logical.Exprs(n.Input)...)
			columns = slices.DeleteFunc(columns, func(c *logical.Column) bool { return slices.Contains(tested, c) })
			inputs.fixed += p.Rows(scan) * pageCost * width(columns)
		}
	case *logical.Aggregate:
		keys := width(n.Output()[:len(n.Keys)])
		work += keys*groupKeyCost + float64(len(n.Calls))*groupCallCost
		if len(n.Keys) != 1 || !p.distributionOf(n.Keys[0].Expr, n.Input).sorted {
			work += groupTable.lookup(rows)
		}
		return inputs.plus(cost{variable: p.Rows(n.Input)*work + rows*(newGroupCost+storeCost*width(n.Output()))})
	case *logical.Recursion:
		// No run-time filter gets into it.
		return cost{fixed: inputs.total()}
	case *logical.Expand:
		work = copyCost * width(n.Columns)
	case *logical.Sort, *logical.Window:
		work += sortCost + storeCost*width(n.Output())
	case *logical.Join:
		left, right := p.Rows(n.Left), p.Rows(n.Right)
		smaller := min(left, right)
		return cost{fixed: inputs.total() + smaller*hashTable.build + max(left, right)*hashTable.lookup(smaller)}
	}
	return inputs.plus(cost{variable: rows * work})
}

// storedTable returns the scan that n is, or filters, unless its rows are in memory already.
func storedTable(n logical.Node) *logical.Scan {
	if filter, ok := n.(*logical.Filter); ok {
		n = filter.Input
	}
	if _, stub := definitionOf(n); stub {
		return nil
	}
	scan, _ := n.(*logical.Scan)
	return scan
}
