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
	if s.Recasts == nil {
		return
	}
	recasts := s.Recasts(k)
	var tried []string
	for _, r := range recasts {
		if r.Before.IsKnown() && tried == nil {
			tried = append(tried, r.Before.String()+" now")
		}
		if r.Pairs.IsKnown() {
			tried = append(tried, fmt.Sprintf("%s as %s", r.Pairs, strings.ToUpper(r.To.String())))
		}
	}
	if tried != nil {
		f.Evidence = append(f.Evidence, "pairs of rows that match: "+strings.Join(tried, ", "))
	}
	if i := slices.IndexFunc(recasts, func(r observed.Recast) bool { return keepsRealMatches(s.Keys[k], r) }); i >= 0 {
		f.Fix = fmt.Sprintf("join on %s, %s; or %s", recasts[i].Condition, effectOf(recasts[i], f.Level == finding.Error), f.Fix)
	} else if tried != nil {
		f.Fix += ", as no cast that was tried gives the right matches"
	}
}

func keepsRealMatches(key observed.Key, r observed.Recast) bool {
	hasText := key[0].Type.Kind == types.KindString || key[1].Type.Kind == types.KindString
	switch {
	case r.Pairs.IsKnown() && r.Pairs.N == 0:
		return false
	case !r.Before.IsKnown():
		return r.Exact
	case hasText && r.To.Kind == types.KindString: // '007' is a real match for 7
		return r.Pairs.N >= r.Before.N
	}
	return r.Exact || r.Keeps && (hasText || !r.Merges)
}

// effectOf says what a cast changes. The key as it is written may merge values.
func effectOf(r observed.Recast, merges bool) string {
	switch {
	case !r.Pairs.IsKnown():
		return "which matches just the equal values"
	case !r.Before.IsKnown():
		return fmt.Sprintf("which cannot fail, and makes the matches %s", r.Pairs)
	case r.Pairs.N > r.Before.N:
		return fmt.Sprintf("which takes the matches from %s up to %s, if the new ones are meant", r.Before, r.Pairs)
	case r.Pairs.N < r.Before.N:
		return fmt.Sprintf("which takes the matches from %s down to the %s of equal values", r.Before, r.Pairs)
	case merges:
		return fmt.Sprintf("which leaves the matches at %s, if such values are meant as one key", r.Pairs)
	}
	return fmt.Sprintf("which leaves the matches at %s", r.Pairs)
}
