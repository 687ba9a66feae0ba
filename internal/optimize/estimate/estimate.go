// Package estimate gives each node of a plan the size that Spark would, and says how it was derived.
//
// By default the estimates start from file sizes and nominal row widths, and no filter lowers them. Under the cost-based
// optimiser they follow the statistics of rows and columns, and each node that lacks those falls back to the default.
package estimate

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// Size is the estimate for one node.
type Size struct {
	// Bytes and Rows are read-only. Rows is nil unless Spark has a count.
	Bytes, Rows *big.Int
	// From is the node whose estimate this one was worked out from, if there is just one.
	From logical.Node

	columns statistics
	format  string
	args    []any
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
	// early says that floating-point join keys are still bare columns. Spark's last rewrite wraps them in a function.
	early bool
}

// New returns an estimator for the version of Spark that the settings name.
func New(settings *conf.Settings) *Estimator {
	return &Estimator{settings: settings, sizes: map[logical.Node]Size{}}
}

// NewEarly returns an estimator for plans that are still being rewritten.
func NewEarly(settings *conf.Settings) *Estimator {
	e := New(settings)
	e.early = true
	return e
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
		return e.table(n)
	case *logical.Values:
		return ofRows(int64(len(n.Rows)), RowWidth(n.Columns))
	case *logical.Range:
		return numbers(n)
	case *logical.OneRow:
		return Size{Bytes: big.NewInt(1)}.because("a SELECT without FROM counts as one byte")
	case *logical.Project:
		return e.project(n)
	case *logical.Filter:
		return e.filter(n)
	case *logical.Sample:
		return sampled(e.sameAs(n.Input), n.Fraction)
	case *logical.Recursion:
		return Size{Bytes: big.NewInt(math.MaxInt64)}.because("a recursive query has no known size")
	case *logical.LastLevel:
		return Size{Bytes: big.NewInt(n.Bytes)}.because("the anchor of %s", n.Name)
	case *logical.Aggregate:
		return e.aggregate(n, logical.PassThrough(n.Output()))
	case *logical.Expand:
		return times(e.rescale(n.Input, RowWidth(n.Columns)), len(n.Projections), "grouping sets")
	case *logical.Window:
		return e.rescale(n.Input, RowWidth(n.Output()))
	case *logical.Generate:
		return e.generate(n)
	case *logical.Limit:
		return e.limit(n)
	case *logical.Union:
		return e.union(n)
	case *logical.Join:
		return e.join(n)
	}
	return e.sameAs(logical.Inputs(n)[0])
}

// isCounted reports whether the node above one of this size is estimated by rows, and not by bytes alone.
func (e *Estimator) isCounted(size Size) bool { return e.settings.CostBased && size.Rows != nil }

// uncounted ends the explanation of an estimate by bytes, if one by rows was asked for.
func (e *Estimator) uncounted() string {
	if e.settings.CostBased {
		return " for want of a row count"
	}
	return ""
}

func (e *Estimator) sameAs(input logical.Node) Size {
	size := e.Of(input)
	size.From = input
	return size.because("")
}

func ofRows(rows, width int64) Size {
	count := big.NewInt(rows)
	return Size{Bytes: product(count, big.NewInt(width)), Rows: count}.because("%v of %d bytes", rowCount{count}, width)
}

func (e *Estimator) project(n *logical.Project) Size {
	width := RowWidth(n.Output())
	if size, ok := e.projectOffset(n, width); ok {
		return size
	}
	switch input := n.Input.(type) {
	case *logical.Aggregate:
		return e.aggregate(input, n.Items)
	case *logical.Limit:
		// Spark moves a projection under a limit, which then counts the narrower rows.
		if size := e.Of(input); size.Rows != nil && size.Rows.Sign() > 0 && e.settings.Features().ProjectUnderLimit {
			return limitOf(size.Rows, width)
		}
	}
	if input := e.Of(n.Input); e.isCounted(input) {
		return e.countedProject(n, input)
	}
	source, readers := sourceOf(n)
	if sample, ok := source.(*logical.Sample); ok {
		return e.projectSample(n, sample, readers)
	}
	if table, ok := icebergTable(source); ok {
		return e.projectIceberg(n, source.(*logical.Scan), table, readers)
	}
	return e.rescaleFrom(n.Input, e.readWidth(source, readers), width)
}

func (e *Estimator) countedProject(n *logical.Project, input Size) Size {
	if sample, ok := n.Input.(*logical.Sample); ok && slices.Equal(n.Items, logical.PassThrough(n.Output())) {
		// Spark drops columns before it takes a sample.
		return e.Of(logical.WithInput(sample, logical.WithInput(n, sample.Input)))
	}
	size := counted(input.Rows, n.Output(), input.columns.through(n.Items, input.Rows), "the columns that are used make ").from(n.Input)
	if size.Bytes.Cmp(input.Bytes) == 0 {
		return size.because("")
	}
	return size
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

func (e *Estimator) limit(n *logical.Limit) Size {
	if n.Local {
		size := e.sameAs(n.Input)
		size.columns = nil
		return size
	}
	input, rows := e.Of(n.Input), big.NewInt(derive.Unbounded)
	if input.Rows != nil || n.Offset > 0 {
		// Spark takes an unknown number of rows for none when it skips some.
		rows = greater(sum(cmp.Or(input.Rows, zero), big.NewInt(-n.Offset)), zero)
	}
	width := input.columns.width(n.Output())
	if n.Count != logical.NoLimit {
		rows, width = lesser(rows, big.NewInt(n.Count)), RowWidth(n.Output())
	}
	if n.Offset > 0 && input.Rows == nil {
		return limitOf(rows, width).because("Spark assumes that no row is left after an OFFSET")
	}
	return limitOf(rows, width)
}

func limitOf(rows *big.Int, width int64) Size {
	return Size{Bytes: atLeastOne(product(rows, big.NewInt(width))), Rows: rows}.because("a limit of %d rows of %d bytes", rows, width)
}

// generate takes each row to yield one.
func (e *Estimator) generate(n *logical.Generate) Size {
	input := e.Of(n.Input)
	size := Size{Bytes: atLeastOne(input.Bytes), From: n.Input}
	if e.isCounted(input) {
		size.Rows = atLeastOne(input.Rows)
	}
	return size.because("generating rows changes nothing")
}
