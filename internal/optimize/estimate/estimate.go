// Package estimate gives each node of a plan the size that Spark would, and says how it was derived.
//
// These are the estimates that Spark makes without table statistics. They start from file sizes
// and nominal row widths, and no filter lowers them.
package estimate

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// Size is the estimate for one node.
type Size struct {
	Bytes *big.Int
	// From is the node whose estimate this one was worked out from, if there is just one.
	From logical.Node

	rows      int64
	rowsKnown bool
	format    string
	args      []any
}

// How tells how the estimate follows from that of From or of the node's inputs, such as "× 12/68 for row width".
// It is empty for a node that passes an estimate on, where that is no surprise.
func (s Size) How() string { return fmt.Sprintf(s.format, s.args...) }

func (s Size) because(format string, args ...any) Size {
	s.format, s.args = format, args
	return s
}

// Estimator remembers the sizes of the nodes that it has seen. It serves one goroutine.
type Estimator struct {
	settings *conf.Settings
	sizes    map[logical.Node]Size
}

// New returns an estimator for Spark 2.4 if the settings have those rules, and otherwise for Spark 4.1.
func New(settings *conf.Settings) *Estimator {
	return &Estimator{settings: settings, sizes: map[logical.Node]Size{}}
}

// Assume gives a node a size that is known by other means.
func (e *Estimator) Assume(n logical.Node, size Size) { e.sizes[n] = size }

// Of returns the estimate for n.
func (e *Estimator) Of(n logical.Node) Size {
	size, seen := e.sizes[n]
	if !seen {
		size = e.compute(n)
		e.sizes[n] = size
	}
	return size
}

func (e *Estimator) compute(n logical.Node) Size {
	switch n := n.(type) {
	case *logical.Scan:
		return e.scan(n)
	case *logical.Values:
		return ofRows(int64(len(n.Rows)), RowWidth(n.Columns))
	case *logical.Range:
		return ofRows(derive.RangeRows(n), typeWidth(n.Column.Type))
	case *logical.OneRow:
		return Size{Bytes: big.NewInt(1)}.because("a SELECT without FROM counts as one byte")
	case *logical.Project:
		return e.project(n)
	case *logical.Filter:
		return Size{Bytes: atLeastOne(e.Of(n.Input).Bytes), From: n.Input}.because("a filter changes nothing")
	case *logical.Sample:
		return sampled(e.sameAs(n.Input), n.Fraction)
	case *logical.Recursion:
		return Size{Bytes: big.NewInt(math.MaxInt64)}.because("a recursive query has no known size")
	case *logical.LastLevel:
		return Size{Bytes: big.NewInt(n.Bytes)}.because("the anchor of %s", n.Name)
	case *logical.Aggregate:
		return e.aggregate(n, RowWidth(n.Output()))
	case *logical.Expand:
		return times(e.rescale(n.Input, RowWidth(n.Columns)), len(n.Projections), "grouping sets")
	case *logical.Window:
		return e.rescale(n.Input, RowWidth(n.Output()))
	case *logical.Generate:
		return Size{Bytes: atLeastOne(e.Of(n.Input).Bytes), From: n.Input}.because("generating rows changes nothing")
	case *logical.Limit:
		return e.limit(n)
	case *logical.Union:
		return e.union(n)
	case *logical.Join:
		return e.join(n)
	}
	return e.sameAs(logical.Inputs(n)[0])
}

func (e *Estimator) sameAs(input logical.Node) Size {
	size := e.Of(input)
	size.From = input
	return size.because("")
}

func ofRows(rows, width int64) Size {
	bytes := big.NewInt(rows)
	size := Size{Bytes: bytes.Mul(bytes, big.NewInt(width)), rows: rows, rowsKnown: true}
	if rows == 1 {
		return size.because("one row of %d bytes", width)
	}
	return size.because("%d rows of %d bytes", rows, width)
}

func (e *Estimator) project(n *logical.Project) Size {
	width := RowWidth(n.Output())
	switch input := n.Input.(type) {
	case *logical.Aggregate:
		// These two are one node in Spark, with one rounding.
		return e.aggregate(input, width)
	case *logical.Limit:
		// Spark moves a projection under a limit, which then counts the narrower rows.
		if size := e.Of(input); size.rowsKnown && size.rows > 0 && e.settings.Features().ProjectUnderLimit {
			return ofRows(size.rows, width).because("a limit of %d rows of %d bytes", size.rows, width)
		}
	}
	source, readers := sourceOf(n)
	if sample, ok := source.(*logical.Sample); ok {
		return e.projectSample(n, sample, readers)
	}
	return e.rescaleFrom(n.Input, e.readWidth(source, readers), width)
}

