package aggregates

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// State is the partial result of one function for each of a number of groups.
// Goroutines may share it as the source of Combine, Save and Reducer.Finish.
type State interface {
	// Grow adds empty groups until there are n.
	Grow(n int)
	// Clear drops all the groups.
	Clear()
	// Update adds row i of args to groups[i].
	Update(groups []int32, args []*vector.Vector)
	// Combine adds what src holds for from[i] to groups[i], as rows that came later. The pairs take effect
	// in order. Unless the function is Holistic, src may be the state itself.
	Combine(groups []int32, src State, from []int32)
	// Columns returns the types of what Save writes.
	Columns() []types.Type
	// Save writes the partial results of some groups into out.
	Save(groups []int32, out []*vector.Vector)
	// Load replaces the groups with those that Save wrote.
	Load(saved []*vector.Vector)
	// Bytes returns the memory held.
	Bytes() int64
}

// Reducer is one aggregate call, ready to run.
type Reducer struct {
	// Args is what Update takes: the call's arguments without its constant options.
	Args []logical.Expr
	// Distinct says that Update should see each combination of Args only once in a group.
	Distinct bool
	// Holistic says that the state grows with the rows.
	Holistic bool
	New      func() State
	Finish   Finisher

	// family names the kind of state, if other functions can share it.
	family string
	// idempotent says that a second copy of a row changes no result, so that DISTINCT needs no work.
	idempotent bool
	// follow, if it is set, spares a holistic function from reading each frame of a window afresh.
	follow func(*Sequence) Follower
	// evicts says that the state is an Evictor.
	evicts bool
}

// Finisher writes the results of some groups into out.
type Finisher func(s State, groups []int32, out *vector.Vector) error

// SharesState reports whether one state, given the same rows, serves both functions, as for sum and avg.
func (r *Reducer) SharesState(other *Reducer) bool {
	return r.family != "" && r.family == other.family && slices.EqualFunc(r.Args, other.Args, logical.SameExpr)
}

// Call is a resolved call, with what a reducer may need of the query that it runs in.
type Call struct {
	logical.AggregateCall
	ANSI bool
	Sort Sort
}

// Sort returns the rows of b in order.
type Sort func(b *vector.Batch, order vector.Order) []int32

// Compile prepares a call of an aggregate function. Its Filter is left to the caller.
func Compile(call logical.AggregateCall, settings *conf.Settings, sort Sort) *Reducer {
	c := Call{call, call.Mode.Or(settings).ANSI, sort}
	r := Of(call.Function).Reduce(c)
	if r.Distinct = r.Distinct || call.Distinct && !r.idempotent; r.Distinct && call.Place != nil {
		return distinctByKeys(c, r)
	}
	return r
}

// option returns the value of an argument that was folded when the call was checked.
func option(arg logical.Expr) types.Value { return arg.(*logical.Literal).Value }
