package expr

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// param says what a function takes in one place.
type param struct {
	// kinds are taken as they are. If it is nil, anything is.
	kinds []types.Kind
	// castTo is what an argument of another kind is cast to, if it can be.
	castTo *types.Type
	// exact forbids casts from anything but NULL and strings.
	exact              bool
	optional, repeated bool
	fallback           *logical.Literal
}

func castTo(t *types.Type, others ...types.Kind) *param {
	return &param{kinds: append([]types.Kind{t.Kind}, others...), castTo: t}
}

func only(t *types.Type, others ...types.Kind) *param {
	p := castTo(t, others...)
	p.exact = true
	return p
}

var (
	anything       = &param{}
	aBool          = only(&types.Bool)
	anInt          = castTo(&types.Int32)
	aBigint        = castTo(&types.Int64)
	anIntegral     = only(&types.Int32, types.KindInt8, types.KindInt16, types.KindInt64)
	aDouble        = castTo(&types.Float64)
	aNumber        = only(&types.Float64, types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64, types.KindFloat32, types.KindDecimal)
	aString        = castTo(&types.String)
	aBinary        = castTo(&types.Binary)
	stringOrBinary = castTo(&types.String, types.KindBinary)
	aDate          = castTo(&types.Date)
	anInstant      = castTo(&types.Timestamp)
	aTimestamp     = castTo(&types.Timestamp, types.KindTimestampNTZ)
	someStrings    = &param{kinds: []types.Kind{}, castTo: &stringArray}
	stringArray    = types.Array(types.String)
	anArray        = &param{kinds: []types.Kind{types.KindArray}}
	aMap           = &param{kinds: []types.Kind{types.KindMap}}
	aCollection    = &param{kinds: []types.Kind{types.KindArray, types.KindMap}}
)

// maybe returns p as a parameter that can be left out.
func (p param) maybe() *param {
	p.optional = true
	return &p
}

// or returns p as a parameter with a default.
func (p param) or(fallback *logical.Literal) *param {
	p.fallback = fallback
	return p.maybe()
}

// many returns p as a last parameter that takes any number of arguments.
func (p param) many() *param {
	p.repeated = true
	return p.maybe()
}

func (p *param) String() string {
	if len(p.kinds) == 0 {
		return p.castTo.String()
	}
	if slices.Contains(p.kinds, types.KindDecimal) {
		return "a number"
	}
	names := make([]string, len(p.kinds))
	for i, kind := range p.kinds {
		switch kind {
		case types.KindArray:
			names[i] = "array"
		case types.KindMap:
			names[i] = "map"
		default:
			names[i] = types.Type{Kind: kind}.String()
		}
	}
	return strings.Join(names, " or ")
}

// pass checks and casts one argument.
func (r *Request) pass(i int, p *param) {
	switch from := r.typeOf(i); {
	case p.kinds == nil || slices.Contains(p.kinds, from.Kind):
	case p.castTo == nil || !coerce.CanPass(from, *p.castTo), p.exact && from.Kind != types.KindNull && from.Kind != types.KindString:
		r.wrongType(i, p.String())
	default:
		r.castArg(i, *p.castTo)
	}
}

// takes checks and casts all the arguments, and adds the defaults. It reports whether all is well.
func (r *Request) takes(params ...*param) bool {
	last := len(params) - 1
	if len(r.args) > len(params) && (last < 0 || !params[last].repeated) || len(r.args) <= last && !params[len(r.args)].optional {
		r.wrongCount()
		return false
	}
	for len(r.args) <= last && params[len(r.args)].fallback != nil {
		r.args = append(r.args, params[len(r.args)].fallback)
	}
	for i := range r.args {
		r.pass(i, params[min(i, last)])
	}
	return r.err == nil
}

// checked returns a resolver that goes on to then if the arguments suit the parameters.
func checked(then resolver, params ...*param) resolver {
	return func(r *Request) logical.Expr {
		if !r.takes(params...) {
			return untypedNull()
		}
		return then(r)
	}
}

// returns is the signature of a function with one result type.
func returns(result types.Type, params ...*param) resolver {
	return checked(func(r *Request) logical.Expr { return r.call(result) }, params...)
}

// keepsType is the signature of a function whose result has the type of its first argument.
func keepsType(params ...*param) resolver {
	return checked(func(r *Request) logical.Expr { return r.call(r.typeOf(0)) }, params...)
}

// passesTo is the signature of a function that is another one with narrower parameters.
func passesTo(name string, params ...*param) resolver {
	return checked(func(r *Request) logical.Expr { return r.apply(name, r.args...) }, params...)
}
