package check

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

var riskTexts = map[observed.Risk]string{
	observed.LosesPrecision: "which cannot hold all its values, so different keys may match",
	observed.ParsesText:     "so different spellings match alike, and text that does not parse is an error, or NULL without ANSI",
	observed.MissesMatches:  "so values that read alike may not match",
}

func keyCasts(s subject) (findings []finding.Finding) {
	for _, key := range s.Keys {
		var found *finding.Finding
		for i, operand := range key {
			cast := operand.Cast
			// A cast that the user wrote is their decision, unless it is seen to do harm.
			if cast == nil || observed.RiskOf(operand.Type, cast.To) == observed.Harmless || cast.Written && cast.Merged == 0 {
				continue
			}
			if found == nil {
				found = newCastFinding(operand, key[1-i])
			}
			found.Evidence = append(found.Evidence, fmt.Sprintf("Spark casts %s to %s, %s", operand.Text, cast.To, riskTexts[observed.RiskOf(operand.Type, cast.To)]))
			if cast.MayBeWritten {
				found.Level, found.Evidence = finding.Info, append(found.Evidence, "the job may ask for this cast itself, which its plan does not show")
			}
			if cast.Merged > 0 {
				found.Level, found.Figures = finding.Error, map[string]float64{"merged_keys": float64(cast.Merged)}
				found.Evidence = append(found.Evidence, fmt.Sprintf("%s and %s become one key (keys merged like that: %s)", cast.First, cast.Second, observed.Spell(cast.Merged)))
			}
		}
		if found != nil {
			findings = append(findings, *found)
		}
	}
	return findings
}

func newCastFinding(cast, other observed.Operand) *finding.Finding {
	return &finding.Finding{
		Code: finding.KeyCast, Level: finding.Warning, Pos: cast.Cast.Pos,
		Message: fmt.Sprintf("the keys %s (%s) and %s (%s) are compared through a cast", cast.Text, cast.Type, other.Text, other.Type),
		Fix:     "store both keys in one type, or cast one yourself to a type that holds both exactly, such as STRING or DECIMAL",
	}
}
