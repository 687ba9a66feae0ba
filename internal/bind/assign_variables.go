package bind

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Declare returns the variables that a DECLARE makes. Its value is computed once for all.
func Declare(env Env, declare *syntax.DeclareVariables) ([]*Variable, error) {
	b, seen := newBinder(env), map[string]bool{}
	variables, err := mapAll(declare.Names, func(written *syntax.Name) (*Variable, error) {
		name, ok := VariableName(written.Parts, b.settings)
		whole := env.Locals.fullName(name)
		switch others, err := b.declaredBeside(written, declare.Replace); {
		case err != nil:
			return nil, err
		case !ok:
			return nil, b.unresolvedVariable(written)
		case seen[name]:
			return nil, b.raise(written, diag.DuplicateVariableInDeclare.With(whole), "%s is declared twice", written)
		case others[name] != nil && !declare.Replace:
			return nil, b.raise(written, diag.VariableAlreadyExists.With(whole), "the variable %s exists: %s", written, pick(env.Locals == nil, "use SET VAR, or DECLARE OR REPLACE", "use SET"))
		}
		seen[name] = true
		return &Variable{Name: name, Default: declare.Default, Declared: declare.Type}, nil
	})
	if err != nil {
		return nil, err
	}
	value, err := b.firstValue(declare)
	for _, v := range variables {
		v.Value = value
	}
	return variables, err
}

func (b *binder) firstValue(declare *syntax.DeclareVariables) (*logical.Literal, error) {
	written := declare.Default
	if written == nil {
		return logical.Null(declare.Type.Plain().Nullable()), nil
	}
	value, err := b.expr(written, enclosing{}.within("DECLARE", nil))
	if err != nil {
		return nil, err
	}
	if logical.HasSubquery(value) {
		c := diag.DefaultHasSubquery.With("DECLARE VARIABLE", declare.Names[0].Last(), b.columnName(written))
		return nil, b.raise(written, c, "DECLARE takes no subquery: give the variable a type here, and its value with SET VAR")
	}
	if declare.Type != nil {
		if value, err = expr.Cast(value, declare.Type.Plain().Nullable(), b.pos(written), b.settings); err == nil && !b.settings.CharAsString {
			value, err = declared.Stored(b.request(written), value, types.Field{Name: declare.Names[0].Last(), Type: declare.Type.Nullable()})
		}
		if err != nil {
			return nil, b.locate(written, err)
		}
	}
	computed, err := expr.Fold(value, b.settings)
	return &logical.Literal{Type: value.DataType(), Value: computed}, b.locate(written, err)
}

// SetVariables returns the variables that a SET VAR assigns, and a query with a column of the type of each.
func SetVariables(env Env, set *syntax.SetVariables) ([]*Variable, *logical.Query, error) {
	b, seen := newBinder(env), map[*Variable]bool{}
	targets, err := mapAll(set.Names, func(name *syntax.Name) (*Variable, error) {
		v := b.assignable(name.Parts)
		if v == nil {
			return nil, b.unresolvedVariable(name)
		} else if seen[v] {
			return nil, b.raise(name, diag.DuplicateAssignments.With(v.Name), "%s is assigned twice", name)
		}
		seen[v] = true
		return v, nil
	})
	if err != nil {
		return nil, nil, err
	}
	b.assignedDefaults = map[*syntax.Name]*Variable{}
	for _, row := range writtenRows(set.Query.Root) {
		for i, value := range row[:min(len(row), len(targets))] {
			if name, ok := value.(*syntax.Name); ok && isDefault(name) {
				b.assignedDefaults[name] = targets[i]
			}
		}
	}
	r, err := b.query(set.Query, enclosing{})
	if err != nil {
		return nil, nil, err
	}
	if len(r.slots) != len(targets) {
		c := diag.AssignmentArityMismatch.With(len(targets), len(r.slots))
		return nil, nil, b.raise(set.Query, c, "%d variables are assigned, but the query has %d columns", len(targets), len(r.slots))
	}
	strict := b.inANSIMode()
	items := make([]logical.Item, len(targets))
	for i, v := range targets {
		items[i].Column = logical.NewColumn(v.Name, v.Value.Type)
		if items[i].Expr, err = expr.Cast(r.slots[i].column, v.Value.Type, b.pos(set.Names[i]), strict); err == nil && v.Declared != nil && !b.settings.CharAsString {
			items[i].Expr, err = declared.Stored(b.request(set.Names[i]), items[i].Expr, types.Field{Name: v.Name, Type: v.Declared.Nullable()})
		}
		if err != nil {
			return nil, nil, b.locate(set.Names[i], err)
		}
	}
	return targets, b.result(relationOf(&logical.Project{Input: r.node, Items: items})), nil
}

// writtenRows returns the expressions that are a query's columns: its select list, or its VALUES.
func writtenRows(node syntax.Node) [][]syntax.Expr {
	switch node := node.(type) {
	case *syntax.Values:
		return node.Rows
	case *syntax.Project:
		row := make([]syntax.Expr, len(node.Items))
		for i, item := range node.Items {
			row[i] = item.Expr
		}
		if star := slices.IndexFunc(row, isStar); star >= 0 {
			row = row[:star]
		}
		return [][]syntax.Expr{row}
	case *syntax.Alias:
		return writtenRows(node.Input)
	case *syntax.Sort:
		return writtenRows(node.Input)
	case *syntax.Offset:
		return writtenRows(node.Input)
	case *syntax.Limit:
		return writtenRows(node.Input)
	case *syntax.With:
		return writtenRows(node.Input)
	}
	return nil
}

func isStar(e syntax.Expr) bool {
	_, ok := e.(*syntax.Star)
	return ok
}

func isDefault(name *syntax.Name) bool {
	return len(name.Parts) == 1 && strings.EqualFold(name.Last(), "default")
}

// assignedDefault binds DEFAULT in a SET VAR. As in Spark, the declaration is computed anew, without variables.
func (b *binder) assignedDefault(at *syntax.Name) (logical.Expr, error) {
	v := b.assignedDefaults[at]
	switch {
	case v == nil:
		return nil, b.raise(at, diag.DefaultPlacementInvalid.With(), "DEFAULT must be the whole value of a variable")
	case v.Default == nil:
		return logical.Null(v.Value.Type), nil
	}
	alone := newBinder(b.env)
	alone.env.Variables, alone.env.Locals, alone.viewUse = nil, nil, b.pos(at)
	value, err := alone.expr(v.Default, enclosing{}.within("DECLARE", nil))
	switch {
	case err != nil:
		c := diag.DefaultUnresolved.With("SET VARIABLE", v.Name, alone.columnName(v.Default))
		return nil, b.raise(at, c, "the default of %s cannot be computed again, as it uses more than constants", v.Name)
	case !expr.Foldable(value):
		c := diag.DefaultNotConstant.With("SET VARIABLE", v.Name, alone.columnName(v.Default))
		return nil, b.raise(at, c, "the default of %s is not a constant", v.Name)
	}
	return value, nil
}
