package advise

import (
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/finding"
)

func ignoredHints(plan *physical.Plan) []finding.Finding {
	var findings []finding.Finding
	for _, hint := range explain.Warnings(plan) {
		findings = append(findings, finding.Finding{
			Code: finding.HintIgnored, Level: finding.Warning, Message: "Spark ignores the hint " + hint.Text, Evidence: []string{hint.Reason},
			Fix: "remove the hint, or make it name a relation that the join can use in that way",
			Pos: hint.Pos, Remedy: finding.Remedy{Drop: hint.Pos},
		})
	}
	return findings
}
