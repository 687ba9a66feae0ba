package check

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// Spark refuses to broadcast more than these.
const (
	mostBroadcastBytes = 8 << 30
	mostBroadcastRows  = 512e6
	// hopelessBytes are too many to leave to a filter of which nothing is known.
	hopelessBytes = 10 * mostBroadcastBytes
)

// farAbove reports whether a broadcast is not what the threshold was meant to let through.
// Any Parquet file grows a few times in memory, so a modest excess counts only in a large one.
func farAbove(actual, estimate, threshold float64) bool {
	return actual > threshold && actual >= 10*estimate || actual > 10*threshold && actual >= 3*estimate
}

func underestimatedBroadcast(s subject) []finding.Finding {
	if !s.Uses(joinselect.BroadcastHashJoin, joinselect.BroadcastNestedLoopJoin) {
		return nil
	}
	side, threshold := s.Decision.Build, s.Settings.BroadcastThreshold
	if threshold < 0 {
		threshold = joinselect.DefaultSettings().BroadcastThreshold
	}
	f := finding.Finding{Code: finding.BroadcastUnderestimated, Level: finding.Warning, Side: side, Figures: map[string]float64{}}
	input, estimate := s.Side(side), float64(threshold)
	if bytes := observed.OnSide(side, s.Left, s.Right).Bytes; bytes != nil {
		estimate = approximate(bytes)
		f.Evidence, f.Figures["estimated_bytes"] = []string{"Spark estimates it at " + bytesize.FormatBig(bytes)}, estimate
	}
	rows, bytes := input.Rows.N, input.Bytes.N
	if input.Bytes.IsKnown() {
		f.Evidence, f.Figures["rows"], f.Figures["bytes"] = append(f.Evidence, "it is "+input.Size()+" in memory"), rows, bytes
	}
	if input.WholeTable && !input.Bytes.IsMeasured() {
		bytes = max(bytes, estimate)
	}
	switch nearLimits := bytes >= mostBroadcastBytes/2 || rows >= mostBroadcastRows/2; {
	case input.Unfiltered.IsKnown() && (nearLimits || input.Unfiltered.N >= hopelessBytes):
		f.Message = fmt.Sprintf("Spark broadcasts %s, which is likely to be near or past its limits of %s and %s rows",
			input.Name, bytesize.Format(mostBroadcastBytes), observed.Spell(mostBroadcastRows))
		f.Evidence = append(f.Evidence, "that is a guess, as no statistics tell how much its filters keep of "+input.Unfiltered.Size())
	case nearLimits:
		f.Level = finding.Error
		f.Message = fmt.Sprintf("Spark broadcasts %s, which is near or past its limits of %s and %s rows",
			input.Name, bytesize.Format(mostBroadcastBytes), observed.Spell(mostBroadcastRows))
	case input.Bytes.IsMeasured() && farAbove(bytes, estimate, float64(threshold)):
		f.Message = fmt.Sprintf("Spark broadcasts %s, which is %s times its estimate", input.Name, observed.Spell(bytes/max(estimate, 1)))
	default:
		return nil
	}
	if s.Ran {
		s.withoutEstimate(&f, bytes, estimate)
	}
	f.Fix, f.Remedy = s.unbroadcast(side)
	return s.weighed(f, s.broadcastCost(bytes))
}

// withoutEstimate words a finding from an event log, which lacks Spark's estimate. The size of the side's files stands in for it, or else the threshold.
func (s subject) withoutEstimate(f *finding.Finding, bytes, standIn float64) {
	measure := "the threshold"
	if _, ok := f.Figures["estimated_bytes"]; ok {
		delete(f.Figures, "estimated_bytes")
		measure, f.Figures["file_bytes"], f.Evidence[0] = "the size of its files", standIn, "its files have "+bytesize.Format(int64(standIn))
	}
	if f.Level != finding.Error {
		f.Message = fmt.Sprintf("Spark broadcasts %s, which is %s times %s", s.Side(f.Side).Name, observed.Spell(bytes/max(standIn, 1)), measure)
	}
}
