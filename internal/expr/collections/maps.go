package collections

import (
	"slices"
	"sort"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// MapFunctions lists the functions that make maps or take them apart.
func MapFunctions() []expr.Scalar {
	return []expr.Scalar{
		{Op: logical.MakeMap, Usage: "map(key, value, ...)", Summary: "A map. A key that is NULL or repeated is an error.", Traits: logical.TakesNulls, Nulls: mapNulls,
			Resolve: func(r *expr.Request) logical.Expr {
				if len(r.Args)%2 != 0 {
					return r.WrongCount("2n (n > 0)")
				}
				return mapOf(r, elementsOf(r, 0, 2), elementsOf(r, 1, 2))
			},
			Kernel: Entries(func(r *expr.Row, l *expr.ListBuilder) error {
				for i, arg := range r.Vectors {
					if i%2 == 0 && arg.Type.IsFloating() && !r.Null(i) && r.Float(i) == 0 {
						l.AddValue(0, types.Value{}) // a key of -0.0 loses its sign
					} else {
						l.Add(i%2, arg, r.At)
					}
				}
				return nil
			})},
		{Usage: "map_from_arrays(keys, values)", Summary: "A map of two arrays of one length.", Kernel: Entries(pairArrays), Nulls: logical.Parts(pairedParts),
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return mapOf(r, elementType(r, 0), elementType(r, 1)) }, param.ArrayOrNull, param.ArrayOrNull)},
		{Usage: "map_from_entries(array)", Summary: "A map of an array of structs with two fields.", Kernel: Entries(unpackEntries), Nulls: fromEntriesNulls,
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				entry := elementType(r, 0)
				if entry.Kind != types.KindStruct || len(entry.Fields) != 2 {
					return r.WrongType(0, "an array of structs with two fields")
				}
				return mapOf(r, entry.Fields[0].Type, entry.Fields[1].Type)
			}, param.Array)},
		{Usage: "map_concat(map, ...)", Summary: "The entries of all the maps.", Nulls: logical.PartsOfAll,
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				if len(r.Args) == 0 {
					return logical.Loosened(mapOf(r, types.String, types.String), types.Field{Type: types.Map(types.String, types.String), NotNull: true})
				}
				return r.Call(r.Unify(r.Args))
			}, param.Map.Many()),
			Kernel: Entries(func(r *expr.Row, l *expr.ListBuilder) error {
				for i, arg := range r.Vectors {
					from, to := r.Bounds(i)
					l.AddRange(0, arg.Children[0], from, to)
					l.AddRange(1, arg.Children[1], from, to)
				}
				return nil
			})},
		mapPart("map_keys", "An array of the keys.", 0),
		mapPart("map_values", "An array of the values.", 1),
		{Usage: "map_entries(map)", Summary: "An array of structs with a key and a value.", Kernel: entriesKernel, Traits: logical.Safe, Nulls: logical.Parts(entriesParts),
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return r.Call(types.Array(types.Struct(r.TypeOf(0).Fields...))) }, param.MapOrNull)},
		{Usage: "map_contains_key(map, key)", Summary: "Whether the map has the key.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				return r.Apply("array_contains", r.Apply("map_keys", r.Args[0]), r.Args[1])
			}, param.Map, param.Any)},
	}
}

// mapPart defines map_keys or map_values. Spark takes it that any element of either may be NULL.
func mapPart(name, summary string, child int) expr.Scalar {
	return expr.Scalar{Usage: name + "(map)", Summary: summary, Traits: logical.Safe | logical.ReadsShared,
		Nulls:   logical.Parts(func(args []types.Field) types.Type { return types.ArrayOf(orNull(args[0].Type.Part(child))) }),
		Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return r.Call(types.Array(r.TypeOf(0).Fields[child].Type)) }, param.MapOrNull),
		Kernel: expr.Always(func(out *vector.Vector, args []*vector.Vector, n int) error {
			out.Slice(args[0], 0, n)
			out.Children = append(out.Children[:0], args[0].Children[child])
			return nil
		})}
}

func mapOf(r *expr.Request, key, value types.Type) logical.Expr {
	if expr.HasMap(key) || key.HasVariant() {
		return r.Mismatch(diag.InvalidMapKeyType.With(r.ShownCall(), key), "a key cannot be or hold a map or a variant")
	}
	return r.Call(types.Map(key, value))
}

// Entries is Lists for a function that makes new keys.
func Entries(f func(*expr.Row, *expr.ListBuilder) error) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		build := expr.Lists(f)(s)
		s = s.ForElementsOf(s.Type)
		if s.Mode.LastKeyWins {
			build = keepingLastValues(s, build)
		}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if err := build(out, args, n); err != nil || s.Limits.Cancelled() {
				return err
			}
			return checkKeys(s, out)
		}
	}
}

// keepingLastValues leaves one entry for each key that build makes: in the place of the first, with the value of the last.
func keepingLastValues(s *expr.Site, build expr.Kernel) expr.Kernel {
	all := []*vector.Vector{vector.New(s.Type)}
	pick := expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
		if r.Null(0) {
			return expr.ErrNull
		}
		set, keys := &l.Sets[0], r.Elements(0)
		set.Fill(r, 0)
		from, to := r.Bounds(0)
		for at := from; at < to; at++ {
			if set.First(keys, at) == at {
				end := sort.Search(len(set.Rows), func(i int) bool { return r.ElementOrder.Compare(keys, int(set.Rows[i]), keys, at) > 0 })
				l.Add(0, keys, at)
				l.Add(1, r.Vectors[0].Children[1], int(set.Rows[end-1]))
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
func checkKeys(s *expr.Site, maps *vector.Vector) error {
	keys := maps.Children[0]
	if slices.Contains(keys.Nulls, true) {
		return s.Fail(diag.NullMapKey.With(), "a map's key cannot be NULL")
	}
	var set expr.ElementSet
	for r := (expr.Row{Site: s, Vectors: []*vector.Vector{maps}}); r.At < maps.Len; r.At++ {
		set.Fill(&r, 0)
		for i := 1; i < len(set.Rows); i++ {
			if at := int(set.Rows[i]); r.ElementOrder.Compare(keys, int(set.Rows[i-1]), keys, at) == 0 {
				key := expr.Shorten(spell.Literal(keys.Type, keys.Value(at)))
				return s.Fail(diag.DuplicatedMapKey.With(key, "spark.sql.mapKeyDedupPolicy"), "the key %s is in a map twice", key)
			}
		}
	}
	return nil
}

func pairArrays(r *expr.Row, l *expr.ListBuilder) error {
	if r.Size(0) != r.Size(1) {
		return r.Fail(diag.MapKeyValueDiffSizes.With(), "there are %d keys and %d values", r.Size(0), r.Size(1))
	}
	for i := range r.Vectors {
		from, to := r.Bounds(i)
		l.AddRange(i, r.Elements(i), from, to)
	}
	return nil
}

func unpackEntries(r *expr.Row, l *expr.ListBuilder) error {
	if r.HasNullElement(0) {
		return expr.ErrNull
	}
	from, to := r.Bounds(0)
	for i, field := range r.Elements(0).Children {
		l.AddRange(i, field, from, to)
	}
	return nil
}

func entriesKernel(s *expr.Site) expr.Kernel {
	pairs := vector.New(s.Type.Fields[0].Type)
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		out.Slice(args[0], 0, n)
		out.Children = append(out.Children[:0], pairs)
		return makeStruct(pairs, args[0].Children, args[0].Children[0].Len)
	}
}
