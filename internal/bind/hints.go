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
	// aliases has those of each table, by its name in lower case.
	aliases map[string][]string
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
	in.hints = &hintSet{targets: slices.Concat(targets...), aliases: map[string][]string{}, outer: in.hints}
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
	if ignored := b.whyIgnored(hint); ignored != nil {
		b.ignoreHint(*ignored)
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

// whyIgnored says why Spark would ignore a hint whatever it names, or returns nil.
func (b *binder) whyIgnored(hint syntax.Hint) *logical.IgnoredHint {
	how, forPartitions := partitioningHints[hint.Name]
	_, forJoin := joinHint(hint.Name)
	ignored := &logical.IgnoredHint{Text: hint.Name, Pos: b.pos(hint), Cause: logical.HintIdle}
	if !forJoin && !forPartitions {
		ignored.Reason, ignored.Cause = "Spark has no such hint", logical.HintForeign
		if ignored.Meant = meantHint(hint); ignored.Meant != "" {
			ignored.Reason, ignored.Cause = ignored.Reason+"; nearest: "+ignored.Meant, logical.HintMisspelt
		}
	}
	switch {
	case b.settings.IgnoreHints:
		ignored.Reason = conf.IgnoreHintsKey + " is true"
	case how == logical.Rebalanced && !b.settings.Adaptive:
		ignored.Reason = "it needs adaptive execution, which is off"
	case forJoin || forPartitions:
		return nil
	}
	return ignored
}

// meantHint returns the one of Spark's hints that an unknown one is a misspelling of, or "".
func meantHint(hint syntax.Hint) string {
	// Other engines have hints that forbid what Spark's ask for, and some that just look like them.
	if strings.HasPrefix(hint.Name, "NO") || slices.Contains([]string{"PARTITION", "PARTITIONS", "MERGE_AJ", "MERGE_SJ", "SMBJOIN"}, hint.Name) {
		return ""
	}
	known := slices.Sorted(maps.Keys(partitioningHints))
	if !slices.ContainsFunc(hint.Args, func(arg syntax.HintArg) bool { return hintedName(arg.Expr) == nil }) {
		known = append(known, "BROADCAST", "BROADCASTJOIN", "MAPJOIN", "MERGE", "SHUFFLE_MERGE", "MERGEJOIN", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL")
	}
	known = slices.DeleteFunc(known, func(name string) bool { return !diag.Misspells(hint.Name, name) })
	if len(known) == 0 {
		return ""
	}
	return diag.Nearest(hint.Name, known)[0]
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
			ignored := logical.IgnoredHint{Text: target.hint.Text, Pos: target.hint.Pos, Reason: reason, Cause: logical.HintAstray}
			if aliases := hints.aliases[strings.ToLower(target.name[len(target.name)-1])]; len(aliases) == 1 {
				ignored.Meant = target.hint.Hint.String() + "(" + aliases[0] + ")"
			}
			b.ignoreHint(ignored)
		}
	}
}

func (b *binder) ignoreHint(ignored logical.IgnoredHint) {
	if !slices.Contains(b.ignored, ignored) {
		b.ignored = append(b.ignored, ignored)
	}
}
