package bind

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Routines finds the functions that CREATE FUNCTION has made. Each method returns nil if there is none.
type Routines interface {
	Temporary(name string, yieldsRows bool) *catalog.Function
	// Stored takes a database and a name, both folded.
	Stored(ctx context.Context, name catalog.Identifier) (*catalog.Function, error)
	// Names lists the temporary functions and those of a database, for suggestions.
	Names(ctx context.Context, database string) []string
}

// routine is a function with its text parsed.
type routine struct {
	*catalog.Function
	settings   conf.Settings
	parameters []syntax.Parameter
	body       syntax.Expr
	// results has the one type of a scalar function, or that of each column.
	results []types.Type
}

// routines is what a statement knows of the functions that it calls.
type routines struct {
	// stored keeps a name's meaning for the whole statement.
	stored map[[2]string]*catalog.Function
	parsed map[*catalog.Function]*routine
	// calling lists the functions being inlined, outermost first.
	calling []*catalog.Function
	// readsData is set once a table, a view or a function that reads one has been named.
	readsData bool
}

// findRoutine returns nil if a call names no function, or a built-in one. Those hide stored functions, and temporary
// ones hide both. It may return a stored function of the wrong kind, for the error.
func (b *binder) findRoutine(call *syntax.Call, yieldsRows bool) (*catalog.Function, error) {
	if b.env.Routines == nil {
		return nil, nil
	}
	if call.Qualifier == nil {
		inStoredView := b.lasting && b.viewUse != 0
		if temporary := b.env.Routines.Temporary(call.Name, yieldsRows); temporary != nil && !inStoredView {
			return temporary, b.checkLasting("FUNCTION", temporary.Name, call)
		}
		if HasBuiltin(b.env.Functions.Lookup(call.Name), call.Name, yieldsRows) {
			return nil, nil
		}
	}
	name := call.FullName()
	name.At = b.pos(call)
	id, err := LastingName(name, b.settings)
	if err != nil {
		return nil, err
	}
	key := [2]string{id[0], id[1]}
	stored, asked := b.routines.stored[key]
	if !asked {
		if stored, err = b.env.Routines.Stored(b.ctx, id); err != nil {
			return nil, b.locate(call, err)
		}
		b.routines.stored[key] = stored
	}
	return stored, nil
}

// HasBuiltin reports whether a name, with its entry in the registry or nil, is that of a built-in function of one kind.
func HasBuiltin(entry *expr.Entry, name string, yieldsRows bool) bool {
	if entry == nil {
		return !yieldsRows && isGrouping(name)
	}
	kind := entry.Definition.Kind()
	return kind == logical.GeneratorFunction || yieldsRows == (kind == logical.TableFunction)
}

func isGrouping(name string) bool { return name == "grouping" || name == "grouping_id" }

// routineNames lists names that a call may have meant.
func (b *binder) routineNames() []string {
	if b.env.Routines == nil {
		return nil
	}
	return b.env.Routines.Names(b.ctx, b.viewpoint().Fold(b.settings.Resolving)[0])
}

// openRoutine readies a function for a call that wants rows, or one that wants a value.
func (b *binder) openRoutine(f *catalog.Function, call *syntax.Call, yieldsRows bool) (*routine, error) {
	switch name := diag.Parts(f.FullName()); {
	case f.Class != "":
		return nil, b.raise(call, diag.CannotLoadFunctionClass.With(f.Class, name),
			"the function %s is the Java class %s, which Tenon cannot run; write it in SQL, or run the statement on a cluster", f.Name, f.Class)
	case f.YieldsRows() && !yieldsRows:
		return nil, b.raise(call, diag.NotAScalarFunction.With(name), "%s is a table function: call it in FROM", f.Name)
	case yieldsRows && !f.YieldsRows():
		return nil, b.raise(call, diag.NotATableFunction.With(name), "%s is a scalar function, so it cannot be called in FROM", f.Name)
	}
	b.routines.readsData = b.routines.readsData || f.ReadsData
	b.uses.Functions = append(b.uses.Functions, f)
	r, err := b.parsedRoutine(f)
	if err != nil {
		return nil, b.errorf(call, "the definition of the function %s cannot be read: %v", f.Name, err)
	}
	return r, b.checkScalarForm(call)
}

func (b *binder) parsedRoutine(f *catalog.Function) (r *routine, err error) {
	if r = b.routines.parsed[f]; r == nil {
		if r, err = b.parseRoutine(f); err == nil {
			b.routines.parsed[f] = r
		}
	}
	return r, err
}

