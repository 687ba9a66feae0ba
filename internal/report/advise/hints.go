package advise

import (
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
)

func ignoredHints(plan *physical.Plan) []Finding {
	var findings []Finding
	for _, hint := range explain.Warnings(plan) {
		findings = append(findings, Finding{
			Code: "hint-ignored", Level: Warning, Message: "Spark ignores the hint " + hint.Text, Evidence: []string{hint.Reason},
			Fix: "remove the hint, or make it name a relation that the join can use in that way",
			pos: hint.Pos, remedy: remedy{drop: hint.Pos},
		})
	}
	return findings
}
