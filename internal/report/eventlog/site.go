package eventlog

import (
	"fmt"
	"slices"
	"strings"
)

// site is a join, with what stands above it in its plan.
type site struct {
	*node
	surroundings
	// spelled is nil until it is asked for.
	spelled *operator
}

type surroundings struct {
	// codegen is the WholeStageCodegen that the join is compiled into, or nil.
	codegen *node
	// limited says that a LIMIT may stop the join early, and cached that its rows may have been there already.
	limited, cached bool
	// consumer is the aggregate or the write that takes each of the join's rows, or nil.
	consumer *node
	// products are the CartesianProducts above it in its stage, each of which runs it several times.
	products []productSide
}

// productSide is one input of a CartesianProduct.
type productSide struct {
	product *node
	side    int
}

// sitesOf lists the joins of a plan, each after those below it. One under a reused exchange is listed for each use.
func sitesOf(root *node) (sites []*site) {
	var walk func(*node, surroundings)
	walk = func(n *node, above surroundings) {
		below := above.through(n)
		for i, input := range n.inputs {
			own := below
			if n.is("CartesianProduct") && i < 2 && len(own.products) < mostProducts {
				own.products = append(slices.Clip(own.products), productSide{n, i})
			}
			walk(input, own)
		}
		for _, subquery := range n.subqueries {
			walk(subquery, surroundings{cached: above.cached})
		}
		if n.isJoin() {
			sites = append(sites, &site{node: n, surroundings: above})
		}
	}
	walk(root, surroundings{})
	return sites
}

func (s surroundings) through(n *node) surroundings {
	switch {
	case n.is("WholeStageCodegen"):
		s.codegen = n
	case n.is("InputAdapter"):
		s.codegen = nil
	case n.isShuffle(), n.isBroadcast():
		s.codegen, s.limited, s.products = nil, false, nil
	case n.isCache():
		s = surroundings{cached: true}
	case n.isAggregate():
		s.limited, s.consumer = false, n
	case n.is("Sort"):
		s.limited = false
	case n.isLimit():
		s.limited, s.consumer = !n.is("TakeOrderedAndProject"), nil
	case n.isWrite():
		s.consumer = n
	case n.isJoin() && (strings.Contains(n.text, "LeftSemi") || strings.Contains(n.text, "LeftAnti") || strings.Contains(n.text, "ExistenceJoin")),
		n.is("Window", "WindowGroupLimit"), !n.keepsRows() && !n.isJoin() && !n.is("Filter", "Union", "ColumnarToRow"):
		s.consumer = nil
	}
	return s
}

func (n *node) isWrite() bool {
	return n.is("WriteFiles", "AppendData", "OverwriteByExpression", "OverwritePartitionsDynamic")
}

// id is the same wherever one run of the join appears.
func (s *site) id() accumulator { return s.metrics[outputRows] }

func (s *site) operator() *operator {
	if s.spelled == nil {
		s.spelled = parseOperator(s.node)
	}
	return s.spelled
}

// signature stays the same when Spark plans the join again, as the columns keep their IDs.
func (s *site) signature() string {
	o := s.operator()
	var keys []string
	for _, key := range o.keys {
		keys = append(keys, min(key[0], key[1])+"="+max(key[0], key[1]))
	}
	slices.Sort(keys)
	return fmt.Sprint(keys, o.condition, s.shape())
}

// shape is the same for two joins of which Spark may run just one.
func (s *site) shape() string { return fmt.Sprint(len(s.operator().keys), s.tableNames()) }

// history is a join as it was first planned, and as it ended. Either may be nil.
type history struct{ first, final *site }

// match pairs the joins of the first plan with those that were left. A join that Spark replaced by the reuse of its twin is not returned.
func match(first, final []*site) (all []history) {
	reuses := map[string]int{}
	seen := map[accumulator]bool{}
	for _, s := range final {
		if seen[s.id()] && s.id() != 0 {
			reuses[s.shape()]++
		} else {
			seen[s.id()], all = true, append(all, history{final: s})
		}
	}
	for _, keyOf := range []func(*site) string{(*site).signature, (*site).shape} {
		waiting := map[string][]*history{}
		for i := range all {
			if all[i].first == nil {
				key := keyOf(all[i].final)
				waiting[key] = append(waiting[key], &all[i])
			}
		}
		first = slices.DeleteFunc(slices.Clone(first), func(s *site) bool {
			key := keyOf(s)
			if len(waiting[key]) == 0 {
				return false
			}
			waiting[key][0].first, waiting[key] = s, waiting[key][1:]
			return true
		})
	}
	for _, s := range first {
		if reuses[s.shape()]--; reuses[s.shape()] < 0 && !seen[s.id()] {
			seen[s.id()], all = true, append(all, history{first: s})
		}
	}
	return all
}
