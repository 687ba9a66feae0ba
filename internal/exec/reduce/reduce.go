// Package reduce computes aggregate functions for many groups at once.
package reduce

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/aggfunc"
	"github.com/tenon-sql/tenon/internal/logical"
)

// State is the partial result of one function for each of a number of groups.
// Goroutines may share it as the source of Combine, Save and Function.Finish.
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

// Function is one aggregate call, ready to run.
type Function struct {
	// Args is what Update takes: the call's arguments without its constant options.
	Args []logical.Expr
	// Distinct says that Update should see each combination of Args only once in a group.
	Distinct bool
	// Holistic says that the state grows with the rows.
	Holistic bool
	New      func() State
	Finish   Finisher

	family string
	// follow, if it is set, spares a holistic function from reading each frame of a window afresh.
	follow func(*Sequence) Follower
	// evicts says that the state is an Evictor.
	evicts bool
}

// Finisher writes the results of some groups into out.
type Finisher func(s State, groups []int32, out *vector.Vector) error

// SharesState reports whether one state, given the same rows, serves both functions, as for sum and avg.
func (f *Function) SharesState(other *Function) bool {
	return f.family == other.family && slices.EqualFunc(f.Args, other.Args, logical.SameExpr)
}

// Compile prepares a call that aggfunc has resolved. Its Filter is left to the caller.
func Compile(call logical.AggregateCall, settings *conf.Settings) (*Function, error) {
	var f *Function
	switch call.Name {
	case "count", "regr_count", "count_if":
		f = compileCount(call)
	case "sum", "try_sum", "avg", "try_avg", "regr_avgx", "regr_avgy":
		f = compileSum(call, call.Mode.Or(settings).ANSI)
	case "min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor":
		f = compileFold(call)
	case "min_by", "max_by", "first", "last", "any_value":
		f = compilePick(call)
	case "stddev_samp", "stddev_pop", "var_samp", "var_pop", "skewness", "kurtosis":
		f = compileMoments(call)
	case "corr", "covar_samp", "covar_pop", "regr_slope", "regr_intercept", "regr_r2", "regr_sxx", "regr_syy", "regr_sxy":
		f = compileCovariance(call, call.Mode.Or(settings).ANSI)
	case "approx_count_distinct":
		f = compileSketch(call)
	case "median", "percentile", "percentile_cont", "percentile_disc", "percentile_approx":
		f = compilePercentile(call)
	case "collect_list", "collect_set":
		f = compileCollect(call)
	case "mode":
		f = compileMode(call)
	case "listagg":
		f = compileListagg(call)
	default:
		return nil, fmt.Errorf("%s is not supported as an aggregate function", call.Name)
	}
	f.Distinct = f.Distinct || call.Distinct && !aggfunc.IgnoresDuplicates(call.Name)
	return f, nil
}

// option returns the value of an argument that aggfunc has folded.
func option(call logical.AggregateCall, i int) types.Value {
	return call.Args[i].(*logical.Literal).Value
}
