package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
)

var riskTexts = map[observed.Risk]string{
	observed.LosesPrecision: "which cannot hold all its values, so different keys may match",
	observed.ParsesText:     "so different spellings match alike, and text that does not parse is an error, or NULL without ANSI",
	observed.MissesMatches:  "so values that read alike may not match",
}

func keyCasts(s subject) (findings []finding.Finding) {
	for k, key := range s.Keys {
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
			s.suggestCast(found, k)
			findings = append(findings, *found)
		}
	}
	return findings
}

func newCastFinding(cast, other observed.Operand) *finding.Finding {
	return &finding.Finding{
		Code: finding.KeyCast, Level: finding.Warning, Pos: cast.Cast.Pos,
		Message: fmt.Sprintf("the keys %s (%s) and %s (%s) are compared through a cast", cast.Text, cast.Type, other.Text, other.Type),
	}
}

// suggestCast offers the first way to compare a key that is known to keep its real matches, and tells what each way gives.
func (s subject) suggestCast(f *finding.Finding, k int) {
	f.Fix = "store both keys in one type where they are written"
	var recasts []observed.Recast
	if s.Recasts != nil {
		recasts = s.Recasts(k)
	}
	var tried []string
	for _, r := range recasts {
		if r.Pairs.IsMeasured() {
			tried = append(tried, fmt.Sprintf("%s as %s", r.Pairs, typeName(r.To)))
		}
	}
	if tried != nil {
		f.Evidence = append(f.Evidence, fmt.Sprintf("pairs of rows with equal keys: %s now, %s", s.Pairs, strings.Join(tried, ", ")))
	}
	i := slices.IndexFunc(recasts, func(r observed.Recast) bool { return s.keepsRealMatches(s.Keys[k], r) })
	switch {
	case i < 0 && tried != nil:
		f.Fix += "; no cast that was tried keeps the matches and tells the keys apart"
	case i < 0:
	case !recasts[i].Pairs.IsMeasured():
		f.Fix = fmt.Sprintf("join on %s, which matches just the equal values, or %s", recasts[i].Condition, f.Fix)
	default:
		f.Fix = fmt.Sprintf("join on %s, which gives %s pairs for the %s of now, or %s", recasts[i].Condition, recasts[i].Pairs, s.Pairs, f.Fix)
	}
}

func (s subject) keepsRealMatches(key observed.Key, r observed.Recast) bool {
	hasText := key[0].Type.Kind == types.KindString || key[1].Type.Kind == types.KindString
	switch {
	case !r.Pairs.IsMeasured() || r.Pairs.N+s.Pairs.N == 0: // rows without any match show nothing
		return r.Exact
	case r.Pairs.N == 0:
		return false
	case hasText && r.To.Kind == types.KindString: // '007' is a real match for 7
		return r.Pairs.N >= s.Pairs.N
	}
	return r.Exact || r.Keeps && (hasText || !r.Merges)
}

func typeName(t types.Type) string { return strings.ToUpper(t.String()) }
