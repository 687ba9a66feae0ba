package bind

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// hintSet holds the join hints of one SELECT, in the order in which they win.
type hintSet struct {
	targets []hintTarget
	// seen lists the names in the FROM clause, for suggestions.
	seen []string
}

// hintTarget is a hint for one name, or for the whole SELECT when the name is empty.
type hintTarget struct {
	name    string
	hint    logical.JoinHint
	matched bool
}

func (b *binder) readHints(sel *syntax.Select) (*hintSet, error) {
	hints := &hintSet{}
	for _, comment := range sel.Hints {
		for _, hint := range comment.Hints {
			targets, err := b.hintTargets(hint)
			if err != nil {
				return nil, err
			}
			hints.targets = append(hints.targets, targets...)
		}
	}
	return hints, nil
}

func (b *binder) hintTargets(hint syntax.Hint) ([]hintTarget, error) {
	if b.settings.IgnoreHints {
		b.ignoreHint(hint.Name, b.pos(hint), conf.IgnoreHintsKey+" is true")
		return nil, nil
	}
	strategy, known := joinHint(hint.Name)
	if !known {
		b.ignoreHint(hint.Name, b.pos(hint), unknownHintReason(hint.Name))
		return nil, nil
	}
	if hint.Args == nil {
		return []hintTarget{{hint: logical.JoinHint{Hint: strategy, Text: hint.Name, Pos: b.pos(hint)}}}, nil
	}
	return mapAll(hint.Args, func(arg syntax.HintArg) (hintTarget, error) {
		name := hintedName(arg.Expr)
		if name == "" {
			return hintTarget{}, b.errorf(arg.Expr, "[INVALID_JOIN_HINT] %s takes the names of tables", hint.Name)
		}
		text := hint.Name + "(" + name + ")"
		return hintTarget{name: name, hint: logical.JoinHint{Hint: strategy, Text: text, Pos: b.pos(arg.Expr)}}, nil
	})
}

func joinHint(name string) (joinselect.Hint, bool) {
	hint, err := joinselect.ParseHint(name)
	return hint, err == nil
}

func hintedName(arg syntax.Expr) string {
	switch arg := arg.(type) {
	case *syntax.Name:
		return strings.Join(withoutDatabase(arg.Parts, 1), ".")
	case *syntax.Literal:
		if arg.Kind == syntax.StringLiteral {
			return arg.Text
		}
	}
	return ""
}

// IsPartitioningHint reports whether a hint of that name sets partitions. Spark
// obeys such a hint, and it means nothing on one machine.
func IsPartitioningHint(name string) bool {
	return slices.Contains([]string{"COALESCE", "REPARTITION", "REPARTITION_BY_RANGE", "REBALANCE"}, name)
}

func unknownHintReason(name string) string {
	if IsPartitioningHint(name) {
		return "it sets Spark's partitions, which Tenon does not have"
	}
	nearest := diag.Nearest(name, []string{"BROADCAST", "MERGE", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL"})
	return "Spark has no such hint; nearest: " + nearest[0]
}

// applyHints marks a relation of the FROM clause with the hints that name it.
func (b *binder) applyHints(hints *hintSet, name string, node logical.Node) logical.Node {
	if name == "" {
		return node
	}
	hints.seen = append(hints.seen, name)
	return b.hinted(hints, name, node)
}

// hinted leaves the first hint written outermost.
func (b *binder) hinted(hints *hintSet, name string, node logical.Node) logical.Node {
	for i, target := range slices.Backward(hints.targets) {
		if b.sameName(target.name, name) {
			hints.targets[i].matched = true
			node = &logical.Hinted{Input: node, Hint: target.hint}
		}
	}
	return node
}

// finishHints marks a whole SELECT with the hints that name no table, and reports those that found none.
func (b *binder) finishHints(hints *hintSet, node logical.Node) logical.Node {
	node = b.hinted(hints, "", node)
	for _, target := range hints.targets {
		if !target.matched {
			reason := "nothing in this SELECT's FROM clause is called " + target.name + diag.Suggest(target.name, hints.seen)
			b.ignoreHint(target.hint.Text, target.hint.Pos, reason)
		}
	}
	return node
}

func (b *binder) ignoreHint(text string, pos diag.Pos, reason string) {
	if ignored := (logical.IgnoredHint{Text: text, Pos: pos, Reason: reason}); !slices.Contains(b.ignored, ignored) {
		b.ignored = append(b.ignored, ignored)
	}
}
