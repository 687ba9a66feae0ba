package expr

import (
	"slices"
	"sort"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func mapFunctions() []Scalar {
	part := func(name, summary string, child int) Scalar {
		return Scalar{usage: name + "(map)", summary: summary, traits: logical.Safe | logical.ReadsShared,
			resolve: checked(func(r *Request) logical.Expr { return r.call(types.Array(r.typeOf(0).Fields[child].Type)) }, aMap),
			kernel: always(func(out *vector.Vector, args []*vector.Vector, n int) error {
				out.Slice(args[0], 0, n)
				out.Children = append(out.Children[:0], args[0].Children[child])
				return nil
			})}
	}
	return []Scalar{
		{op: logical.MakeMap, usage: "map(key, value, ...)", summary: "A map. A key that is NULL or repeated is an error.", traits: logical.TakesNulls | logical.NeverNull,
			resolve: func(r *Request) logical.Expr {
				if len(r.args)%2 != 0 {
					return r.wrongCount()
				}
				return r.mapOf(r.elementsOf(0, 2), r.elementsOf(1, 2))
			},
			kernel: entries(func(r *row, l *listBuilder) error {
				for i, arg := range r.args {
					l.add(i%2, arg, r.at)
				}
				return nil
			})},
		{usage: "map_from_arrays(keys, values)", summary: "A map of two arrays of one length.", kernel: entries(pairArrays),
			resolve: checked(func(r *Request) logical.Expr { return r.mapOf(r.elementType(0), r.elementType(1)) }, anArray, anArray)},
		{usage: "map_from_entries(array)", summary: "A map of an array of structs with two fields.", kernel: entries(unpackEntries), traits: logical.MayBeNull,
			resolve: checked(func(r *Request) logical.Expr {
				entry := r.elementType(0)
				if entry.Kind != types.KindStruct || len(entry.Fields) != 2 {
					return r.wrongType(0, "an array of structs with two fields")
				}
				return r.mapOf(entry.Fields[0].Type, entry.Fields[1].Type)
			}, anArray)},
		{usage: "map_concat(map, ...)", summary: "The entries of all the maps.",
			resolve: checked(func(r *Request) logical.Expr {
				if len(r.args) == 0 {
					return r.mapOf(types.String, types.String)
				}
				return r.call(r.unify(r.args))
			}, aMap.many()),
			kernel: entries(func(r *row, l *listBuilder) error {
				for i, arg := range r.args {
					from, to := r.bounds(i)
					l.addRange(0, arg.Children[0], from, to)
					l.addRange(1, arg.Children[1], from, to)
				}
				return nil
			})},
		part("map_keys", "An array of the keys.", 0),
		part("map_values", "An array of the values.", 1),
		{usage: "map_entries(map)", summary: "An array of structs with a key and a value.", kernel: entriesKernel, traits: logical.Safe,
			resolve: checked(func(r *Request) logical.Expr { return r.call(types.Array(types.Struct(r.typeOf(0).Fields...))) }, aMap)},
		{usage: "map_contains_key(map, key)", summary: "Whether the map has the key.",
			resolve: checked(func(r *Request) logical.Expr {
				return r.apply("array_contains", r.apply("map_keys", r.args[0]), r.args[1])
			}, aMap, anything)},
	}
}

func (r *Request) mapOf(key, value types.Type) logical.Expr {
	if hasMap(key) {
		return r.mismatch("INVALID_MAP_KEY_TYPE", "a key cannot be or hold a map")
	}
	return r.call(types.Map(key, value))
}

// entries is lists for a function that makes new keys.
func entries(f func(*row, *listBuilder) error) builder {
	return func(s *site) kernel {
		build := lists(f)(s)
		if s.Mode.LastKeyWins {
			build = keepingLastValues(s, build)
		}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if err := build(out, args, n); err != nil || s.limits.cancelled() {
				return err
			}
			return s.checkKeys(out)
		}
	}
}

// keepingLastValues leaves one entry for each key that build makes: in the place of the first, with the value of the last.
func keepingLastValues(s *site, build kernel) kernel {
	all := []*vector.Vector{vector.New(s.Type)}
	pick := lists(func(r *row, l *listBuilder) error {
		if r.null(0) {
			return errNull
		}
		set, keys := &l.sets[0], r.elements(0)
		set.fill(r, 0)
		from, to := r.bounds(0)
		for at := from; at < to; at++ {
			if set.first(keys, at) == at {
				end := sort.Search(len(set.rows), func(i int) bool { return vector.Compare(keys, int(set.rows[i]), keys, at) > 0 })
				l.add(0, keys, at)
				l.add(1, r.args[0].Children[1], int(set.rows[end-1]))
			}
		}
		return nil
	})(s)
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		if err := build(all[0], args, n); err != nil {
			return err
		}
		return pick(out, all, n)
	}
}

// checkKeys fails if one of some maps has a key that is NULL or repeated.
func (s *site) checkKeys(maps *vector.Vector) error {
	keys := maps.Children[0]
	if slices.Contains(keys.Nulls, true) {
		return s.fail("NULL_MAP_KEY", "a map's key cannot be NULL")
	}
	var set elementSet
	for r := (row{site: s, args: []*vector.Vector{maps}}); r.at < maps.Len; r.at++ {
		set.fill(&r, 0)
		for i := 1; i < len(set.rows); i++ {
			if at := int(set.rows[i]); vector.Compare(keys, int(set.rows[i-1]), keys, at) == 0 {
				return s.fail("DUPLICATED_MAP_KEY", "the key %s is in a map twice", shorten(spell.Literal(keys.Type, keys.Value(at))))
			}
		}
	}
	return nil
}

func pairArrays(r *row, l *listBuilder) error {
	if r.size(0) != r.size(1) {
		return r.fail("MAP_KEY_VALUE_DIFF_SIZES", "there are %d keys and %d values", r.size(0), r.size(1))
	}
	for i := range r.args {
		from, to := r.bounds(i)
		l.addRange(i, r.elements(i), from, to)
	}
	return nil
}

func unpackEntries(r *row, l *listBuilder) error {
	if r.hasNullElement(0) {
		return errNull
	}
	from, to := r.bounds(0)
	for i, field := range r.elements(0).Children {
		l.addRange(i, field, from, to)
	}
	return nil
}

func entriesKernel(s *site) kernel {
	pairs := vector.New(s.Type.Fields[0].Type)
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		out.Slice(args[0], 0, n)
		out.Children = append(out.Children[:0], pairs)
		return makeStruct(pairs, args[0].Children, args[0].Children[0].Len)
	}
}
