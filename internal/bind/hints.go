package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// hintSet holds the join hints of one node that name relations, in the order in which they win.
type hintSet struct {
	targets []hintTarget
	// seen lists the names of the relations under the node, for suggestions.
	seen []string
	// outer is the set of a node further up, or nil.
	outer *hintSet
}

// hintTarget is a hint for one name, or for the node's whole input when the name is empty.
type hintTarget struct {
	name    []string
	hint    logical.JoinHint
	matched bool
}

func (b *binder) hinted(node *syntax.Hinted, in enclosing) (*relation, error) {
	targets, err := mapAll(node.Hints, b.hintTargets)
	if err != nil {
		return nil, err
	}
	in.hints = &hintSet{targets: slices.Concat(targets...), outer: in.hints}
	r, err := b.open(node.Input, in)
	if err != nil {
		return nil, err
	}
	if r, err = b.repartitionedByHints(r, node.Hints, in); err != nil {
		return nil, err
	}
	whole := b.hintsFor(nil, in.hints)
	b.ignoreUnmatched(in.hints)
	if k := r.selection; k != nil {
		k.hints = append(whole, k.hints...)
		return r, nil
	}
	return r.over(withHints(r.node, whole)), nil
}

func (b *binder) hintTargets(hint syntax.Hint) ([]hintTarget, error) {
	if reason := b.whyIgnored(hint); reason != "" {
		b.ignoreHint(hint.Name, b.pos(hint), reason)
		return nil, nil
	}
	strategy, forJoin := joinHint(hint.Name)
	if !forJoin {
		return nil, nil
	}
	if hint.Args == nil {
		return []hintTarget{{hint: logical.JoinHint{Hint: strategy, Text: hint.Name, Pos: b.pos(hint)}}}, nil
	}
	return mapAll(hint.Args, func(arg syntax.HintArg) (hintTarget, error) {
		name := hintedName(arg.Expr)
		if name == nil {
			return hintTarget{}, b.raise(arg.Expr, diag.InvalidJoinHint.With(), "%s takes the names of tables", hint.Name)
		}
		text := hint.Name + "(" + strings.Join(name, ".") + ")"
		return hintTarget{name: name, hint: logical.JoinHint{Hint: strategy, Text: text, Pos: b.pos(arg.Expr)}}, nil
	})
}

func joinHint(name string) (joinselect.Hint, bool) {
	hint, err := joinselect.ParseHint(name)
	return hint, err == nil
}

func hintedName(arg syntax.Expr) []string {
	switch arg := arg.(type) {
	case *syntax.Name:
		return arg.Parts
	case *syntax.Literal:
		if arg.Kind == syntax.StringLiteral {
			return strings.Split(arg.Text, ".")
		}
	}
	return nil
}

// whyIgnored says why Spark would ignore a hint whatever it names, or returns "".
func (b *binder) whyIgnored(hint syntax.Hint) string {
	how, forPartitions := partitioningHints[hint.Name]
	_, forJoin := joinHint(hint.Name)
	switch {
	case b.settings.IgnoreHints:
		return conf.IgnoreHintsKey + " is true"
	case how == logical.Rebalanced && !b.settings.Adaptive:
		return "it needs adaptive execution, which is off"
	case forJoin || forPartitions:
		return ""
	}
	known := slices.AppendSeq([]string{"BROADCAST", "MERGE", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL"}, maps.Keys(partitioningHints))
	slices.Sort(known)
	return "Spark has no such hint; nearest: " + diag.Nearest(hint.Name, known)[0]
}

// underHints marks a relation with the hints that name it: with the end of its name, as the query spells that.
func (b *binder) underHints(r *relation, hints *hintSet, name ...string) *relation {
	for ; hints != nil && name[0] != ""; hints = hints.outer {
		hints.seen = append(hints.seen, strings.Join(name, "."))
		r = r.over(withHints(r.node, b.hintsFor(name, hints)))
	}
	return r
}

func (b *binder) hintsFor(name []string, hints *hintSet) (found []logical.JoinHint) {
	for i, target := range hints.targets {
		if (target.name == nil) == (name == nil) && b.endsWith(name, target.name) {
			hints.targets[i].matched = true
			found = append(found, target.hint)
		}
	}
	return found
}

// withHints leaves the first hint outermost.
func withHints(node logical.Node, hints []logical.JoinHint) logical.Node {
	for _, hint := range slices.Backward(hints) {
		node = &logical.Hinted{Input: node, Hint: hint}
	}
	return node
}

func (b *binder) ignoreUnmatched(hints *hintSet) {
	for _, target := range hints.targets {
		if !target.matched {
			name := strings.Join(target.name, ".")
			reason := "nothing in this SELECT's FROM clause is called " + name + diag.Suggest(name, hints.seen)
			b.ignoreHint(target.hint.Text, target.hint.Pos, reason)
		}
	}
}

func (b *binder) ignoreHint(text string, pos diag.Pos, reason string) {
	if ignored := (logical.IgnoredHint{Text: text, Pos: pos, Reason: reason}); !slices.Contains(b.ignored, ignored) {
		b.ignored = append(b.ignored, ignored)
	}
}
