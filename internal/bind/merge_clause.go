package bind

import (
	"errors"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// merger binds the parts of one MERGE.
type merger struct {
	*binder
	target                   *editTarget
	targetSlots, sourceSlots []slot
	in                       enclosing
}

// mergeClause is a bound WHEN. Unless it deletes, it has a value for each of the target's columns.
type mergeClause struct {
	kind      syntax.MatchKind
	condition logical.Expr
	action    catalog.RowAction
	values    []logical.Expr
}

var mergeActions = map[string]catalog.RowAction{"INSERT": catalog.InsertRow, "UPDATE": catalog.UpdateRow, "DELETE": catalog.DeleteRow}

func (m merger) clause(written syntax.MergeClause) (c mergeClause, err error) {
	if err := m.spendExpressions(written, len(m.targetSlots)); err != nil {
		return c, err
	}
	seen := [...][]slot{slices.Concat(m.targetSlots, m.sourceSlots), m.sourceSlots, m.targetSlots}[written.Kind]
	s := m.in.within(written.Kind.String(), seen)
	c = mergeClause{kind: written.Kind, action: mergeActions[written.Verb]}
	if c.condition, err = m.condition(written.Condition, s); err != nil {
		return c, err
	}
	switch {
	case written.Star:
		c.values, err = m.starValues(written)
	case c.action == catalog.InsertRow:
		c.values, err = m.insertedValues(m.target, m.targetSlots, written, s)
	case c.action == catalog.UpdateRow:
		c.values, err = m.updatedValues(m.target, m.targetSlots, written.Set, s)
	}
	return c, m.unresolvedIn(s, err)
}

// condition returns nil for one that is absent.
func (m merger) condition(written *syntax.Written, s *scope) (logical.Expr, error) {
	if written == nil {
		return nil, nil
	}
	condition, err := m.binder.condition(written.Expr, s)
	if err == nil && !expr.Deterministic(condition) {
		c := diag.DeltaNotDeterministic.With(s.clause+" condition of MERGE operation", written.Text)
		err = m.raise(written.Expr, c, "a condition of MERGE cannot use a random value; compute it in the source")
	}
	return condition, m.unresolvedIn(s, err)
}

// unresolvedIn gives Delta's class to the error of a name that a clause does not see, and says what the clause sees.
func (m merger) unresolvedIn(s *scope, err error) error {
	if !diag.Is(err, diag.UnresolvedColumn) && !diag.Is(err, diag.UnresolvedColumnOfNone) {
		return err
	}
	placed, _ := errors.AsType[*diag.Error](err)
	classified, _ := errors.AsType[*diag.Classified](err)
	sight := map[string]string{
		syntax.NotMatched.String():         " (the condition and the values of WHEN NOT MATCHED see only the source)",
		syntax.NotMatchedBySource.String(): " (WHEN NOT MATCHED BY SOURCE sees only the target)",
	}
	c := diag.DeltaMergeUnresolved.With(classified.Parameters["objectName"], s.clause, strings.Join(slotNames(s.input), ", "))
	return c.At(placed.Pos, "%w%s", classified.Err, sight[s.clause])
}

// starValues gives each of the target's columns the source's of that name. With schema evolution the source may lack some.
func (m merger) starValues(clause syntax.MergeClause) ([]logical.Expr, error) {
	t, sourceNames := m.target, slotNames(m.sourceSlots)
	if t.evolves {
		known := types.Names(t.Columns)
		if extra := slices.IndexFunc(sourceNames, func(name string) bool { return m.indexOf(known, name) < 0 }); extra >= 0 {
			return nil, m.noEvolution(clause, t, "add the column "+sourceNames[extra])
		}
	}
	values := make([]logical.Expr, len(t.Columns))
	for i, field := range t.Columns {
		name := &syntax.Name{Place: clause.Place, Parts: []string{field.Name}}
		found, ok, err := m.find(name, m.in.within("*", m.sourceSlots))
		switch {
		case err != nil:
		case ok:
			values[i], err = m.assignedByName(clause, t, found.slot.column, field)
		case !t.evolves:
			c := diag.DeltaMergeUnresolved.With(field.Name, clause.Verb+" clause", strings.Join(sourceNames, ", "))
			err = m.raise(clause, c, "* takes each of the target's columns from the source, which has no column %s%s", field.Name, diag.Suggest(field.Name, sourceNames))
		case clause.Verb == "UPDATE":
			values[i] = m.targetSlots[i].column
		}
		if err != nil {
			return nil, err
		}
	}
	return values, m.fillDefaults(clause, values, t.Columns)
}
