package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// NewFunction checks the definition of a function that is to have the given name, and infers what it leaves out.
func NewFunction(env Env, name catalog.Identifier, create *syntax.CreateFunction) (f *catalog.Function, err error) {
	f = &catalog.Function{Name: name, Class: create.Class}
	if create.Body == nil {
		for _, resource := range create.Resources {
			f.Resources = append(f.Resources, catalog.Resource(resource))
		}
		return f, nil
	}
	f.Body, f.Comment, f.Settings = create.Body.Text, create.Comment, env.Settings.Capture().Values
	if create.Table {
		f.Columns = []catalog.Parameter{}
	}
	b := newBinder(env)
	if b.routines.calling = []*catalog.Function{f}; !create.Temporary {
		b.storing = &storedObject{"FUNCTION", name}
	}
	if f.Parameters, err = b.declareParameters(f, create.Parameters); err != nil {
		return nil, err
	}
	own, _ := (&routine{Function: f, parameters: create.Parameters}).parameterScope()
	if create.Table {
		f.Columns, err = b.declareColumns(f, create, own)
	} else {
		f.Returns, err = b.declareResult(create, own)
	}
	if err != nil {
		return nil, err
	}
	if b.routines.readsData && create.DataAccess == syntax.ContainsSQL {
		return nil, b.raise(create.Body.Expr, diag.InvalidSQLFunctionDataAccess.With(), "the function says CONTAINS SQL, but reads a table or a view; write READS SQL DATA")
	}
	f.ReadsData = b.routines.readsData || create.DataAccess == syntax.ReadsSQLData
	f.Folder, err = b.folderToStore()
	return f, err
}

func (b *binder) declareParameters(f *catalog.Function, parameters []syntax.Parameter) ([]catalog.Parameter, error) {
	if twice := b.repeatedName(parameters); twice != nil {
		return nil, b.raise(twice, diag.DuplicateRoutineParameterNames.With(f.Name.Last(), twice.Name), "the function has two parameters called %s", twice.Name)
	}
	for i, parameter := range parameters {
		if parameter.Default == nil {
			continue
		}
		if next := parameters[min(i+1, len(parameters)-1)]; next.Default == nil {
			c := diag.MisplacedParameterDefault.With(f.Name.Last(), parameter.Name, next.Name)
			return nil, b.raise(next, c, "%s needs a default, as it follows %s, which has one", next.Name, parameter.Name)
		}
		at := parameter.Default.Expr
		value, err := b.expr(at, enclosing{}.within("a parameter's default", nil))
		if err != nil {
			return nil, err
		}
		if logical.HasSubquery(value) {
			return nil, b.raise(at, diag.InvalidParameterDefault.With(f.Name.Last(), parameter.Name), "a parameter's default cannot hold a subquery")
		}
		if _, err := b.castTo(value, parameter.Type, at); err != nil {
			return nil, err
		}
	}
	return mapAll(parameters, b.declare)
}

func (b *binder) repeatedName(parameters []syntax.Parameter) *syntax.Ident {
	seen := map[string]bool{}
	for _, parameter := range parameters {
		name := b.viewpoint().Fold(parameter.Name)[0]
		if seen[name] {
			return &parameter.Ident
		}
		seen[name] = true
	}
	return nil
}

func (b *binder) declare(parameter syntax.Parameter) (catalog.Parameter, error) {
	declared := catalog.Parameter{Name: parameter.Name, Type: syntax.QuoteType(parameter.Type.Plain()), Comment: parameter.Comment}
	if parameter.Default != nil {
		declared.Default = parameter.Default.Text
	}
	if declared.Type != syntax.QuoteType(parameter.Type) && !b.settings.CharAsString {
		return declared, b.raise(parameter, diag.UnsupportedCharOrVarcharAsString.With(), "a function cannot take or return %s; use STRING", parameter.Type)
	}
	return declared, nil
}

// declareResult checks the body of a scalar function, and spells the type of its result.
func (b *binder) declareResult(create *syntax.CreateFunction, own *scope) (string, error) {
	body, err := b.expr(scalarBody(create.Body.Expr), own)
	if err != nil {
		return "", err
	}
	result := syntax.Parameter{Ident: syntax.Ident{Place: create.Name.Place}, Type: body.DataType()}
	if create.Returns != nil {
		result.Type = *create.Returns
	} else if result.Type.HasUnknown() {
		return "", b.errorf(create.Body.Expr, "the result's type depends on a function that Tenon does not know: declare it with RETURNS")
	}
	declared, err := b.declare(result)
	if err == nil {
		_, err = b.castTo(body, result.Type, create.Body.Expr)
	}
	return declared.Type, err
}

// declareColumns checks the body of a table function, and lists the columns of its result.
func (b *binder) declareColumns(f *catalog.Function, create *syntax.CreateFunction, own *scope) ([]catalog.Parameter, error) {
	body, isQuery := create.Body.Expr.(*syntax.Subquery)
	if !isQuery {
		return nil, b.raise(create.Body.Expr, diag.TableFunctionBodyNotQuery.With(f.Name.Last()), "a table function must return a query")
	}
	query, err := b.query(body.Query, own.inner())
	if err != nil {
		return nil, err
	}
	columns := create.Columns
	if columns == nil {
		if list, ok := body.Query.Root.(*syntax.Project); ok && slices.ContainsFunc(list.Items, isUnnamed) {
			return nil, b.raise(body, diag.TableFunctionColumnsUnnamed.With(f.Name.Last()), "give each column of the query an alias, or list the columns after RETURNS TABLE")
		}
		for _, s := range query.slots {
			columns = append(columns, syntax.Parameter{Ident: syntax.Ident{Place: body.Place, Name: s.name}, Type: s.column.Type})
		}
	}
	if len(columns) == 0 {
		return nil, b.errorf(body, "a table function must return at least one column")
	}
	if twice := b.repeatedName(columns); twice != nil {
		return nil, b.raise(twice, diag.DuplicateRoutineReturnsColumns.With(f.Name.Last(), twice.Name), "the function returns two columns called %s", twice.Name)
	}
	if err := b.checkColumnCount(f, len(query.slots), len(columns), body); err != nil {
		return nil, err
	}
	return mapAll(columns, b.declare)
}

func isUnnamed(item syntax.SelectItem) bool {
	switch item.Expr.(type) {
	case *syntax.Name, *syntax.Star:
		return false
	}
	return item.Aliases == nil
}
