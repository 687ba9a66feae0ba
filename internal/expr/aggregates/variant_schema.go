package aggregates

import (
	"unsafe"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func variantFunctions() []Function {
	return []Function{
		{Usage: "schema_of_variant_agg(v)", Summary: "The narrowest type that holds all the variants, as text.",
			Least: 1, Most: 1, Check: resolveVariantSchema, Reduce: reduceVariantSchema, Empty: always(types.Value{Str: "VOID"}),
			Traits: logical.Safe | logical.Collects},
	}
}

// refuseVariants is for a call that compares its arguments: equal variants may have different bytes.
func (r *Request) refuseVariants() {
	for i := range r.Args {
		r.Require(i, !r.TypeOf(i).HasVariant(), "of a type without a VARIANT")
	}
}

func resolveVariantSchema(r *Request) types.Type {
	r.Require(0, r.TypeOf(0).Kind == types.KindVariant || r.TypeOf(0).Kind == types.KindNull, "a VARIANT")
	r.cast(0, types.Variant)
	return types.String
}

func reduceVariantSchema(call Call) *Reducer {
	return &Reducer{idempotent: true, Args: call.Args, New: func() State { return new(variantSchemas) },
		Finish: func(s State, groups []int32, out *vector.Vector) error {
			s.(*variantSchemas).write(groups, out, (*variant.Schema).AppendSQL)
			return nil
		}}
}

type variantSchemas struct {
	schemas   []variant.Schema
	partBytes int64
}

func (s *variantSchemas) Grow(n int) {
	s.schemas = append(s.schemas, make([]variant.Schema, max(0, n-len(s.schemas)))...)
}

func (s *variantSchemas) Clear() {
	clear(s.schemas)
	s.schemas, s.partBytes = s.schemas[:0], 0
}

func (s *variantSchemas) Update(groups []int32, args []*vector.Vector) {
	for i, group := range groups {
		if !args[0].IsNull(i) {
			s.partBytes += s.schemas[group].Add(variant.Open(args[0].StringAt(i)))
		}
	}
}

func (s *variantSchemas) Combine(groups []int32, src State, from []int32) {
	for i, group := range groups {
		s.partBytes += s.schemas[group].Merge(&src.(*variantSchemas).schemas[from[i]])
	}
}

func (s *variantSchemas) Columns() []types.Type { return []types.Type{types.Binary} }

func (s *variantSchemas) Save(groups []int32, out []*vector.Vector) {
	s.write(groups, out[0], (*variant.Schema).AppendSaved)
}

func (s *variantSchemas) write(groups []int32, out *vector.Vector, spell func(*variant.Schema, []byte) []byte) {
	out.Reset(len(groups))
	var room []byte
	for i, group := range groups {
		room = spell(&s.schemas[group], room[:0])
		out.Strings()[i] = out.Keep(vector.View(room))
	}
}

func (s *variantSchemas) Load(saved []*vector.Vector) {
	s.Clear()
	s.Grow(saved[0].Len)
	for i := range s.schemas {
		s.partBytes += s.schemas[i].Load(saved[0].StringAt(i))
	}
}

func (s *variantSchemas) Bytes() int64 {
	return s.partBytes + int64(cap(s.schemas))*int64(unsafe.Sizeof(variant.Schema{}))
}
