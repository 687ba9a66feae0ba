// Package derive works out what is certain about a plan's rows without reading any:
// which values can be NULL, how many rows there can be, and which columns are unique.
package derive

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Fields returns the schema of a bound query, with the nullability and metadata that Spark's analyzer gives it.
func Fields(query *logical.Query, s *conf.Settings) []types.Field {
	fields := NewNullability(s).fieldsOf(query.Root)
	for i, column := range query.Root.Output() {
		fields[i].Name, fields[i].Type = query.Names[i], namedAs(fields[i].Type, column.Type)
	}
	return fields
}

// namedAs gives t's parts the names of another type's, since a rule takes parts from arguments that may have others.
func namedAs(t, names types.Type) types.Type {
	names.Fields = slices.Clone(names.Fields)
	for i, named := range names.Fields {
		part := t.Fields[i]
		part.Name, part.Type = named.Name, namedAs(part.Type, named.Type)
		names.Fields[i] = part
	}
	return names
}

// Nullability infers where values may be NULL. As in Spark, any column of a table may be, and filters do not count.
// It looks only at what it is asked about, and at each column once.
type Nullability struct {
	settings *conf.Settings
	defined  map[place]types.Field
	nodes    map[logical.Node]*nodeIndex
	// recursions holds the columns of each, and lastLevel those that the step of lastOf is being tried with.
	recursions map[*logical.Recursion][]types.Field
	lastLevel  []types.Field
	lastOf     int64
}

// NewNullability returns one that knows nothing yet.
func NewNullability(s *conf.Settings) *Nullability {
	return &Nullability{settings: s, defined: map[place]types.Field{}, nodes: map[logical.Node]*nodeIndex{}}
}

// Over returns the scope of expressions over the rows of the inputs.
func (u *Nullability) Over(inputs ...logical.Node) logical.Scope { return u.over(nil, inputs...) }

func (u *Nullability) over(enclosing *scope, inputs ...logical.Node) *scope {
	return &scope{Nullability: u, inputs: inputs, enclosing: enclosing}
}

// scope implements logical.Scope.
type scope struct {
	*Nullability
	inputs []logical.Node
	// enclosing is the scope of the query that a logical.Outer refers to, or nil if that is out of sight.
	enclosing *scope
	// bound holds the columns of the lambda, and values those of the Let, whose body this is.
	bound  map[*logical.Column]types.Field
	values []types.Field
}

func (s *scope) Of(e logical.Expr) types.Field {
	switch e := e.(type) {
	case *logical.Column:
		if field, ok := s.column(e); ok {
			return field
		}
	case *logical.Outer:
		for outer := s.enclosing; outer != nil; outer = outer.enclosing {
			if field, ok := outer.column(e.Column); ok {
				return field
			}
		}
	case *logical.Literal:
		field := types.Either(e.Type)
		field.Admit(e.Value)
		return field
	case *logical.Call:
		if e.Assumed != nil {
			return s.call(e).Or(*e.Assumed)
		}
		return s.call(e)
	case *logical.Subquery:
		return s.subquery(e)
	}
	return types.Field{Type: e.DataType()}
}

func (s *scope) column(column *logical.Column) (types.Field, bool) {
	if field, ok := s.bound[column]; ok {
		return field, true
	}
	for _, input := range s.inputs {
		if from, ok := s.originOf(column, input, s.enclosing); ok {
			field := s.definedAt(from.place, from.enclosing)
			field.NotNull, field.Metadata = field.NotNull && !from.padded, cmp.Or(column.Metadata, field.Metadata)
			return field, true
		}
	}
	return types.Field{}, false
}

func (s *scope) call(call *logical.Call) types.Field {
	switch call.Op {
	case logical.Let:
		body := *s
		body.values = make([]types.Field, len(call.Args)-1)
		for i, value := range call.Args[1:] {
			body.values[i] = s.Of(value)
		}
		return body.Of(call.Args[0])
	case logical.LetValue:
		// A rewrite may ask about a part of a body.
		if i := int(call.Args[0].(*logical.Literal).Value.Int); i < len(s.values) {
			return s.values[i]
		}
	}
	return s.apply(call.Function, call.Args, call.Type, call.Mode)
}

func (s *scope) apply(f *logical.Function, args []logical.Expr, result types.Type, mode logical.Mode) types.Field {
	return logical.Inference{Function: f, Args: args, Type: result, ANSI: mode.Or(s.settings).ANSI, Scope: s}.Infer()
}

func (s *scope) Result(lambda *logical.Lambda, params []types.Field, captured []logical.Expr) types.Field {
	body := scope{Nullability: s.Nullability, bound: map[*logical.Column]types.Field{}}
	for i, param := range lambda.Params {
		body.bound[param] = params[i]
	}
	for i, capture := range lambda.Captures {
		body.bound[capture] = s.Of(captured[i])
	}
	return body.Of(lambda.Body)
}

func (s *scope) subquery(subquery *logical.Subquery) types.Field {
	result, plan := types.Field{Type: subquery.DataType()}, s.over(s, subquery.Plan)
	switch subquery.Kind {
	case logical.ExistsSubquery:
		result.NotNull = true
	case logical.InSubquery:
		result.NotNull = true
		for i, value := range subquery.Values {
			result.NotNull = result.NotNull && s.Of(value).NotNull && plan.output(i).NotNull
		}
	case logical.ScalarSubquery:
		if len(result.Type.Fields) > 0 && subquery.Default == nil {
			result.Type = plan.output(0).Type
		}
	}
	return result
}
