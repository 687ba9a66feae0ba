package bind

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Rework binds a node and shows its plan to built. It then asks of that plan what the nodes above one can:
// its hidden columns, a declared length for the column "text", and the alias z.
func Rework(env Env, node syntax.Node, built func(logical.Node)) (logical.Node, error) {
	b := newBinder(env)
	r, err := b.relation(node, enclosing{})
	if err != nil {
		return nil, err
	}
	built(r.node)
	for _, s := range r.slots {
		b.use(s)
	}
	b.supply(r)
	declared, err := syntax.ParseSchema("text varchar(3)")
	if err == nil {
		r, err = b.asDeclared(node, relationOf(r.node), declared)
	}
	if err != nil {
		return nil, err
	}
	return qualified(r, qualifier{name: "z"}).node, nil
}
