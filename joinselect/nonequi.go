package joinselect

func nullAwareAnti(s *selection) bool {
	const rule = "null-aware-anti"
	switch {
	case !s.NullAwareAnti || s.Type != LeftAnti:
		return false
	case !s.OptimizeNullAwareAnti:
		return s.fail(rule, "spark.sql.optimizeNullAwareAntiJoin is false")
	}
	s.decision.NullAware = true
	return s.pass(rule, BroadcastHashJoin, Right, "NOT IN on one column broadcasts %s whatever its size", s.sized(Right))
}

func noEquality(s *selection) bool {
	return s.fail("equality", "the condition has no equality between the sides, so there is no key to hash or sort")
}

func nestedLoopBySize(s *selection) bool {
	return s.buildSmallSide("broadcast-size", BroadcastNestedLoopJoin, s.mayLoopOver, s.preferredLoopSide())
}

func cartesian(s *selection) bool {
	const rule = "cartesian"
	if !s.Type.innerLike() {
		return s.fail(rule, "a cartesian product cannot run %s", s.Type.phrase())
	}
	return s.pass(rule, CartesianProduct, NoSide, "%s can pair every partition of one side with every partition of the other", s.Type.phrase())
}

func nestedLoopAsLastResort(s *selection) bool {
	build, why := s.preferredLoopSide(), "it suits "+s.Type.phrase()
	switch {
	case s.Type == LeftSingle:
	case !s.features.LoopOverEitherSide && (s.Left.Hint == Broadcast) != (s.Right.Hint == Broadcast):
		build = pick(s.Left.Hint == Broadcast, s.Right.Hint == Broadcast, NoSide)
		why = s.hintText(build) + " asks for it"
	case !s.features.LoopOverEitherSide || s.HasKeys || s.Type == FullOuter:
		build, why = s.smaller(), "it is no larger than the other"
	}
	return s.pass("last-resort", BroadcastNestedLoopJoin, build,
		"nothing else can run this join, so %s is broadcast whatever its size: %s", s.sized(build), why)
}

// preferredLoopSide is the side that a nested loop join holds when both qualify: the one whose
// unmatched rows need no tracking, or else the smaller.
func (s *selection) preferredLoopSide() Side {
	if s.mayBroadcast(Left) == s.mayBroadcast(Right) {
		return s.smaller()
	}
	return pick(s.mayBroadcast(Left), s.mayBroadcast(Right), NoSide)
}
