package auto

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/logical"
)

// finish orders the joins of each part, and puts the parts together.
func (p *planner) finish(whole program) (logical.Node, error) {
	l := linker{plans: map[*definition]logical.Node{}, uses: map[*definition]int{}, ids: map[*definition]int64{}}
	for _, part := range whole {
		plan, err := p.tidy(p.plan(part.plan).node)
		if err != nil {
			return nil, err
		}
		l.plans[part.definition] = plan
	}
	l.count(l.plans[nil])
	return l.link(l.plans[nil]), nil
}

// linker replaces the uses of definitions with their plans.
type linker struct {
	plans map[*definition]logical.Node
	uses  map[*definition]int
	ids   map[*definition]int64
}

func (l linker) count(plan logical.Node) {
	logical.Visit(plan, func(n logical.Node) {
		if d, ok := definitionOf(n); ok {
			if l.uses[d]++; l.uses[d] == 1 {
				l.ids[d] = logical.NewSharedID()
				l.count(l.plans[d])
			}
		}
	})
}

func (l linker) link(plan logical.Node) logical.Node {
	return logical.RewriteUp(mapSubqueries(plan, l.link), func(n logical.Node) logical.Node {
		d, ok := definitionOf(n)
		if !ok {
			return n
		}
		use, _ := logical.Clone(l.link(l.plans[d]))
		if l.uses[d] > 1 {
			use = &logical.Shared{Input: use, ID: l.ids[d], Name: fmt.Sprintf("subplan with %d uses", l.uses[d])}
		}
		return &logical.Project{Input: use, Items: pair(n.Output(), use.Output())}
	})
}
