package check

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

func missedBroadcast(s subject) []finding.Finding {
	shuffled := s.Shuffled()
	if len(shuffled) == 0 || !s.Sides[0].Bytes.Plus(s.Sides[1].Bytes).IsMeasured() {
		return nil
	}
	facts := s.Facts
	facts.Left.Bytes, facts.Right.Bytes = big.NewInt(s.Sides[0].Bytes.Int()), big.NewInt(s.Sides[1].Bytes.Int())
	informed := joinselect.Decide(facts, s.Settings.Settings)
	if informed.Strategy != joinselect.BroadcastHashJoin || !s.couldBroadcast(informed.Build) {
		return nil
	}
	side := informed.Build
	small, other := s.Side(side), s.Side(side.Other())
	moved, spared := "both sides", small.Bytes.Plus(other.Bytes)
	if len(shuffled) == 1 {
		moved, spared = fmt.Sprintf("the %s side", shuffled[0]), s.Side(shuffled[0]).Bytes
	}
	weight := s.bytesCost(spared)
	if s.Ran && weight.isSmall() { // most small jobs have one
		return nil
	}
	f := finding.Finding{
		Code: finding.BroadcastMissed, Side: side,
		Message: fmt.Sprintf("%s is small enough to broadcast, but Spark plans to shuffle %s", small.Name, moved),
		Figures: map[string]float64{"rows": small.Rows.N, "bytes": small.Bytes.N},
		Fix:     "name it in a BROADCAST hint; if it is a join itself, first make it a subquery with an alias",
		Remedy:  finding.Remedy{Add: joinselect.Broadcast, Side: side},
	}
	if estimate := observed.OnSide(side, s.Left, s.Right).Bytes; estimate != nil {
		f.Figures["estimated_bytes"] = approximate(estimate)
		f.Evidence = []string{fmt.Sprintf("Spark estimates it at %s, over the threshold of %s", bytesize.FormatBig(estimate), bytesize.Format(s.Settings.BroadcastThreshold))}
	}
	level, verdict := s.lateBroadcast()
	f.Level, f.Evidence = level, slices.Concat(f.Evidence, []string{fmt.Sprintf("it is %s; the other side is %s", small.Size(), other.Size())}, verdict)
	if small.Doubted() == observed.Fleeting {
		f.Level, f.Remedy = finding.Info, finding.Remedy{}
		f.Evidence = append(f.Evidence, "it is filtered by the clock or a variable, so another run may find it large")
		f.Fix = "leave it to adaptive execution, which goes by each run's own size, unless you know that it is always this small"
	}
	return s.weighed(f, weight)
}

// lateBroadcast says whether adaptive execution makes up for a broadcast that was not planned.
func (s subject) lateBroadcast() (finding.Level, []string) {
	level, verdict, outcome := finding.Warning, "adaptive execution does not catch it", s.Outcome()
	switch {
	case outcome.Gone:
		level, verdict = finding.Info, "adaptive execution drops the join, as "+outcome.Reason
	case outcome.Final.Strategy == joinselect.BroadcastHashJoin:
		level, verdict = finding.Info, "adaptive execution catches it, once the shuffle has begun"
	case outcome.Reason != "":
		verdict += ": " + outcome.Reason
	case !s.Settings.IsAdaptive():
		verdict += " under these rules and settings"
	case len(outcome.Doubts) == 0 && !s.Ran:
		verdict += ", as no shuffle ends in time to show its size"
	}
	return level, append([]string{verdict}, outcome.Doubts...)
}
