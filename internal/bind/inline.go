package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// closedToRoutines has the clauses in which Spark allows no SQL function, with its name for their operators.
var closedToRoutines = map[string]string{
	"ORDER BY": "Sort", "LIMIT": "GlobalLimit", "OFFSET": "Offset", "LATERAL VIEW": "Generate", tableArgument: "SQLTableFunction",
}

// inlineScalar returns the body of a function with the call's arguments in it. The body is bound over columns
// first, so that it means the same whatever the arguments are.
func (b *binder) inlineScalar(call *syntax.Call, f *catalog.Function, s *scope) (result logical.Expr, err error) {
	r, err := b.openRoutine(f, call, false)
	if err != nil {
		return nil, err
	}
	if operator := closedToRoutines[s.clause]; operator != "" {
		return nil, b.raise(call, diag.UnsupportedSQLFunctionUsage.With(diag.Parts(f.FullName()), operator),
			"as in Spark, the SQL function %s cannot be called in %s; give its value a name in a select list", f.Name, s.clause)
	}
	values, err := b.givenArguments(call, r, s)
	if err != nil {
		return nil, err
	}
	own, parameters := r.parameterScope()
	err = b.inside(r, call, func() (err error) {
		if err = b.completeArguments(values, r, call); err != nil {
			return err
		}
		if result, err = within(b, b.inBody(f), func() (logical.Expr, error) { return b.expr(scalarBody(r.body), own) }); err == nil {
			result, err = b.castTo(result, r.results[0], call)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	result = b.withArguments(result, parameters, values)
	if _, isCall := result.(*logical.Call); !isCall { // casts treat a literal apart, and a select list a column
		result = logical.Loosened(result, types.Field{Type: result.DataType(), NotNull: true})
	}
	result = asStrongAs(result, values...)
	return result, b.spendWrittenOut(call, result, nil)
}

// scalarBody reads SELECT value, with no FROM, as the value alone. A subquery in it can then see the parameters.
func scalarBody(body syntax.Expr) syntax.Expr {
	if subquery, ok := body.(*syntax.Subquery); ok {
		if list, ok := subquery.Query.Root.(*syntax.Project); ok && len(list.Items) == 1 {
			if _, noFrom := list.Input.(*syntax.OneRow); noFrom {
				return list.Items[0].Expr
			}
		}
	}
	return body
}

// withArguments puts values in place of the parameters of a body.
func (b *binder) withArguments(body logical.Expr, parameters []*logical.Column, values []logical.Expr) logical.Expr {
	body = logical.RewriteExpr(body, func(part logical.Expr) logical.Expr {
		if subquery, ok := part.(*logical.Subquery); ok && subquery.Parameters == nil {
			return b.withParameters(subquery)
		}
		return part
	})
	plain, costly := map[*logical.Column]logical.Expr{}, []*logical.Column(nil)
	for i, parameter := range parameters {
		if plain[parameter] = values[i]; b.size(values[i]) > largestRepeated || logical.HasSubquery(values[i]) {
			costly = append(costly, parameter)
		}
	}
	return logical.Substitute(expr.Sharing(body, costly), plain)
}

// withParameters turns the outer references of a body's subquery, which are all to the function's parameters,
// into operands. Any expression can then take their place, even one over a query that is further out.
func (b *binder) withParameters(subquery *logical.Subquery) *logical.Subquery {
	var parameters []*logical.Column
	var arguments []logical.Expr
	plan := mapOuters(subquery.Plan, func(outer *logical.Column) *logical.Column {
		i := slices.Index(arguments, logical.Expr(outer))
		if i < 0 {
			i, parameters, arguments = len(arguments), append(parameters, outer.Fresh()), append(arguments, outer)
		}
		return parameters[i]
	})
	b.subqueries[plan] = b.subqueries[subquery.Plan]
	return logical.Edited(subquery, func(s *logical.Subquery) { s.Plan, s.Parameters, s.Arguments = plan, parameters, arguments })
}

// inlineTable returns the rows of a table function. Its arguments have no columns but those of an enclosing query,
// which its own query then uses as a subquery would.
func (b *binder) inlineTable(call *syntax.Call, f *catalog.Function, s *scope) (*relation, error) {
	r, err := b.openRoutine(f, call, true)
	if err != nil {
		return nil, err
	}
	values, err := b.givenArguments(call, r, s)
	if err != nil {
		return nil, err
	}
	var rows *logical.Project
	own, parameters := r.parameterScope()
	err = b.inside(r, call, func() (err error) {
		if err = b.completeArguments(values, r, call); err == nil {
			rows, err = b.resultRows(r, own, call)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	given, draws := map[*logical.Column]logical.Expr{}, extension{}
	for i, parameter := range parameters {
		if given[parameter] = values[i]; !expr.Deterministic(values[i]) {
			given[parameter] = &logical.Outer{Column: draws.add(parameter.Name, values[i])}
		}
	}
	node := withOuterValues(rows, given)
	if draws.items != nil {
		if s.outer != nil {
			return nil, b.raise(call, diag.NondeterministicLateral.With(""), "a table function in LATERAL or a subquery cannot take a random value")
		}
		origin := logical.Origin{Pos: b.pos(call), Construct: "a table function"}
		join := &logical.Join{Left: draws.over(&logical.OneRow{}), Right: node, Type: joinselect.Inner, Lateral: true, Origin: origin}
		node = project(join, logical.PassThrough(rows.Output()))
	}
	return &relation{node: node, slots: slotsOf(call.Name, rows.Output())}, b.spendOnPlan(call, node, nil)
}

// resultRows binds a table function's query, and gives its columns their declared names and types.
func (b *binder) resultRows(r *routine, own *scope, at placed) (*logical.Project, error) {
	query, err := within(b, b.inBody(r.Function), func() (*relation, error) { return b.query(r.body.(*syntax.Subquery).Query, own.inner()) })
	if err != nil {
		return nil, err
	}
	if err := b.checkColumnCount(r.Function, len(query.slots), len(r.Columns), at); err != nil {
		return nil, err
	}
	rows := &logical.Project{Input: query.node}
	for i, s := range query.slots {
		value, err := b.castTo(s.column, r.results[i], at)
		if err != nil {
			return nil, err
		}
		column := logical.NewColumn(r.Columns[i].Name, value.DataType())
		column.Qualifier = r.Name.Last()
		rows.Items = append(rows.Items, logical.Item{Column: column, Expr: value})
	}
	return rows, nil
}

func (b *binder) checkColumnCount(f *catalog.Function, found, declared int, at placed) error {
	if found == declared {
		return nil
	}
	return b.raise(at, diag.ReturnColumnCountMismatch.With(found, declared, f.Name), "%s returns %d columns, but its query has %d", f.Name, declared, found)
}

// withOuterValues puts values in place of some of a plan's outer references.
func withOuterValues(plan logical.Node, values map[*logical.Column]logical.Expr) logical.Node {
	replace := func(part logical.Expr) logical.Expr {
		if outer, ok := part.(*logical.Outer); ok && values[outer.Column] != nil {
			return values[outer.Column]
		}
		return part
	}
	return logical.RewriteUp(plan, func(n logical.Node) logical.Node {
		return logical.MapExprs(n, func(e logical.Expr) logical.Expr { return logical.RewriteExpr(e, replace) })
	})
}

// nodeCost is how many expressions an operator of an inlined body counts as.
const nodeCost = 10

// spendWrittenOut counts an inlined body as it will be once each argument stands wherever its parameter did.
// That can double with each level of calls, so the count stops at the limit. e is in the plan of within, unless that is nil.
func (b *binder) spendWrittenOut(at placed, e logical.Expr, within *subqueryChain) (err error) {
	logical.ContainsExpr(e, func(part logical.Expr) bool {
		if err = b.spendExpressions(at, 1); err != nil {
			return true
		}
		switch part := part.(type) {
		case *logical.Lambda:
			err = b.spendWrittenOut(at, part.Body, nil)
		case *logical.Subquery:
			err = b.spendOnPlan(at, part.Plan, &subqueryChain{part, within})
		case *logical.Outer:
			if within != nil {
				if i := slices.Index(within.Parameters, part.Column); i >= 0 {
					err = b.spendWrittenOut(at, within.Arguments[i], within.outer)
				}
			}
		}
		return err != nil
	})
	return err
}

// subqueryChain is a subquery and those around it.
type subqueryChain struct {
	*logical.Subquery
	outer *subqueryChain
}

func (b *binder) spendOnPlan(at placed, n logical.Node, within *subqueryChain) error {
	for _, e := range logical.Exprs(n) {
		if err := b.spendWrittenOut(at, e, within); err != nil {
			return err
		}
	}
	for _, input := range logical.Inputs(n) {
		if err := b.spendOnPlan(at, input, within); err != nil {
			return err
		}
	}
	return b.spendExpressions(at, nodeCost)
}
