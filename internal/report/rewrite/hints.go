package rewrite

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/syntax"
)

// movedHint is a hint on one relation that goes into a union.
type movedHint struct {
	sql      text
	relation syntax.Node
}

// movedHints takes from the SELECT the hints on relations of a region, as a hint does not reach into a subquery.
func (s *site) movedHints(region syntax.Node) (moved []movedHint, edits []edit) {
	if region == syntax.Node(s.block.Where) {
		region = s.block.From
	}
	for _, comment := range s.block.Hints {
		var kept []text
		before := len(moved)
		for _, hint := range comment.Hints {
			var args []text
			for _, arg := range hint.Args {
				if relation := relationNamed(region, arg.Expr); relation != nil && !isAboutPartitions(hint) {
					moved = append(moved, movedHint{fill("#(#)", words("%s", hint.Name), copied(arg.Span)), relation})
				} else {
					args = append(args, copied(arg.Span))
				}
			}
			if len(args) == len(hint.Args) {
				kept = append(kept, copied(hint.Span))
			} else if args != nil {
				kept = append(kept, fill("#(#)", words("%s", hint.Name), separated(args, ", ")))
			}
		}
		if len(moved) > before {
			edits = append(edits, edit{comment.Span, commentOf(kept)})
		}
	}
	return moved, edits
}

func isAboutPartitions(hint syntax.Hint) bool {
	return strings.HasPrefix(hint.Name, "REPARTITION") || hint.Name == "REBALANCE"
}

func relationNamed(from syntax.Node, arg syntax.Expr) syntax.Node {
	parts := partsOf(from)
	if name, ok := arg.(*syntax.Name); ok {
		if i := slices.IndexFunc(parts, func(part syntax.Node) bool { return strings.EqualFold(nameOf(part), name.Last()) }); i >= 0 {
			return parts[i]
		}
	}
	return nil
}

// hintComment has a branch's own hint first, so that it wins.
func hintComment(moved []movedHint, b branch) text {
	var hints []text
	if b.broadcast != "" {
		hints = append(hints, words("BROADCAST(%s)", quoted(b.broadcast)))
	}
	for _, hint := range moved {
		if joinsNothing := b.alone != nil && (b.alone == hint.relation || !slices.Contains(partsOf(b.alone), hint.relation)); !joinsNothing && !strings.EqualFold(nameOf(hint.relation), b.broadcast) {
			hints = append(hints, hint.sql)
		}
	}
	if hints == nil {
		return nil
	}
	return fill("# ", commentOf(hints))
}

func commentOf(hints []text) text {
	if hints == nil {
		return nil
	}
	return fill("/*+ # */", separated(hints, ", "))
}
