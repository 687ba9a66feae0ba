package eventlog

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// operator is what a plan's line says of a join. Its expressions are as Spark printed them.
type operator struct {
	// known is false for a join that is not one of Spark's five, or whose line cannot be read. Then only name is set.
	known     bool
	name      string
	joinType  joinselect.JoinType
	decision  joinselect.Decision
	keys      [][2]string
	condition string
}

const typePattern = `(Inner|Cross|LeftOuter|RightOuter|FullOuter|LeftSemi|LeftAnti|LeftSingle|ExistenceJoin)(?:\(\w*#\d+\))?`

var (
	keyedLine      = lazyregexp.New(`(?s)^\S+ \[(.*?)\], \[(.*?)\], ` + typePattern + `(?:, Build(Left|Right))?(?:, (.*))?$`)
	nestedLoopLine = lazyregexp.New(`(?s)^\S+ Build(Left|Right), ` + typePattern + `(?:, (.*))?$`)
	// flags end the line of a broadcast hash join. The first says whether it runs a NOT IN.
	flags = lazyregexp.New(`(?:^|, )(true|false)(?:, (?:true|false))*$`)
)

func parseOperator(n *node) *operator {
	o := &operator{name: wordOr(n.kind, "an unknown join")}
	for strategy := joinselect.BroadcastHashJoin; strategy <= joinselect.CartesianProduct; strategy++ {
		if n.is(strategy.String()) && len(n.inputs) == 2 {
			o.decision.Strategy = strategy
			o.known = o.parse(n.text)
		}
	}
	return o
}

func (o *operator) parse(line string) bool {
	var joinType, build string
	switch o.decision.Strategy {
	case joinselect.CartesianProduct: // which names no type
		_, o.condition, _ = strings.Cut(line, " ")
		if joinType = "Inner"; o.condition == "" {
			joinType = "Cross"
		}
	case joinselect.BroadcastNestedLoopJoin:
		m := nestedLoopLine().FindStringSubmatch(line)
		if m == nil {
			return false
		}
		build, joinType, o.condition = m[1], m[2], m[3]
	default:
		m := keyedLine().FindStringSubmatch(line)
		if m == nil {
			return false
		}
		joinType, build, o.condition = m[3], m[4], m[5]
		left, right := splitOutside(m[1], ", "), splitOutside(m[2], ", ")
		for i := range min(len(left), len(right)) {
			// Spark cuts a long list short, with "... 3 more fields".
			if !strings.HasPrefix(left[i], "... ") {
				o.keys = append(o.keys, [2]string{unnormalized(left[i]), unnormalized(right[i])})
			}
		}
		if m := flags().FindStringSubmatch(o.condition); m != nil {
			o.condition, o.decision.NullAware = strings.TrimSuffix(o.condition, m[0]), m[1] == "true" && joinType == "LeftAnti"
		}
	}
	o.joinType, _ = joinselect.ParseJoinType(joinType)
	o.decision.Build = map[string]joinselect.Side{"Left": joinselect.Left, "Right": joinselect.Right}[build]
	return build != "" || !o.isBroadcast()
}

// unnormalized drops what Spark wraps a floating key in.
func unnormalized(key string) string {
	if inner, ok := strings.CutPrefix(key, "knownfloatingpointnormalized(normalizenanandzero("); ok {
		return strings.TrimSuffix(inner, "))")
	}
	return key
}

func (o *operator) hasKeys() bool { return o.decision.Strategy < joinselect.BroadcastNestedLoopJoin }

func (o *operator) isBroadcast() bool {
	return o.decision.Strategy == joinselect.BroadcastHashJoin || o.decision.Strategy == joinselect.BroadcastNestedLoopJoin
}

func (o *operator) isPartitioned() bool { return o.known && o.hasKeys() && !o.isBroadcast() }

func (o *operator) selection() *explain.Selection {
	if !o.known {
		return &explain.Selection{Strategy: o.name}
	}
	return new(explain.NewSelection(o.joinType, o.decision))
}

// keyTexts spells each equality for print.
func (o *operator) keyTexts() []string {
	texts := []string{}
	for _, key := range o.keys {
		const most, longest = 12, 200
		if len(texts) == most {
			return append(texts, hidden)
		}
		texts = append(texts, shortened(printable(key[0])+" = "+printable(key[1]), longest))
	}
	return texts
}

// splitOutside splits at each separator that is in no brackets.
func splitOutside(text, separator string) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch {
		case text[i] == '(' || text[i] == '[':
			depth++
		case text[i] == ')' || text[i] == ']':
			depth--
		case depth == 0 && i >= start && strings.HasPrefix(text[i:], separator):
			parts, start = append(parts, text[start:i]), i+len(separator)
		}
	}
	return append(parts, text[start:])
}

// unwrapped drops the parentheses that Spark prints around each binary operator.
func unwrapped(text string) string {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") && len(splitOutside(text, " ")) == 1 {
		return text[1 : len(text)-1]
	}
	return text
}

// obstacle returns the first term of the condition. Spark has moved those that use one side below the join, if its type allows.
func (o *operator) obstacle() observed.Term {
	term := unwrapped(o.condition)
	for parts := splitOutside(term, " AND "); len(parts) == 2; parts = splitOutside(term, " AND ") {
		if term = unwrapped(parts[0]); len(attribute().FindAllString(term, 2)) < 2 {
			term = unwrapped(parts[1])
		}
	}
	has := func(operator string) bool { return len(splitOutside(term, operator)) > 1 }
	kind := observed.OtherTerm
	switch {
	case term == "":
		return observed.Term{}
	case has(" OR "), has(" IN "):
		kind = observed.Alternatives
	case has(" < "), has(" <= "), has(" > "), has(" >= "):
		kind = observed.Range
	case has(" = "), has(" <=> "):
		if !strings.HasPrefix(term, "NOT ") {
			kind = observed.MixedEquality
		}
	}
	return observed.Term{Text: printable(term), Kind: kind}
}

// isNotIn recognises the condition that Spark writes for a NOT IN.
func (o *operator) isNotIn() bool {
	return o.decision.NullAware || o.joinType == joinselect.LeftAnti && strings.Contains(o.condition, " OR isnull((")
}
