package eventlog

import (
	"bytes"
	"slices"
	"strings"
)

// metric is one of the few of an operator's metrics that are read.
type metric uint8

const (
	noMetric metric = iota
	outputRows
	recordsWritten
	recordsRead
	dataSize
	localBytesRead
	remoteBytesRead
	duration
	partitionCount
	skewedPartitions
	skewedSplits
	filesSize
	metricCount
)

func metricNamed(name []byte) metric {
	switch string(name) {
	case "number of output rows":
		return outputRows
	case "shuffle records written":
		return recordsWritten
	case "records read":
		return recordsRead
	case "data size":
		return dataSize
	case "local bytes read":
		return localBytesRead
	case "remote bytes read":
		return remoteBytesRead
	case "duration":
		return duration
	case "number of partitions":
		return partitionCount
	case "number of skewed partitions":
		return skewedPartitions
	case "number of skewed partition splits":
		return skewedSplits
	case "size of files read":
		return filesSize
	}
	return noMetric
}

// accumulator is Spark's ID for one metric of one operator, plus one, so that 0 is none.
type accumulator int64

func (c *cursor) accumulator() accumulator { return accumulator(c.count() + 1) }

// node is an operator of a physical plan.
type node struct {
	name string
	// kind is the name without what follows it, as in "WholeStageCodegen (2)" and "SortMergeJoin(skew=true)".
	kind string
	// text is Spark's line for it, if that is of use. It may hold secrets, as may name and location.
	text             string
	location, schema string
	inputs           []*node
	subqueries       []*node
	metrics          [metricCount]accumulator
	// weight is about the bytes that the node and all below it hold.
	weight int
	// tables is nil until it is asked for.
	tables []string
}

const (
	mostNameBytes, mostTextBytes = 300, 4 << 10
	mostPlanDepth                = 5000
	// mostPlanBytes bounds what is kept of one plan. From half of it on, only joins keep their text.
	mostPlanBytes = 16 << 20
	nodeBytes     = 320
)

// planReader reads a sparkPlanInfo.
type planReader struct {
	*cursor
	weight   int
	tooLarge bool
}

// mayHoldJoin spares reading most events that hold none.
func mayHoldJoin(line []byte) bool {
	return bytes.Contains(line, []byte("Join")) || bytes.Contains(line, []byte("Cartesian"))
}

func (r *planReader) node(depth int) *node {
	n := &node{}
	if r.tooLarge = r.tooLarge || depth > mostPlanDepth || r.weight > mostPlanBytes; r.tooLarge {
		r.skip()
		return n
	}
	for key := range r.fields() {
		switch string(key) {
		case "nodeName":
			n.named(r.text(mostNameBytes))
		case "simpleString":
			if n.isJoin() {
				n.text = r.text(4 * mostTextBytes)
			} else if r.weight < mostPlanBytes/2 && (n.isScan() || n.isAggregate() || n.is("Project", "Range") || n.isLimit()) {
				n.text = r.text(mostTextBytes)
			}
		case "children":
			for range r.items() {
				if child := r.node(depth + 1); !r.tooLarge {
					n.adopt(child)
				}
			}
		case "metadata":
			r.metadata(n)
		case "metrics":
			r.metrics(n)
		}
	}
	if n.is("EmptyRelation") { // it shows the logical plan that it has replaced
		n.inputs, n.subqueries = nil, nil
	}
	own := nodeBytes + len(n.name) + len(n.text) + len(n.location) + len(n.schema)
	n.weight, r.weight = n.weight+own, r.weight+own
	return n
}

func (n *node) adopt(child *node) {
	switch n.weight += child.weight; {
	case child.is("SubqueryAdaptiveBroadcast"): // a copy of a join's side, which never runs
	case strings.Contains(child.name, "Subquery") && !child.isScan():
		n.subqueries = append(n.subqueries, child)
	default:
		n.inputs = append(n.inputs, child)
	}
}

func (r *planReader) metadata(n *node) {
	for key := range r.fields() {
		switch {
		case r.weight >= mostPlanBytes/2:
		case string(key) == "Location":
			n.location = r.text(mostTextBytes)
		case string(key) == "ReadSchema":
			n.schema = r.text(mostTextBytes)
		}
	}
}

func (r *planReader) metrics(n *node) {
	for range r.items() {
		kind, id := noMetric, accumulator(0)
		for key := range r.fields() {
			switch string(key) {
			case "name":
				kind = metricNamed(r.raw())
			case "accumulatorId":
				id = r.accumulator()
			}
		}
		if kind != noMetric {
			n.metrics[kind] = id
		}
	}
}

func (n *node) named(name string) *node {
	kind, _, _ := strings.Cut(name, " ")
	n.name = name
	n.kind, _, _ = strings.Cut(kind, "(")
	return n
}

func (n *node) is(kinds ...string) bool { return slices.Contains(kinds, n.kind) }

// isJoin holds for other engines' joins too, such as CometSortMergeJoin.
func (n *node) isJoin() bool {
	return strings.Contains(n.kind, "Join") || strings.Contains(n.kind, "CartesianProduct")
}

func (n *node) isScan() bool      { return strings.HasSuffix(n.kind, "Scan") }
func (n *node) isAggregate() bool { return strings.HasSuffix(n.kind, "Aggregate") }
func (n *node) isLimit() bool {
	return strings.HasSuffix(n.kind, "Limit") && !n.is("WindowGroupLimit") || n.is("TakeOrderedAndProject")
}
func (n *node) isShuffle() bool   { return n.is("Exchange") }
func (n *node) isBroadcast() bool { return n.is("BroadcastExchange") }
func (n *node) isCache() bool     { return n.isScan() && len(n.inputs) > 0 }

// keepsRows reports whether the operator yields as many rows as its one input.
func (n *node) keepsRows() bool {
	return len(n.inputs) == 1 && n.is("WholeStageCodegen", "InputAdapter", "Project", "Sort", "Window", "Coalesce", "AQEShuffleRead",
		"ShuffleQueryStage", "BroadcastQueryStage", "TableCacheQueryStage", "ResultQueryStage", "ReusedExchange", "AdaptiveSparkPlan", "CollectMetrics")
}

// find returns the first node that is wanted among n and those that pass their rows up to it unchanged, or nil.
func (n *node) find(wanted func(*node) bool) *node {
	for ; !wanted(n); n = n.inputs[0] {
		if !n.keepsRows() {
			return nil
		}
	}
	return n
}

// source returns the operator that the rows of n last came out of.
func (n *node) source() *node { return n.find(func(n *node) bool { return !n.keepsRows() }) }

func (n *node) visit(use func(*node)) {
	use(n)
	for _, list := range [][]*node{n.inputs, n.subqueries} {
		for _, child := range list {
			child.visit(use)
		}
	}
}
