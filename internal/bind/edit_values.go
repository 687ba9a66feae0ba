package bind

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// assignedPart is a row, a column or a field, to which a SET gives a value, or to parts of which it does.
type assignedPart struct {
	// by is the first name that reached the part.
	by    *syntax.Name
	value logical.Expr
	parts map[int]*assignedPart
}

// updatedValues returns a value for each of the target's columns, which are the slots.
func (b *binder) updatedValues(t *editTarget, columns []slot, set []syntax.Assignment, s *scope) ([]logical.Expr, error) {
	row := &assignedPart{}
	for _, assignment := range set {
		path, field, err := b.assignedPath(t, columns, assignment.Column)
		if err != nil {
			return nil, err
		}
		part, earlier := row.reach(path, assignment.Column)
		if earlier != nil {
			both := []string{earlier.String(), assignment.Column.String()}
			return nil, b.raise(assignment.Column, diag.DeltaConflictingSet.With(both), "the assignment to %s conflicts with that to %s", both[1], both[0])
		}
		if part.value, err = b.assignedValue(t, assignment.Value, field, s); err != nil {
			return nil, err
		}
	}
	values := make([]logical.Expr, len(columns))
	for i, column := range columns {
		values[i] = row.parts[i].over(b.request(t.name), column.column)
	}
	return values, nil
}

// reach adds the part at a path, or returns the name of an earlier assignment that overlaps it.
func (p *assignedPart) reach(path []int, by *syntax.Name) (_ *assignedPart, earlier *syntax.Name) {
	for i, at := range path {
		if next := p.parts[at]; next != nil && (next.value != nil || i == len(path)-1) {
			return nil, next.by
		} else if next == nil {
			if p.parts == nil {
				p.parts = map[int]*assignedPart{}
			}
			p.parts[at] = &assignedPart{by: by}
		}
		p = p.parts[at]
	}
	return p, nil
}

// over returns a value with the assignments made. As in Delta, a struct that was NULL is not once one of its fields is set.
func (p *assignedPart) over(r *expr.Request, old logical.Expr) logical.Expr {
	if p == nil {
		return old
	} else if p.value != nil {
		return p.value
	}
	var args []logical.Expr
	for i, field := range old.DataType().Fields {
		args = append(args, expr.StringLiteral(field.Name), p.parts[i].over(r, r.CallOf(logical.GetField.Function(), field.Type, old, expr.IntLiteral(i))))
	}
	return r.Apply("named_struct", args...)
}

// assignedPath returns the positions of the column and the fields that a name goes through, and the last of them.
func (b *binder) assignedPath(t *editTarget, columns []slot, name *syntax.Name) (path []int, field types.Field, err error) {
	found := b.matches(name.Parts, columns)
	if len(found) > 1 {
		return nil, field, b.ambiguous(name, found)
	} else if len(found) == 0 {
		return nil, field, b.noTargetColumn(t, name, types.Names(t.Columns))
	}
	path = []int{slices.IndexFunc(columns, func(s slot) bool { return s.column == found[0].slot.column })}
	field = t.Columns[path[0]]
	for _, part := range found[0].fields {
		if field.Type.Kind != types.KindStruct {
			return nil, field, b.raise(name, diag.DeltaFieldOfNonStruct.With(field.Name, field.Type), "%s is %s, and only a struct has fields to set", field.Name, field.Type)
		}
		known := types.Names(field.Type.Fields)
		at := b.indexOf(known, part)
		if at < 0 {
			return nil, field, b.noTargetColumn(t, name, known)
		}
		outer := field.Name
		path, field = append(path, at), field.Type.Fields[at]
		field.Name = outer + "." + field.Name
	}
	return path, field, nil
}

func (b *binder) noTargetColumn(t *editTarget, name *syntax.Name, known []string) error {
	if t.evolves {
		return b.noEvolution(name, t, "add the column "+name.String())
	}
	nearest := diag.Nearest(name.Last(), known)
	return b.raise(name, unresolvedColumn(name.Parts, nearest), "%s has no column %s%s", t.name, name, diag.Suggest(name.Last(), nearest))
}