func (e *Estimator) rescale(input logical.Node, width int64) Size {
	return e.rescaleFrom(input, RowWidth(input.Output()), width)
}

func (e *Estimator) rescaleFrom(input logical.Node, inputWidth, width int64) Size {
	size := Size{Bytes: rescaled(e.Of(input).Bytes, inputWidth, width), From: input}
	if width == inputWidth {
		return size
	}
	return size.because("× %d/%d for row width", width, inputWidth)
}

func rescaled(bytes *big.Int, from, to int64) *big.Int {
	scaled := big.NewInt(to)
	return atLeastOne(scaled.Mul(scaled, bytes).Quo(scaled, big.NewInt(from)))
}

func times(size Size, n int, what string) Size {
	size.Bytes = new(big.Int).Mul(size.Bytes, big.NewInt(int64(n)))
	if size.format == "" {
		return size.because("× %d %s", n, what)
	}
	return size.because("%s, × %d %s", size.How(), n, what)
}

func (e *Estimator) aggregate(n *logical.Aggregate, width int64) Size {
	if len(n.Keys) == 0 {
		return ofRows(1, width)
	}
	size := e.rescale(n.Input, width)
	if copies := copiesForDistinctCalls(n.Calls); copies > 1 {
		return times(size, copies, "copies of each row for DISTINCT aggregates")
	}
	if size.format == "" {
		return size.because("grouping changes nothing")
	}
	return size.because("%s, grouping itself changing nothing", size.How())
}

// copiesForDistinctCalls counts the times that Spark repeats each row to run several DISTINCT aggregates:
// once for each list of arguments, and once for all the other aggregates.
func copiesForDistinctCalls(calls []logical.AggregateCall) int {
	var lists [][]logical.Expr
	var known logical.Lookalikes
	plain, filtered := 0, false
	for _, call := range calls {
		sameList := func(i int) bool { return slices.EqualFunc(lists[i], call.Args, logical.SameExpr) }
		switch {
		case !call.Distinct:
			plain = 1
		case known.Place(len(lists), sameList, call.Args...) == len(lists):
			lists = append(lists, call.Args)
		}
		filtered = filtered || call.Distinct && call.Filter != nil
	}
	if len(lists) > 1 || filtered {
		return len(lists) + plain
	}
	return 1
}

func (e *Estimator) limit(n *logical.Limit) Size {
	if n.Local {
		return e.sameAs(n.Input)
	}
	input, rows := e.Of(n.Input), int64(derive.Unbounded)
	if input.rowsKnown || n.Offset > 0 {
		// Spark takes an unknown number of rows for none when it skips some.
		rows = max(input.rows-n.Offset, 0)
	}
	if n.Count != logical.NoLimit {
		rows = min(rows, n.Count)
	}
	width := RowWidth(n.Output())
	size := ofRows(rows, width)
	size.Bytes = atLeastOne(size.Bytes)
	if n.Offset > 0 && !input.rowsKnown {
		return size.because("Spark assumes that no row is left after an OFFSET")
	}
	return size.because("a limit of %d rows of %d bytes", rows, width)
}

func (e *Estimator) union(n *logical.Union) Size {
	sum := new(big.Int)
	for _, input := range n.Inputs {
		sum.Add(sum, e.Of(input).Bytes)
	}
	return Size{Bytes: sum}.because("the sum of a union's %d inputs", len(n.Inputs))
}

func (e *Estimator) join(j *logical.Join) Size {
	if j.Type == joinselect.LeftSemi || j.Type == joinselect.LeftAnti {
		return e.sameAs(j.Left).because("a semi or anti join changes nothing")
	}
	left, right := e.Of(j.Left).Bytes, e.Of(j.Right).Bytes
	if !e.joinAddsSizes(j) {
		return Size{Bytes: new(big.Int).Mul(atLeastOne(left), atLeastOne(right))}.because("the product of a join's two sides")
	}
	sum := new(big.Int)
	for _, side := range []*big.Int{left, right} {
		if side.BitLen() > 1 {
			sum.Add(sum, side)
		}
	}
	return Size{Bytes: sum}.because("the sum of a join's two sides, as one has unique keys")
}

func (e *Estimator) joinAddsSizes(j *logical.Join) bool {
	switch j.Type {
	case joinselect.Inner, joinselect.LeftOuter, joinselect.RightOuter, joinselect.FullOuter:
		return e.settings.Features().SumUniqueKeyJoins &&
			(derive.JoinsOnUniqueKey(j, joinselect.Right) || derive.JoinsOnUniqueKey(j, joinselect.Left))
	}
	return false
}

func atLeastOne(bytes *big.Int) *big.Int {
	if bytes.Sign() == 0 {
		return big.NewInt(1)
	}
	return bytes
}
