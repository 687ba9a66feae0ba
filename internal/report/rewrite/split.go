package rewrite

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// splitOff deals the rows of one side among branches: those of hot keys join a broadcast of the other side's rows of those keys,
// those with a NULL key join nothing, and the others join as before.
func splitOff(s *site) (*draft, error) {
	nullSides, skew := s.nullSides(), s.found(finding.Skew)
	var keys []key
	var hot hotKeys
	var err error
	switch {
	case skew != nil && (nullSides == nil || skew.Side == nullSides[0]):
		keys, hot, err = s.skewedKeys(skew)
	case nullSides != nil:
		keys, err = s.keysFrom(nullSides[0])
	}
	if err != nil || keys == nil {
		return nil, err
	}
	if hot.nulls && nullSides == nil {
		nullSides = append(nullSides, skew.Side)
	}
	if s.kind() == syntax.FullJoin && nullSides != nil {
		return s.fullWithoutNulls(nullSides)
	}
	kept := s.keptSides()
	if kept != nil && (len(kept) > 1 || s.sideOf(keys[0].near) != kept[0]) {
		return nil, refusal("the other side's rows of a hot key cannot be broadcast, as the join keeps those with no match")
	}
	d := s.draft("split", "a UNION ALL that joins the hot keys apart, with a broadcast")
	var branches []branch
	var rest []text
	_, reread := s.region()
	isNull, isKnown := nullTests(keys)
	hasNulls := nullSides != nil && kept != nil && isNull != nil
	if hasNulls {
		branches, rest = append(branches, branch{from: fill("# WHERE #", s.copy(kept[0]), isNull), alone: kept[0]}), append(rest, isKnown)
	}
	switch {
	case hot.values != nil:
		b, err := s.hotBranch(keys, hot)
		if err != nil {
			return nil, err
		}
		near, _ := operandsOf(keys)
		branches, rest = slices.Insert(branches, 0, b), append(rest, isNotTrue(hot.test(near)))
	case hasNulls:
		d.kind, d.summary, reread = "null-keys", nullsSummary, kept[0]
	default:
		return nil, nil
	}
	d.edits, err = s.united(slices.Insert(branches, 0, branch{from: s.filtered(rest)}), reread)
	return d, err
}

const nullsSummary = "a UNION ALL that keeps the NULL keys out of the shuffle"

// nullSides lists the sides with a finding of NULL keys that Spark takes into a partitioned join.
func (s *site) nullSides() (sides []joinselect.Side) {
	for _, f := range s.findings {
		if f.Code == finding.NullKeys && !slices.Contains(sides, f.Side) {
			sides = append(sides, f.Side)
		}
	}
	return sides
}

// nullTests spells that a row can have no match, and the opposite. Both are nil if every key is compared with <=>.
func nullTests(keys []key) (isNull, isKnown text) {
	var some, all []text
	for _, k := range keys {
		if !k.nullSafe {
			some, all = append(some, fill("# IS NULL", k.near.sql)), append(all, fill("# IS NOT NULL", k.near.sql))
		}
	}
	return separated(some, " OR "), separated(all, " AND ")
}

// filtered copies the region, with edits, and keeps those of its rows that pass the tests.
func (s *site) filtered(tests []text, edits ...edit) text {
	span, keyword := s.bare(), "WHERE"
	if s.join == nil {
		keyword = "AND"
	}
	return fill("#"+s.lineAfter(span.Start)+keyword+" #", edited(span, edits...), separated(tests, " AND "))
}

func (s *site) hotBranch(keys []key, hot hotKeys) (branch, error) {
	far := keys[0].far.owner
	if s.join != nil {
		far = s.sideOf(keys[0].far)
	}
	if nameOf(far) == "" {
		return branch{}, refusal("the other side has no name for a broadcast hint")
	}
	near, others := operandsOf(keys)
	tests := []text{hot.test(near)}
	var edits []edit
	switch {
	case s.kind() == syntax.InnerJoin:
		tests = append(tests, hot.test(others))
	case s.condition != nil: // with USING, Spark infers it
		edits = append(edits, insertion(s.Spans[s.condition].End, fill(" AND #", hot.test(others))))
	}
	return branch{from: s.filtered(tests, edits...), broadcast: nameOf(far)}, nil
}

// fullWithoutNulls filters the sides themselves, as a filter above a full join would drop the other side's unmatched rows.
func (s *site) fullWithoutNulls(sides []joinselect.Side) (*draft, error) {
	var edits []edit
	var reread []syntax.Node
	branches := []branch{{}}
	for _, side := range sides {
		keys, err := s.keysFrom(side)
		isNull, isKnown := nullTests(keys)
		if err != nil || isNull == nil {
			return nil, err
		}
		relation := s.sideOf(keys[0].near)
		if nameOf(relation) == "" {
			return nil, refusal("a side of the full join has no name under which it could be filtered")
		}
		edits = append(edits, edit{s.Spans[relation], fill("(SELECT * FROM # WHERE #) #", s.copy(relation), isKnown, words("%s", quoted(nameOf(relation))))})
		branches, reread = append(branches, branch{from: fill("# WHERE #", s.copy(relation), isNull), alone: relation}), append(reread, relation)
	}
	edits, _ = inOrder(edits)
	branches[0].from = edited(s.bare(), edits...)
	d := s.draft("null-keys", nullsSummary)
	var err error
	d.edits, err = s.united(branches, reread...)
	return d, err
}
