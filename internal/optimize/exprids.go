package optimize

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// exprID is the same for two expressions just if they are written alike, up to the order of
// the operands of a symmetric operator.
type exprID int64

// exprIDs numbers expressions, so that sets of them are cheap.
type exprIDs struct {
	known  map[logical.Expr]exprID
	shapes map[shape]exprID
	plans  map[logical.Node]exprID
	// modes numbers the modes that calls were bound in, starting with the statement's.
	modes *[]logical.Mode
}

// shape is one step in spelling an expression: a prefix that has a number already, and what follows it.
type shape struct {
	prefix   exprID
	function *logical.Function
	text     string
	a, b     int64
}

func newExprIDs(mode logical.Mode) exprIDs {
	return exprIDs{known: map[logical.Expr]exprID{}, shapes: map[shape]exprID{}, plans: map[logical.Node]exprID{}, modes: &[]logical.Mode{mode}}
}

func (ids exprIDs) of(e logical.Expr) exprID {
	if column, ok := e.(*logical.Column); ok {
		return exprID(-column.ID)
	}
	id, seen := ids.known[e]
	if !seen {
		id = ids.spell(e)
		ids.known[e] = id
	}
	return id
}

func (ids exprIDs) intern(s shape) exprID {
	id, seen := ids.shapes[s]
	if !seen {
		id = exprID(len(ids.shapes) + 1)
		ids.shapes[s] = id
	}
	return id
}

func (ids exprIDs) spell(e logical.Expr) exprID {
	switch e := e.(type) {
	case *logical.Literal:
		return ids.value(ids.typed(nil, e.Type), e.Value)
	case *logical.Call:
		return ids.call(e)
	case *logical.Lambda:
		return ids.intern(shape{text: "lambda", a: e.Params[0].ID, b: int64(ids.of(e.Body))})
	case *logical.Subquery:
		if ids.plans[e.Plan] == 0 {
			ids.plans[e.Plan] = exprID(len(ids.plans) + 1)
		}
		return ids.list(ids.intern(shape{text: "subquery", a: int64(e.Kind), b: int64(ids.plans[e.Plan])}), logical.Operands(e))
	}
	return ids.intern(shape{text: "outer", a: e.(*logical.Outer).Column.ID})
}

func (ids exprIDs) call(c *logical.Call) exprID {
	switch c.Op {
	case logical.Equal, logical.NullSafe, logical.And, logical.Or:
		a, b := int64(ids.of(c.Args[0])), int64(ids.of(c.Args[1]))
		return ids.intern(shape{function: c.Function, a: min(a, b), b: max(a, b)})
	case logical.Less, logical.LessEqual:
		return ids.intern(shape{function: c.Function, a: int64(ids.of(c.Args[0])), b: int64(ids.of(c.Args[1]))})
	case logical.Greater, logical.GreaterEqual:
		return ids.intern(shape{function: logical.Mirrored(c.Op).Function(), a: int64(ids.of(c.Args[1])), b: int64(ids.of(c.Args[0]))})
	}
	return ids.list(ids.inMode(ids.typed(c.Function, c.Type), c.Mode), c.Args)
}

func (ids exprIDs) inMode(id exprID, mode logical.Mode) exprID {
	number := slices.IndexFunc(*ids.modes, mode.Agrees)
	if number < 0 {
		number, *ids.modes = len(*ids.modes), append(*ids.modes, mode)
	}
	if number == 0 {
		return id
	}
	return ids.intern(shape{prefix: id, text: "mode", a: int64(number)})
}

func (ids exprIDs) list(id exprID, operands []logical.Expr) exprID {
	for _, operand := range operands {
		id = ids.intern(shape{prefix: id, a: int64(ids.of(operand))})
	}
	return id
}

// typed starts a call of a function, or a literal if that is nil.
func (ids exprIDs) typed(function *logical.Function, t types.Type) exprID {
	text := "type"
	if len(t.Fields) > 0 {
		text = t.String()
	}
	return ids.intern(shape{function: function, text: text, a: int64(t.Kind)<<16 | int64(t.From)<<8 | int64(t.To), b: int64(t.Precision)<<32 | int64(uint32(t.Scale))})
}

func (ids exprIDs) value(id exprID, v types.Value) exprID {
	if v.Null {
		return ids.intern(shape{prefix: id, text: "null", a: 1})
	}
	id = ids.intern(shape{prefix: id, text: v.Str, a: v.Int | int64(math.Float64bits(v.Float)), b: v.High + int64(len(v.Items))})
	for _, item := range v.Items {
		id = ids.value(id, item)
	}
	return id
}

// predicateSet holds expressions once each, in order of arrival.
type predicateSet struct {
	ids  exprIDs
	list []logical.Expr
	keys []exprID
	// index takes over from a search of keys once the set is large.
	index map[exprID]bool
}

func (o *optimizer) newSet(lists ...[]logical.Expr) *predicateSet {
	s := &predicateSet{ids: o.ids}
	for _, list := range lists {
		s.add(list...)
	}
	return s
}

func (s *predicateSet) has(e logical.Expr) bool { return len(s.keys) > 0 && s.hasID(s.ids.of(e)) }

func (s *predicateSet) hasID(id exprID) bool {
	if s.index != nil {
		return s.index[id]
	}
	return slices.Contains(s.keys, id)
}

func (s *predicateSet) add(exprs ...logical.Expr) {
	const searchedUpTo = 128
	for _, e := range exprs {
		id := s.ids.of(e)
		if s.hasID(id) {
			continue
		}
		s.list, s.keys = append(s.list, e), append(s.keys, id)
		if s.index != nil {
			s.index[id] = true
		} else if len(s.keys) > searchedUpTo {
			s.index = map[exprID]bool{}
			for _, key := range s.keys {
				s.index[key] = true
			}
		}
	}
}

// distinct drops repeats from a list. It keeps every non-deterministic expression.
func (o *optimizer) distinct(list []logical.Expr) []logical.Expr {
	seen := o.newSet()
	kept, _ := partition(list, func(e logical.Expr) bool {
		before := len(seen.list)
		seen.add(e)
		return len(seen.list) > before || !o.deterministic(e)
	})
	return kept
}