func (b *binder) noEvolution(at placed, t *editTarget, change string) error {
	return b.errorf(at, "schema evolution is not supported, and it would %s in %s: change the table first, or the rows to fit it", change, t.name)
}

// insertedValues is updatedValues for the INSERT of a MERGE, which leaves defaults where it gives no value.
func (b *binder) insertedValues(t *editTarget, columns []slot, clause syntax.MergeClause, s *scope) ([]logical.Expr, error) {
	values := make([]logical.Expr, len(columns))
	for _, assignment := range clause.Set {
		name := assignment.Column
		path, field, err := b.assignedPath(t, columns, name)
		switch {
		case err != nil:
			return nil, err
		case len(path) > 1:
			return nil, b.raise(name, diag.DeltaNestedField.With("INSERT clause of MERGE operation", name.String()), "INSERT takes whole columns, and %s is a field", name)
		case values[path[0]] != nil:
			return nil, b.raise(name, diag.DeltaDuplicateInsertColumns.With(), "the column %s is listed twice", name)
		}
		if values[path[0]], err = b.assignedValue(t, assignment.Value, field, s); err != nil {
			return nil, err
		}
	}
	return values, b.fillDefaults(clause, values, t.Columns)
}

// assignedValue binds a value, which may be DEFAULT, as a column or a field holds it.
func (b *binder) assignedValue(t *editTarget, written syntax.Expr, field types.Field, s *scope) (logical.Expr, error) {
	b.defaults = &insertDefaults{columns: []types.Field{field}, allowed: true, places: map[*syntax.Name]int{}}
	defer func() { b.defaults = nil }()
	if name, ok := written.(*syntax.Name); ok {
		b.defaults.places[name] = 0
	}
	value, err := b.expr(written, s)
	if err != nil {
		return nil, err
	}
	return b.assignedByName(written, t, value, field)
}

// assignedByName casts a value for UPDATE or MERGE, which match the fields of structs by name.
func (b *binder) assignedByName(at placed, t *editTarget, value logical.Expr, field types.Field) (logical.Expr, error) {
	from, to := value.DataType(), field.Type.Plain()
	matched, err := declared.MatchedByName(b.request(at), value, types.Field{Name: field.Name, Type: to})
	if err != nil && t.evolves {
		return nil, b.noEvolution(at, t, "fit "+from.String()+" to the column "+field.Name)
	} else if err != nil {
		return nil, b.raise(at, diag.DeltaStructMismatch.With(from, to), "%s is %s, and the fields of %s have other names", field.Name, to, from)
	}
	if matched != value {
		matched = b.withoutRepeats(matched, value)
	}
	cast, err := b.castForDelta(at, t, matched, field)
	if call, ok := cast.(*logical.Call); ok && cast != matched && call.Mode.Into != "" {
		call.Mode.Updates = true
	}
	return cast, err
}

// castForDelta is stricter than CAST only under the policy STRICT: unlike a table of files, Delta takes '1' for a number.
func (b *binder) castForDelta(at placed, t *editTarget, value logical.Expr, field types.Field) (logical.Expr, error) {
	from, to := value.DataType(), field.Type.Plain()
	if t.evolves && strings.EqualFold(t.Properties["delta.enableTypeWidening"], "true") && widens(from, to) {
		return nil, b.noEvolution(at, t, "widen the column "+field.Name+" to "+from.String())
	}
	policy := pick(b.settings.Assignment == conf.AssignStrict && from.Kind != types.KindNull, conf.AssignStrict, conf.AssignLegacy)
	return b.castForColumn(at, t.fullName(), value, field, policy)
}

// widens reports whether a part of a value has a type that holds all the values of the column's, and more.
func widens(value, column types.Type) bool {
	if len(value.Fields) == 0 || len(value.Fields) != len(column.Fields) {
		return !value.Equal(column) && value.Kind != types.KindString && coerce.IsUpcast(column, value)
	}
	for i, field := range value.Fields {
		if widens(field.Type, column.Fields[i].Type) {
			return true
		}
	}
	return false
}