func (b *binder) parseRoutine(f *catalog.Function) (r *routine, err error) {
	r = &routine{Function: f}
	if r.settings, err = (conf.Captured{Values: f.Settings}).Settings(); err != nil {
		return nil, err
	}
	dialect := syntax.DialectOf(&r.settings)
	r.parameters, err = mapAll(f.Parameters, func(p catalog.Parameter) (parsed syntax.Parameter, err error) {
		parsed.Name = p.Name
		if parsed.Type, err = syntax.ParseType(p.Type); err == nil && p.Default != "" {
			parsed.Default = &syntax.Written{Text: p.Default}
			parsed.Default.Expr, err = dialect.ParseFunctionBody(p.Default)
		}
		return parsed, err
	})
	if err != nil {
		return nil, err
	}
	results := pick(f.YieldsRows(), f.Columns, []catalog.Parameter{{Type: f.Returns}})
	if r.results, err = mapAll(results, func(p catalog.Parameter) (types.Type, error) { return syntax.ParseType(p.Type) }); err != nil {
		return nil, err
	}
	r.body, err = b.parseBody(dialect, f.Body)
	if _, isQuery := r.body.(*syntax.Subquery); err == nil && f.YieldsRows() && !isQuery {
		err = fmt.Errorf("its body, %.60q, is not a query", f.Body)
	}
	return r, err
}

// parseBody computes the names that a temporary function's IDENTIFIER clauses stand for now.
func (b *binder) parseBody(dialect syntax.Dialect, text string) (syntax.Expr, error) {
	for {
		body, err := dialect.ParseFunctionBody(text)
		names, ok := errors.AsType[syntax.ComputedNames](err)
		if !ok {
			return body, err
		}
		for _, name := range slices.Backward(names) {
			computed, err := IdentifierText(b.env, name.Argument)
			if err == nil {
				computed, err = dialect.Respell(computed)
			}
			if err != nil {
				return nil, err
			}
			text = text[:name.Span.Start] + " " + computed + " " + text[name.Span.End:]
		}
	}
}

// inside runs bind under a function's own settings, with the call standing for every position in its text.
// As in Spark, the names in that text are sought where the caller's are, and not where the function was made.
func (b *binder) inside(r *routine, call *syntax.Call, bind func() error) error {
	calling := b.routines.calling
	if i := slices.IndexFunc(calling, func(open *catalog.Function) bool {
		return open.Name.Equal(r.Name) && (!r.IsTemporary() || open.YieldsRows() == r.YieldsRows())
	}); i >= 0 {
		var names []string
		for _, f := range append(calling[i:], r.Function) {
			names = append(names, f.FullName().String())
		}
		path := strings.Join(names, " -> ")
		return b.raise(call, diag.CyclicFunctionReference.With(path), "the function %s would call itself: %s", r.Name, path)
	}
	outerUse, outerSettings, outerFolder := b.viewUse, b.settings, b.folder
	b.routines.calling, b.viewUse, b.settings = append(calling, r.Function), b.pos(call), r.settings.InStatementOf(outerSettings)
	b.settings.Resolving, b.folder = outerSettings.Resolving, r.Folder
	defer b.withDefaultCollation(types.UTF8Binary)()
	err := b.spendLevel(call)
	if err == nil {
		err = bind()
	}
	b.routines.calling, b.viewUse, b.settings, b.folder, b.depth = calling, outerUse, outerSettings, outerFolder, b.depth-1
	if err != nil && outerUse == 0 {
		return b.errorf(call, "in the function %s: %w", r.Name, err)
	}
	return err
}

// functionBody names the place of a body that is an expression.
const functionBody = "a function's body"

// parameterScope returns what a body sees: a new column for each parameter, and nothing of the caller's.
func (r *routine) parameterScope() (*scope, []*logical.Column) {
	columns := make([]*logical.Column, len(r.parameters))
	for i, parameter := range r.parameters {
		columns[i] = logical.NewColumn(parameter.Name, parameter.Type.Plain().Nullable())
	}
	return enclosing{}.within(functionBody, slotsOf(r.Name.Last(), columns)), columns
}

// castTo converts an argument or a result. Spark casts those as CAST does, even where it would not do so implicitly.
func (b *binder) castTo(e logical.Expr, to types.Type, at placed) (logical.Expr, error) {
	cast, err := expr.Cast(e, to.Plain().Nullable(), b.pos(at), b.settings)
	if err == nil && len(to.Fields) > 0 && to.Kind != types.KindCalendar {
		cast = logical.Loosened(cast, types.Field{Type: to, NotNull: true})
	}
	if err != nil {
		return nil, b.locate(at, err)
	}
	return asStrongAs(cast, e), nil
}
