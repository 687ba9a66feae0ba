package session

import (
	"context"
	"maps"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// currentVariables returns the variables of a statement that starts now.
func (s *Session) currentVariables() bind.Variables {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.variables
}

// changeVariables edits a copy, as running statements read the variables that they started with.
func (s *Session) changeVariables(edit func(bind.Variables)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	changed := bind.Variables{}
	maps.Copy(changed, s.variables)
	edit(changed)
	s.variables = changed
}

func (s *Session) restoreVariables(earlier bind.Variables) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.variables = earlier
}

func (s *Session) putVariables(list []*bind.Variable) {
	s.changeVariables(func(variables bind.Variables) {
		for _, v := range list {
			variables[v.Name] = v
		}
	})
}

func (st *Statement) declareVariables(ctx context.Context, tree *syntax.DeclareVariables) error {
	declared, err := bind.Declare(st.Env(ctx), tree)
	if err == nil && st.locals != nil {
		st.locals.Add(declared)
	} else if err == nil {
		st.session.putVariables(declared)
	}
	return err
}

// setVariables assigns all or none. A query with no row makes each NULL.
func (st *Statement) setVariables(ctx context.Context, tree *syntax.SetVariables) error {
	targets, query, err := bind.SetVariables(st.Env(ctx), tree)
	if err != nil {
		return err
	}
	result, err := st.resultOf(ctx, query)
	if err != nil {
		return err
	}
	assigned, rows := make([]*bind.Variable, len(targets)), 0
	for i, v := range targets {
		assigned[i] = &bind.Variable{Name: v.Name, Default: v.Default, Declared: v.Declared, Value: logical.Null(v.Value.Type)}
	}
	err = result.Read(ctx, func(b *vector.Batch) error {
		if rows += b.Len; rows > 1 {
			return diag.RowSubqueryTooManyRows.With().At(tree.Query.Pos(), "the query has more than one row, and a variable takes one value")
		}
		for i := 0; i < len(assigned) && b.Len > 0; i++ {
			assigned[i].Value = &logical.Literal{Type: targets[i].Value.Type, Value: b.Cols[i].Value(0)}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var lasting []*bind.Variable
	for i, v := range assigned {
		if !st.locals.Replace(targets[i], v) {
			lasting = append(lasting, v)
		}
	}
	if lasting != nil {
		st.session.putVariables(lasting)
	}
	return nil
}

func (st *Statement) dropVariable(tree *syntax.DropVariable) error {
	v := st.variables.Find(tree.Name.Parts, st.Settings())
	switch {
	case st.locals != nil:
		return diag.DropVariableInScript.With().At(tree.Pos(), "in a block, only EXECUTE IMMEDIATE drops a variable of the session")
	case v != nil:
		st.session.changeVariables(func(variables bind.Variables) { delete(variables, v.Name) })
	case !tree.IfExists:
		return diag.VariableNotFound.With(diag.Parts{"system", "session", tree.Name.Last()}).At(tree.Name.Pos(), "there is no variable %s", tree.Name)
	}
	return nil
}

// refuseSettingOfVariable catches a SET that was meant to be SET VAR.
func (st *Statement) refuseSettingOfVariable(set *syntax.Set) error {
	parts := strings.Split(set.Key, ".")
	if st.variables.Find(parts, st.Settings()) == nil {
		return nil
	}
	return diag.SetVariableUsingSet.With(diag.Parts(parts)).At(set.Pos(), "%s is a variable: write SET VAR %[1]s = ...", set.Key)
}

// AdoptVariable gives a variable the value that the backend has for it, or with nil forgets it.
func (st *Statement) AdoptVariable(written *syntax.Name, value *logical.Literal) {
	name, _ := bind.VariableName([]string{written.Last()}, st.Settings())
	st.session.changeVariables(func(variables bind.Variables) {
		if variables[name] = (&bind.Variable{Name: name, Value: value}); value == nil {
			delete(variables, name)
		}
	})
}
