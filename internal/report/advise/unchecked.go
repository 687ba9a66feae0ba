package advise

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

const (
	onlyFromSizes = "it gets only the findings that need no rows"
	seeToThatJoin = "see to that join first"
)

func unchecked(cause, fix string) *finding.Finding {
	return &finding.Finding{
		Code: finding.Unchecked, Level: finding.Warning, Message: "the join could not be measured: " + cause, Evidence: []string{onlyFromSizes}, Fix: fix,
	}
}

// gap is a finding on the first join that could not be measured, which stands for those that take its rows too.
type gap struct {
	*finding.Finding
	first *physical.Join
	above int
}

// gapAt adds a join to the gap of one under it, unless it has a fault of its own.
func (e *examination) gapAt(join *physical.Join, f *finding.Finding) *gap {
	if e.reach.Value(join.LogicalJoin().Condition) == "" {
		for _, below := range joinsBelow(join) {
			if g := e.unchecked[below]; g != nil && (g.Message == f.Message || f.Fix == seeToThatJoin) {
				g.above++
				return g
			}
		}
	}
	return &gap{Finding: f, first: join}
}

func (g *gap) report() finding.Finding {
	f := *g.Finding
	switch {
	case g.above == 1:
		f.Evidence = append(f.Evidence, "the same holds for the join that takes its rows")
	case g.above > 1:
		f.Evidence = append(f.Evidence, fmt.Sprintf("the same holds for the %d joins that take its rows", g.above))
	}
	return f
}

func dependsOn(what, function string) *finding.Finding {
	return unchecked(what+" on the function "+function+", which Tenon cannot run",
		"if it can be written in SQL, define it so for this run; otherwise accept this with -- tenon: ignore unchecked")
}

// obstacleTo returns the finding on a join that is not to be measured although its tables have rows, or nil.
func (e *examination) obstacleTo(join *physical.Join) *finding.Finding {
	own := join.LogicalJoin()
	if function := e.reach.Value(own.Condition); function != "" {
		return dependsOn("its condition depends", function)
	} else if function := e.reach.Rows(own); function != "" {
		return dependsOn("the rows that reach it depend", function)
	}
	if in := e.recursions[join]; in != nil && logical.OpenLevels(in.LogicalRecursion()) != nil {
		return unchecked("its recursive query reads the rows of another around it", "Tenon cannot run that by itself, so accept this with -- tenon: ignore unchecked")
	}
	below := joinsBelow(join)
	i := slices.IndexFunc(below, func(j *physical.Join) bool { return !e.measurements[j].affordable(j) && e.measurements[j] != nil })
	state := "is too large to run"
	if i < 0 {
		i, state = slices.IndexFunc(below, func(j *physical.Join) bool { return e.measurements[j] == nil }), "could not be measured"
	}
	if i < 0 {
		return nil
	}
	return unchecked(fmt.Sprintf("it takes the rows of the join at %s, which %s", e.q.place(below[i].LogicalJoin().Origin.Pos), state), seeToThatJoin)
}

// failedToMeasure tells an error of the query's own, which has a place, from one such as a file that cannot be read.
func (e *examination) failedToMeasure(join *physical.Join, err error) *finding.Finding {
	if unknown, ok := errors.AsType[opaque.Error](err); ok {
		return dependsOn("the rows that reach it depend", unknown.Function)
	}
	placed, ok := errors.AsType[*diag.Error](err)
	if !ok {
		return unchecked(err.Error(), "mend or replace what could not be read")
	}
	f := unchecked(placed.Err.Error(), "correct the expression or the rows, as Spark may fail there too")
	if placed.Pos != 0 && e.q.place(placed.Pos) != e.q.place(join.LogicalJoin().Origin.Pos) {
		f.Evidence = append(f.Evidence, "the error is at "+e.q.place(placed.Pos).String())
	}
	return f
}

// allowForUnknowns keeps the checks from relying on what an unknown function or a missing table may change.
func (s *subject) allowForUnknowns(j *observed.Join) {
	for _, side := range bothSides {
		input, known := s.input(side), j.Side(side)
		if s.reach.Columns(input.Output()...) != "" || s.q.ReadsPartial(input) { // what was measured is only a lower bound
			known.Bytes.Basis = min(known.Bytes.Basis, observed.Scaled)
		}
		known.Single = known.Single || mayBeAggregated(input)
	}
}

// mayBeAggregated reports whether a side is one row if an unknown function is an aggregate.
func mayBeAggregated(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Project:
		doubtful := func(e logical.Expr) bool {
			call, ok := e.(*logical.Call)
			return ok && call.Is(logical.MayChangeRows)
		}
		return slices.ContainsFunc(n.Items, func(item logical.Item) bool { return logical.ContainsExpr(item.Expr, doubtful) }) || mayBeAggregated(n.Input)
	case *logical.Filter, *logical.Shared:
		return mayBeAggregated(logical.Inputs(n)[0])
	}
	return false
}

// withBlankInputs takes the unknown values out of a join's inputs in a plan, so that the sizes of the others can be added up.
func (e *examination) withBlankInputs(plan logical.Node, join *logical.Join) logical.Node {
	if plan == join.Left || plan == join.Right {
		blanked, _ := e.reach.Blanked(plan) // obstacleTo has seen to it that there is no error
		return blanked
	}
	return logical.MapInputs(plan, func(input logical.Node) logical.Node { return e.withBlankInputs(input, join) })
}
