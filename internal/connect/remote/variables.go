package remote

import (
	"context"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/connect/cluster"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// mirrorVariables copies the values that the cluster now has, as the session might compute others or none.
// One that cannot be read is forgotten, which matters only if a prediction needs it.
func (st statement) mirrorVariables(ctx context.Context, names []*syntax.Name) error {
	for _, name := range names {
		st.AdoptVariable(name, st.readVariable(ctx, name))
	}
	return ctx.Err()
}

// variablesMentioned lists those of the session's variables that a block may have assigned.
func (st statement) variablesMentioned(ctx context.Context) (names []*syntax.Name) {
	variables, seen := st.Env(ctx).Variables, map[*bind.Variable]bool{nil: true}
	for _, m := range syntax.Mentions(st.Source) {
		if v := variables.Find(m.Parts, st.Settings()); !seen[v] {
			names, seen[v] = append(names, &syntax.Name{Parts: m.Parts}), true
		}
	}
	return names
}

func (st statement) readVariable(ctx context.Context, name *syntax.Name) (value *logical.Literal) {
	text := "SELECT system.session." + syntax.QuoteName(name.Last())
	relation, err := st.backend.client.Run(ctx, cluster.Statement{Text: text})
	if err != nil {
		return nil
	}
	fields, err := relation.Schema(ctx)
	if err != nil || len(fields) != 1 {
		return nil
	}
	_ = relation.Read(ctx, fields, func(b *vector.Batch) error { // after an error there is no value
		if b.Len > 0 {
			value = &logical.Literal{Type: fields[0].Type.Nullable(), Value: b.Cols[0].Value(0)}
		}
		return nil
	})
	return value
}
