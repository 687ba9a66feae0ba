package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// A MERGE is one join. Each of its rows gets the number of the first clause that applies, and is dropped if none does.
// Each column is then a CASE on that number, so a clause's values are computed only for its own rows.

type mergeClauses []syntax.MergeClause

func (c mergeClauses) of(kind syntax.MatchKind) mergeClauses {
	return slices.DeleteFunc(slices.Clone(c), func(clause syntax.MergeClause) bool { return clause.Kind != kind })
}

func (c mergeClauses) has(kind syntax.MatchKind) bool { return len(c.of(kind)) > 0 }

func (c mergeClauses) does(verb string) bool {
	return slices.ContainsFunc(c, func(clause syntax.MergeClause) bool { return clause.Verb == verb })
}

// joinType is that of the target with the source.
func (c mergeClauses) joinType() joinselect.JoinType {
	switch inserts, unmatched := c.has(syntax.NotMatched), c.has(syntax.NotMatchedBySource); {
	case inserts && unmatched:
		return joinselect.FullOuter
	case inserts:
		return joinselect.RightOuter
	case unmatched:
		return joinselect.LeftOuter
	}
	return joinselect.Inner
}

func (b *binder) merged(t *editTarget, target *relation, id *logical.Column, merge *syntax.Merge, in enclosing) (logical.Node, error) {
	t.evolves = merge.Evolves || b.settings.EvolveSchemas
	source, err := b.relation(merge.Source, in)
	if err != nil {
		return nil, err
	}
	m := merger{b, t, target.slots, source.slots, in}
	on, err := m.condition(merge.On, in.within("ON", slices.Concat(target.slots, source.slots)))
	if err != nil {
		return nil, err
	}
	clauses, err := mapAll(merge.Clauses, m.clause)
	if err != nil {
		return nil, err
	}
	written := mergeClauses(merge.Clauses)
	join := &logical.Join{Left: target.node, Right: source.node, Type: written.joinType(), Condition: on, Origin: logical.Origin{Pos: b.pos(merge.Using), Construct: "MERGE"}}
	if len(written.of(syntax.NotMatched)) == len(written) {
		return m.inserted(join, clauses), nil
	}
	var inSource extension
	tests := map[syntax.MatchKind]logical.Expr{}
	if written.has(syntax.NotMatched) {
		tests[syntax.NotMatched] = logical.Test(logical.IsNull, id)
	}
	if written.has(syntax.NotMatchedBySource) {
		tests[syntax.NotMatchedBySource] = logical.Test(logical.IsNull, inSource.add("_in_source", logical.Bool(true)))
	}
	join.Right = inSource.over(join.Right)
	rows, number := numbered(join, clauses, tests, syntax.Matched)
	action := chosen(number, clauses, types.Int8, func(c mergeClause) logical.Expr { return actionLiteral(c.action) })
	return t.projected(rows, append(m.values(number, clauses), id, action)...), nil
}

// inserted binds a MERGE that only inserts, as the source's rows that have no match.
func (m merger) inserted(join *logical.Join, clauses []mergeClause) logical.Node {
	join.Left, join.Right, join.Type = join.Right, join.Left, joinselect.LeftAnti
	if only := &clauses[0]; len(clauses) == 1 && only.condition != nil {
		join.Left, only.condition = &logical.Filter{Input: join.Left, Condition: only.condition}, nil
	}
	rows, number := numbered(join, clauses, nil, syntax.NotMatched)
	return m.target.projected(rows, m.values(number, clauses)...)
}

// clauseOfRow counts as random, so that no rewrite moves a clause's condition under the join, to rows that it is not for.
var clauseOfRow = expr.Scalar{
	Name: "merge_clause", Traits: logical.TakesNulls | logical.MayBeNull | logical.Random | logical.Safe,
	Kernel: func(*expr.Site) expr.Kernel { return expr.Relabel },
}.Function()

// numbered keeps the joined rows that a clause applies to, with the position of the first that does.
// tests tells the rows of each kind, but for those of the last.
func numbered(join logical.Node, clauses []mergeClause, tests map[syntax.MatchKind]logical.Expr, last syntax.MatchKind) (logical.Node, logical.Expr) {
	drops := false
	firstOf := func(kind syntax.MatchKind) logical.Expr {
		var args []logical.Expr
		for i, clause := range clauses {
			if clause.kind == kind && clause.condition == nil {
				return caseOf(types.Int32, append(args, expr.IntLiteral(i))...)
			} else if clause.kind == kind {
				args = append(args, clause.condition, expr.IntLiteral(i))
			}
		}
		drops = true
		return caseOf(types.Int32, append(args, logical.Null(types.Int32))...)
	}
	var args []logical.Expr
	for _, kind := range []syntax.MatchKind{syntax.NotMatched, syntax.NotMatchedBySource} {
		if tests[kind] != nil {
			args = append(args, tests[kind], firstOf(kind))
		}
	}
	first := caseOf(types.Int32, append(args, firstOf(last))...)
	if drops {
		first = &logical.Call{Function: clauseOfRow, Args: []logical.Expr{first}, Type: types.Int32}
	}
	var added extension
	number := added.add("_clause", first)
	if !drops {
		return added.over(join), number
	}
	return &logical.Filter{Input: added.over(join), Condition: logical.Test(logical.IsNotNull, number)}, number
}

func (m merger) values(number logical.Expr, clauses []mergeClause) []logical.Expr {
	values := make([]logical.Expr, len(m.target.Columns))
	for i, field := range m.target.Columns {
		values[i] = chosen(number, clauses, field.Type.Plain(), func(c mergeClause) logical.Expr {
			if c.action == catalog.DeleteRow {
				return nil
			}
			return c.values[i]
		})
	}
	return values
}

// chosen returns the value that a row's clause gives. valueOf returns nil for a clause to which any will do.
func chosen(number logical.Expr, clauses []mergeClause, t types.Type, valueOf func(mergeClause) logical.Expr) logical.Expr {
	values := make([]logical.Expr, len(clauses))
	otherwise := logical.Expr(logical.Null(t))
	for i, clause := range clauses {
		// Only a column or a constant is harmless to compute for the rows of other clauses.
		values[i] = valueOf(clause)
		switch values[i].(type) {
		case *logical.Column, *logical.Literal:
			otherwise = values[i]
		}
	}
	var args []logical.Expr
	for i, value := range values {
		if value != nil && !logical.SameExpr(value, otherwise) {
			args = append(args, logical.Test(logical.Equal, number, expr.IntLiteral(i)), value)
		}
	}
	if len(args) == 2*len(clauses) { // the last clause needs no test
		return caseOf(t, slices.Delete(args, len(args)-2, len(args)-1)...)
	}
	return caseOf(t, append(args, otherwise)...)
}
