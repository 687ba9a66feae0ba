package session

import (
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// routines implements bind.Routines.
type routines struct{ *Statement }

func (r routines) Temporary(name string, yieldsRows bool) *catalog.Function {
	return r.session.routines.Find(name, yieldsRows)
}

func (r routines) Stored(ctx context.Context, name catalog.Identifier) (f *catalog.Function, err error) {
	if !warehouse.IsValidName(name[0]) || !warehouse.IsValidName(name[1]) {
		return nil, nil
	}
	err = r.warehouse().Read(ctx, func(c warehouse.Contents) (err error) {
		f, err = c.Function(storedName(name))
		return err
	})
	return f, err
}

func (r routines) Names(ctx context.Context, database string) []string {
	var stored []string
	if warehouse.IsValidName(database) {
		_ = r.warehouse().Read(ctx, func(c warehouse.Contents) (err error) {
			stored, err = c.Functions(database)
			return err
		})
	}
	return append(stored, r.session.routines.Names()...)
}

// storedName puts a function's own name in lower case, as a call has it.
func storedName(name catalog.Identifier) catalog.Identifier {
	return catalog.Identifier{name[0], strings.ToLower(name[1])}
}

func (s *Session) hasBuiltin(name string, yieldsRows bool) bool {
	return bind.HasBuiltin(s.functions.Lookup(name), strings.ToLower(name), yieldsRows)
}

func (s *Session) isBuiltin(name string) bool {
	return s.hasBuiltin(name, false) || s.hasBuiltin(name, true)
}

func (st *Statement) createFunction(ctx context.Context, tree *syntax.CreateFunction) (err error) {
	name := catalog.Identifier(tree.Name.Parts)
	if !tree.Temporary {
		if name, err = st.newName(tree.Name); err != nil {
			return err
		}
		name = storedName(name)
	}
	f, err := bind.NewFunction(st.Env(ctx), name, tree)
	if err != nil {
		return err
	}
	if tree.Temporary {
		if st.session.hasBuiltin(name.Last(), tree.Table) {
			if err := checkReplacement(tree, name, false); err != nil {
				return err
			}
		}
		return st.session.routines.Put(f, func(old *catalog.Function) error { return checkReplacement(tree, name, old.Class == "") })
	}
	return st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		if _, err := st.databaseToFill(c, name[0], tree.Name.Pos()); err != nil {
			return err
		}
		old, err := c.Function(name)
		if old != nil && !tree.IfNotExists {
			err = checkReplacement(tree, name, old.Class == "")
		}
		if err == nil && (old == nil || tree.Replace) {
			c.PutFunction(*f)
		}
		return err
	})
}

// checkReplacement says why a statement may not take the name of a function that exists.
func checkReplacement(tree *syntax.CreateFunction, name catalog.Identifier, oldIsSQL bool) error {
	switch {
	case !tree.Replace:
		return diag.RoutineAlreadyExists.With(diag.Parts(name), "routine", "routine").At(tree.Name.Pos(), "the function %s exists already", name)
	case tree.Body != nil && !oldIsSQL:
		return diag.CannotReplaceWithSQLFunction.With(name).At(tree.Name.Pos(), "%s is built in or a Java class, so a SQL function cannot replace it", name)
	}
	return nil
}

func (st *Statement) dropFunction(ctx context.Context, tree *syntax.DropFunction) error {
	if tree.Temporary {
		switch name := tree.Name.Last(); {
		case st.session.routines.Remove(name):
		case st.session.isBuiltin(name):
			return diag.At(tree.Name.Pos(), "%s is built in, and cannot be dropped", name)
		case !tree.IfExists:
			return diag.RoutineNotFound.With(name).At(tree.Name.Pos(), "there is no temporary function %s%s", name, diag.Suggest(name, st.session.routines.Names()))
		}
		return nil
	}
	f, err := st.storedFunction(ctx, tree.Name)
	if tree.IfExists && diag.Is(err, diag.UnresolvedRoutine) {
		return nil
	} else if err != nil {
		return err
	}
	return st.warehouse().Change(ctx, func(c *warehouse.Change) error {
		c.RemoveFunction(f.Name)
		return nil
	})
}

// storedFunction finds the function that a statement about stored ones names.
func (st *Statement) storedFunction(ctx context.Context, name *syntax.Name) (*catalog.Function, error) {
	if own := name.Last(); len(name.Parts) == 1 && (st.session.isBuiltin(own) || st.session.routines.Named(own) != nil) {
		return nil, diag.At(name.Pos(), "%s is a built-in or temporary function; for a stored one of that name, write its database too", own)
	}
	id, err := bind.LastingName(name, st.Settings())
	if err != nil {
		return nil, err
	}
	f, err := routines{st}.Stored(ctx, id)
	if f == nil && err == nil {
		known := slices.Concat(routines{st}.Names(ctx, id[0]), st.session.functions.Callable())
		err = diag.UnresolvedRoutine.With(diag.Parts(name.Parts)).Errorf("unknown function %s%s", name, diag.Suggest(strings.ToLower(name.Last()), known))
	}
	return f, diag.Place(name.Pos(), err)
}

// refreshFunction only checks the name, as each statement reads the functions that it calls anew.
func (st *Statement) refreshFunction(ctx context.Context, tree *syntax.RefreshFunction) error {
	_, err := st.storedFunction(ctx, tree.Name)
	return err
}
