package physical

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Write gives its input's rows, in their order, to a target, and commits once it has them all. It is only ever the root.
type Write struct {
	step
	Target  catalog.Target
	Request catalog.Write
	Pos     diag.Pos
}

func (p *planner) write(n *logical.Write) Node {
	return &Write{step: p.step(n, nil, p.result(n.Input)), Target: n.Target, Request: n.Request, Pos: n.Pos}
}
