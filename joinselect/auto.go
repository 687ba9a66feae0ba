package joinselect

// The steps of the Auto rules. Within one process all workers share one table and its match flags,
// so either side of almost any join can be built and no threshold applies.

func mergeSortedInputs(s *selection) bool {
	const rule = "sorted-inputs"
	switch obstacle := s.cannotMerge(); {
	case obstacle != "":
		return s.fail(rule, "%s", obstacle)
	case !s.Left.Sorted || !s.Right.Sorted:
		return s.fail(rule, "the sides are not both known to be in key order")
	}
	return s.pass(rule, SortMergeJoin, NoSide, "both sides are in key order already")
}

func hashSmallerSide(s *selection) bool {
	if s.UnhashableKeys {
		return s.fail("smaller-side", cannotHash)
	}
	return s.buildSmallerSide(BroadcastHashJoin)
}

func loopOverSmallerSide(s *selection) bool {
	return s.buildSmallerSide(BroadcastNestedLoopJoin)
}

func (s *selection) buildSmallerSide(strategy Strategy) bool {
	const rule = "smaller-side"
	if s.Type == LeftSingle {
		return s.pass(rule, strategy, Right, "a single join always builds its right side")
	}
	build := s.smaller()
	return s.pass(rule, strategy, build, "%s is no larger than %s", s.sized(build), s.sized(build.Other()))
}
