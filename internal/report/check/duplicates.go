package check

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

const (
	// A side that matches each row more often than this is no lookup gone wrong. A count may well be of the pairs, so it allows fewer.
	mostRepeats, mostCountedRepeats = 10, 3
	// nearlyUnique is the mean number of matches under which most rows have just one.
	nearlyUnique = 1.5
	// outnumbers is how many times a lookup's matched rows the other side has, at the least, if it repeats its keys by nature.
	outnumbers = 1.5
	// mostSearchedFacts bounds the time that is spent on a side that is unlikely to be a lookup.
	mostSearchedFacts = 100_000
)

// duplicateKeys has no floor, as the rows are wrong.
func duplicateKeys(s subject) []finding.Finding {
	if s.Use == observed.NoUse || !observed.YieldsPairs(s.Type) {
		return nil
	}
	// Of two sides that could each be the lookup, the one that is joined on is.
	for _, side := range []joinselect.Side{s.joinedOn(), s.joinedOn().Other()} {
		if repeats, why := s.faultyLookup(side); repeats != nil {
			return []finding.Finding{s.duplicatesIn(side, repeats, why)}
		}
	}
	return nil
}

func (s subject) joinedOn() joinselect.Side {
	if s.Type == joinselect.RightOuter && s.Use != observed.Merged {
		return joinselect.Left
	}
	return joinselect.Right
}

// faultyLookup returns how a side multiplies the other's rows, and why it is taken for a lookup.
// It returns nil for the many side of an ordinary one-to-many join.
func (s subject) faultyLookup(side joinselect.Side) (_ *observed.Repeats, why string) {
	own, other := s.Side(side).Lookup, s.Side(side.Other()).Lookup
	outnumbered := float64(other.Matched) >= outnumbers*float64(own.Matched)
	merges := s.Use == observed.Merged
	// The larger side, if it alone is summed, is as a rule the many side. Few enough rows are still searched for copies.
	seemsFacts := !merges && own.Totalled && !other.Totalled && own.Matched > other.Matched
	if own.Repeats == nil || merges && side == joinselect.Left || seemsFacts && own.Matched > mostSearchedFacts {
		return nil, ""
	}
	r := own.Repeats()
	if r == nil || r.Pairs == r.Rows {
		return nil, ""
	}
	repeats, most := float64(r.Pairs)/float64(r.Rows), float64(mostRepeats)
	if s.Use != observed.Summed {
		most = mostCountedRepeats
	}
	// Groups that keep the matches apart, as in revenue by tag, show that they are meant, unless they are the exception to a key.
	meant := func() bool { return (repeats >= nearlyUnique || s.Residual != "") && r.Apart != nil && r.Apart() }
	switch {
	case merges:
		return r, "Delta fails a MERGE in which several source rows match one target row"
	case repeats > mostRepeats, seemsFacts && (r.Multiplied < r.Rows || r.Rows == 1):
	case r.Copies != nil && r.Copies():
		return r, "the rows that share a key are copies of one another"
	case seemsFacts || !s.HasKeys || s.SelfJoin:
	case r.Version != "" && (other.Totalled || outnumbered) && !own.Totalled:
		return r, "it has the column " + r.Version + ", and nothing picks one version of a key"
	case repeats > most, repeats >= nearlyUnique && s.isThinned(side):
	case outnumbered && !meant():
		return r, "it is the smaller side, and the other repeats its keys too"
	case s.Use == observed.Summed && side == s.joinedOn() && s.isManyToMany(r) && !own.Totalled && !meant():
		return r, "the other side repeats these keys too"
	case side == s.joinedOn() && other.Totalled && !own.Totalled && repeats < nearlyUnique && other.Share >= 0.5 && !meant():
		return r, "most rows have one match, and what is summed is in the other side"
	}
	return nil, ""
}

// isManyToMany reports whether both sides repeat a key, for too many of the rows to be chance. It tells where a sample is too small for either to outnumber the other.
func (s subject) isManyToMany(r *observed.Repeats) bool {
	return s.Residual == "" && s.Worst != nil && s.Worst.Left > 1 && s.Worst.Right > 1 && 2*r.Multiplied >= r.Rows
}

// isThinned reports whether a side is the sample of a table too large for a lookup, whose keys then repeat far more than was seen.
func (s subject) isThinned(side joinselect.Side) bool {
	const lookupShare = 0.01
	rows := s.Side(side).Rows
	return rows.Basis == observed.Scaled && rows.N > lookupShare*s.Side(side.Other()).Rows.N
}

func (s subject) duplicatesIn(side joinselect.Side, r *observed.Repeats, why string) finding.Finding {
	lookup, other := s.Side(side), s.Side(side.Other())
	f := finding.Finding{
		Code: finding.DuplicateKeys, Level: finding.Warning, Side: side,
		Message:  fmt.Sprintf("%s repeats its keys, so rows of %s are %s more than once", lookup.Name, other.Name, s.Use),
		Evidence: []string{fmt.Sprintf("%s rows come out as %s", observed.Spell(r.Rows), observed.Spell(r.Pairs))},
		Figures:  map[string]float64{"matched_rows": float64(r.Rows), "rows": float64(r.Pairs)},
		Fix:      "keep one row for each key in " + lookup.Name + ", or add the condition that picks one",
	}
	if r.Key != "" {
		f.Figures["multiplied_rows"] = float64(r.Multiplied)
		f.Evidence = append(f.Evidence, fmt.Sprintf("rows with several matches: %s; the key %s has %s", observed.Spell(r.Multiplied), r.Key, observed.Spell(r.Matches)))
	}
	f.Evidence = append(f.Evidence, why)
	return f
}
