package advise

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// Spark refuses to broadcast more than these.
const (
	mostBroadcastBytes = 8 << 30
	mostBroadcastRows  = 512e6
)

// farAbove reports whether a broadcast is not what the threshold was meant to let through.
// Any Parquet file grows a few times in memory, so a modest excess counts only in a large one.
func farAbove(actual, estimate, threshold float64) bool {
	return actual > threshold && actual >= 10*estimate || actual > 10*threshold && actual >= 3*estimate
}

func underestimatedBroadcast(s *subject) []Finding {
	if !s.uses(joinselect.BroadcastHashJoin, joinselect.BroadcastNestedLoopJoin) {
		return nil
	}
	side := s.Decision.Build
	estimate := approximate(s.estimate(side))
	f := Finding{
		Code: "broadcast-underestimated", Level: Warning,
		Evidence: []string{"Spark estimates it at " + bytesize.FormatBig(s.estimate(side))},
		Figures:  map[string]float64{"estimated_bytes": estimate},
	}
	var actual Side
	if s.measured != nil {
		actual = s.actual(side).Side
		f.Evidence = append(f.Evidence, "it is "+actual.String()+" in memory")
		f.Figures["rows"], f.Figures["bytes"] = float64(actual.Rows), float64(actual.Bytes)
	} else if isWholeTable(s.input(side)) {
		actual.Bytes = int64(min(estimate, 2*mostBroadcastBytes))
	}
	threshold := s.settings.BroadcastThreshold
	if threshold < 0 {
		threshold = joinselect.DefaultSettings().BroadcastThreshold
	}
	switch {
	case actual.Bytes >= mostBroadcastBytes/2 || actual.Rows >= mostBroadcastRows/2:
		f.Level = Error
		f.Message = fmt.Sprintf("Spark will broadcast %s, which is near or past its limits of %s and %s rows",
			s.name(side), bytesize.Format(mostBroadcastBytes), count(mostBroadcastRows))
	case farAbove(float64(actual.Bytes), estimate, float64(threshold)):
		f.Message = fmt.Sprintf("Spark will broadcast %s, which is %s times its estimate", s.name(side), count(float64(actual.Bytes)/max(estimate, 1)))
	default:
		return nil
	}
	f.Fix, f.remedy = s.unbroadcast(side)
	return []Finding{f}
}

// isWholeTable reports whether a side has as many rows as its files, so that its estimate is no overstatement.
func isWholeTable(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Project, *logical.Repartition:
		return isWholeTable(logical.Inputs(n)[0])
	case *logical.Filter:
		for _, term := range logical.Conjuncts(n.Condition) {
			if _, ok := logical.AsCall(term, logical.IsNotNull); !ok {
				return false
			}
		}
		return isWholeTable(n.Input)
	}
	_, ok := n.(*logical.Scan)
	return ok
}

func (s *subject) unbroadcast(side joinselect.Side) (string, remedy) {
	switch hint := obeyedHint(s.Join); {
	case s.Decision.NullAware:
		return "write NOT EXISTS if no NULL can occur, as Spark broadcasts the subquery of a NOT IN whatever its size", remedy{}
	case !s.Facts.HasKeys:
		return "give the join an equality, so that it can be shuffled", remedy{}
	case hint != nil:
		return "remove " + hint.Text + ", and ask for MERGE if the estimate is under the threshold", remedy{drop: hint.Pos, add: joinselect.Merge, side: side}
	case !s.settings.Features().StrategyHints:
		return "set spark.sql.autoBroadcastJoinThreshold under the estimate, or raise spark.sql.sources.fileCompressionFactor", remedy{}
	}
	return "ask for a sort merge join with a MERGE hint, or raise spark.sql.sources.fileCompressionFactor", remedy{add: joinselect.Merge, side: side}
}

func missedBroadcast(s *subject) []Finding {
	shuffled := s.shuffled()
	if s.measured == nil || len(shuffled) == 0 || obeyedHint(s.Join) != nil {
		return nil
	}
	facts := s.Facts
	facts.Left.Bytes, facts.Right.Bytes = big.NewInt(s.measured.left.Bytes), big.NewInt(s.measured.right.Bytes)
	informed := joinselect.Decide(facts, s.settings.Settings)
	if informed.Strategy != joinselect.BroadcastHashJoin {
		return nil
	}
	side := informed.Build
	small, other := s.actual(side), s.actual(side.Other())
	moved := "both sides"
	if len(shuffled) == 1 {
		moved = fmt.Sprintf("the %s side", shuffled[0])
	}
	f := Finding{
		Code: "broadcast-missed", Level: Warning,
		Message: fmt.Sprintf("%s is small enough to broadcast, but Spark plans to shuffle %s", s.name(side), moved),
		Evidence: []string{
			fmt.Sprintf("Spark estimates it at %s, over the threshold of %s", bytesize.FormatBig(s.estimate(side)), bytesize.Format(s.settings.BroadcastThreshold)),
			fmt.Sprintf("it is %s; the other side is %s", small.Side, other.Side),
		},
		Figures: map[string]float64{"estimated_bytes": approximate(s.estimate(side)), "rows": float64(small.Rows), "bytes": float64(small.Bytes)},
		Fix:     "name it in a BROADCAST hint; if it is a join itself, first make it a subquery with an alias",
		remedy:  remedy{add: joinselect.Broadcast, side: side},
	}
	verdict, outcome := "adaptive execution would not catch it", s.forecast.outcomeOf(s.Join)
	switch {
	case outcome.Gone:
		f.Level, verdict = Info, "adaptive execution would drop the join, as "+outcome.Reason
	case outcome.Final.Strategy == joinselect.BroadcastHashJoin:
		f.Level, verdict = Info, "adaptive execution would catch it, once the shuffle has begun"
	case outcome.Reason != "":
		verdict += ": " + outcome.Reason
	case !s.settings.IsAdaptive():
		verdict += " under these rules and settings"
	case len(outcome.Doubts) == 0:
		verdict += ", as no shuffle ends in time to show its size"
	}
	f.Evidence = slices.Concat(f.Evidence, []string{verdict}, outcome.Doubts)
	return []Finding{f}
}
