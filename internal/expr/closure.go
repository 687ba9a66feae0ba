package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Closure computes a lambda for many elements at once. What does not depend on the element is computed once for each row.
type Closure struct {
	*Site
	lambda *logical.Lambda
	// cautious is set once such a part has failed, which may be for a row none of whose elements needs it.
	// From then on the parts that can fail stay in the body.
	cautious bool

	// perRow computes those parts, from the captures and whether the row has elements.
	perRow    *List
	rowInput  vector.Batch
	hasAny    *vector.Vector
	perRowOut []*vector.Vector

	// body computes the result from the parameters, which the caller fills, the captures and the results of perRow.
	body   *List
	input  vector.Batch
	Params []*vector.Vector
}

// NewClosure returns the closure of the argument that is a lambda.
func NewClosure(s *Site, argument int) *Closure {
	lambda := s.Args[argument].(*logical.Lambda)
	return &Closure{Site: s, lambda: lambda, hasAny: vector.New(types.Bool), Params: vector.NewBatch(logical.TypesOf(lambda.Params)).Cols}
}

func (c *Closure) compile() (err error) {
	hasAny, outer := logical.NewColumn("has_any", types.Bool), slices.Clone(c.lambda.Captures)
	rowRoot := newRoot(append(slices.Clone(outer), hasAny), c.Settings)
	var parts []logical.Expr
	var hoist func(logical.Expr) logical.Expr
	hoist = func(e logical.Expr) logical.Expr {
		if _, isCall := e.(*logical.Call); !isCall || c.varies(e, false) || c.cautious && CanFail(e) {
			return logical.MapOperands(e, hoist)
		}
		if CanFail(e) {
			e = onlyWhere(hasAny, e)
		}
		parts = append(parts, e)
		outer = append(outer, logical.NewColumn("per_row", e.DataType()))
		return outer[len(outer)-1]
	}
	body := hoist(rowRoot.folded(c.lambda.Body))
	if c.perRow, err = rowRoot.listAsWritten((*scope).shared, parts...); err != nil {
		return err
	}
	c.input.Cols = slices.Concat(c.Params, vector.NewBatch(logical.TypesOf(outer)).Cols)
	root := newRoot(slices.Concat(c.lambda.Params, outer), c.Settings)
	root.generations.captured = outer
	c.body, err = root.listAsWritten((*scope).shared, body)
	return err
}

// varies reports whether e has no value apart from the body: it uses a parameter, a value of a let around it, or a random one.
func (c *Closure) varies(e logical.Expr, insideLet bool) bool {
	switch e := e.(type) {
	case *logical.Column:
		return slices.Contains(c.lambda.Params, e)
	case *logical.Call:
		for i, arg := range e.Args {
			if c.varies(arg, insideLet || e.Function == let && i == 0) {
				return true
			}
		}
		return e.Is(logical.Random) || e.Function == letValue && !insideLet
	}
	return false
}

// Capture starts on a batch of collections.
func (c *Closure) Capture(list *vector.Vector, captured []*vector.Vector) error {
	if c.body == nil {
		if err := c.compile(); err != nil {
			return err
		}
	}
	c.hasAny.Reset(list.Len)
	for row := range list.Len {
		from, to := PresentRange(list, row)
		c.hasAny.Ints[row] = types.BoolValue(from < to).Int
	}
	c.rowInput.Len, c.rowInput.Cols = list.Len, append(append(c.rowInput.Cols[:0], captured...), c.hasAny)
	if err := c.perRow.run(&c.rowInput); err != nil {
		if c.cautious || list.Len > 1 && IsSizeError(err) {
			return err
		}
		c.cautious, c.body = true, nil
		return c.Capture(list, captured)
	}
	c.perRowOut = append(append(c.perRowOut[:0], captured...), c.perRow.lastResults(list.Len).Cols...)
	c.body.root.generations.captures++
	return nil
}

// Apply computes the body for the parameters, which belong to the rows owners. It passes on the results in parts.
func (c *Closure) Apply(owners []int32, emit func(results *vector.Vector, from int) error) error {
	for i, column := range c.input.Cols[len(c.Params):] {
		column.Share(c.perRowOut[i], owners)
	}
	c.input.Len = len(owners)
	return c.body.Each(&c.input, func(results *vector.Batch, from int) error { return emit(results.Cols[0], from) })
}
