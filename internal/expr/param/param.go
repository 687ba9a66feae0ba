// Package param describes what a function takes in each place.
package param

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Param says what a function takes in one place.
type Param struct {
	// Kinds are taken as they are. If it is nil, anything is.
	Kinds []types.Kind
	// CastTo is what an argument of another kind is cast to, if it can be.
	CastTo *types.Type
	// Exact forbids casts from anything but NULL and strings.
	Exact bool
	// Strict forbids those from strings too.
	Strict             bool
	Optional, Repeated bool
	Fallback           *logical.Literal
}

// CastTo takes the kind of t and some others as they are, and casts the rest to t.
func CastTo(t *types.Type, others ...types.Kind) *Param {
	return &Param{Kinds: append([]types.Kind{t.Kind}, others...), CastTo: t}
}

// AlwaysCastTo takes whatever can be cast to t, which has more to it than its kind.
func AlwaysCastTo(t *types.Type) *Param { return &Param{Kinds: []types.Kind{}, CastTo: t} }

// Only is CastTo without casts from anything but NULL and strings.
func Only(t *types.Type, others ...types.Kind) *Param {
	p := CastTo(t, others...)
	p.Exact = true
	return p
}

// Strictly is CastTo without casts from anything but NULL.
func Strictly(t *types.Type, others ...types.Kind) *Param {
	p := Only(t, others...)
	p.Strict = true
	return p
}

// The usual parameters.
var (
	Any            = &Param{}
	Bool           = Only(&types.Bool)
	ExactBool      = Strictly(&types.Bool)
	Int            = CastTo(&types.Int32)
	Bigint         = CastTo(&types.Int64)
	ExactInt       = Strictly(&types.Int32)
	Integral       = Strictly(&types.Int32, types.KindInt8, types.KindInt16, types.KindInt64)
	DayCount       = Only(&types.Int32, types.KindInt8, types.KindInt16)
	Double         = CastTo(&types.Float64)
	Number         = Only(&types.Float64, types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64, types.KindFloat32, types.KindDecimal)
	String         = CastTo(&types.String)
	Binary         = CastTo(&types.Binary)
	StringOrBinary = CastTo(&types.String, types.KindBinary)
	Date           = CastTo(&types.Date)
	Instant        = CastTo(&types.Timestamp)
	Timestamp      = CastTo(&types.Timestamp, types.KindTimestampNTZ)
	Strings        = AlwaysCastTo(&stringArray)
	Array          = &Param{Kinds: []types.Kind{types.KindArray}}
	Map            = &Param{Kinds: []types.Kind{types.KindMap}}
	ArrayOrNull    = Strictly(&voidArray)
	MapOrNull      = Strictly(&voidMap)
	Collection     = &Param{Kinds: []types.Kind{types.KindArray, types.KindMap}}
)

// Maybe returns p as a parameter that can be left out.
func (p Param) Maybe() *Param {
	p.Optional = true
	return &p
}

// Or returns p as a parameter with a default.
func (p Param) Or(fallback *logical.Literal) *Param {
	p.Fallback = fallback
	return p.Maybe()
}

// Many returns p as a last parameter that takes any number of arguments.
func (p Param) Many() *Param {
	p.Repeated = true
	return p.Maybe()
}

// String says what p takes, for a message.
func (p *Param) String() string {
	if len(p.Kinds) == 0 {
		return p.CastTo.String()
	}
	if slices.Contains(p.Kinds, types.KindDecimal) {
		return "a number"
	}
	names := make([]string, len(p.Kinds))
	for i, kind := range p.Kinds {
		switch kind {
		case types.KindArray:
			names[i] = "array"
		case types.KindTime:
			names[i] = "time"
		case types.KindMap:
			names[i] = "map"
		default:
			names[i] = types.Type{Kind: kind}.String()
		}
	}
	return strings.Join(names, " or ")
}

var (
	stringArray = types.Array(types.String)
	voidArray   = types.Array(types.Null)
	voidMap     = types.Map(types.Null, types.Null)
)
