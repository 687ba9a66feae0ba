package collections

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/expr/text"
	"github.com/tenon-sql/tenon/internal/logical"
)

// ArrayFunctions lists the functions that make, search and cut arrays.
func ArrayFunctions() []expr.Scalar {
	ofNull := types.Array(types.String) // what a NULL without a type is taken for
	withElement := expr.Checked(func(r *expr.Request) logical.Expr { return r.Call(unifyElement(r, 1, coerce.Rules.Tightest)) }, param.Array, param.Any)
	withComparedElement := expr.Checked(func(r *expr.Request) logical.Expr {
		t := unifyElement(r, 1, coerce.Rules.Tightest)
		r.NeedOrder(t)
		return r.Call(t)
	}, param.Array, param.Any)
	contains := expr.Checked(func(r *expr.Request) logical.Expr {
		if r.TypeOf(1).Kind == types.KindNull {
			return r.Mismatch(diag.NullType.With(r.ShownCall(), r.Written), "an argument is a NULL without a type")
		}
		r.NeedOrder(unifyElement(r, 1, coerce.Rules.Wider))
		return r.Call(types.Bool)
	}, param.Array, param.Any)
	position := expr.Checked(func(r *expr.Request) logical.Expr {
		r.NeedOrder(unifyElement(r, 1, coerce.Rules.Tightest))
		return r.Call(types.Int64)
	}, param.Array, param.Any)
	separator := param.Strictly(&types.String)
	return []expr.Scalar{
		{Op: logical.MakeArray, Usage: "array(a, ...)", Summary: "An array of the arguments.", Traits: logical.TakesNulls | logical.Safe, Nulls: arrayNulls,
			Resolve: func(r *expr.Request) logical.Expr { return r.Call(types.Array(elementsOf(r, 0, 1))) },
			Kernel: expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
				for _, arg := range r.Vectors {
					l.Add(0, arg, r.At)
				}
				return nil
			})},
		{Usage: "size(a)", Aliases: "cardinality", Summary: "The number of elements or entries. That of NULL is -1 with ANSI mode off, unless spark.sql.legacy.sizeOfNull is false.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				if !r.Settings.ANSI && r.Settings.LegacySizeOfNull {
					return r.Apply("coalesce", r.Call(types.Int32), expr.IntLiteral(-1))
				}
				return r.Call(types.Int32)
			}, param.Only(&ofNull, types.KindMap)), Kernel: expr.Ints(sizeOf), Traits: logical.Safe | logical.ReadsShared},
		{Usage: "array_size(array)", Summary: "The number of elements.", Resolve: expr.Returns(types.Int32, param.Only(&ofNull)), Kernel: expr.Ints(sizeOf), Traits: logical.Safe | logical.ReadsShared},
		{Usage: "array_contains(array, a)", Summary: "Whether a is an element. NULL if it is not and an element is NULL.", Resolve: contains, Traits: logical.ReadsShared | logical.Safe, Nulls: searchNulls(1),
			Kernel: expr.Bools(func(r *expr.Row) (bool, error) {
				found := r.Find() >= 0
				if !found && r.SearchedHasNull() {
					return false, expr.ErrNull
				}
				return found, nil
			})},
		{Usage: "array_position(array, a)", Summary: "Where a first is, counted from 1, or 0.", Resolve: position, Traits: logical.ReadsShared | logical.Safe,
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) {
				from, _ := r.Bounds(0)
				return int64(max(0, r.Find()+1-from)), nil
			})},
		{Usage: "array_append(array, a)", Summary: "The array with a at its end.", Resolve: withElement, Traits: logical.TakesNulls | logical.Safe, Nulls: logical.NullForFirst(1), Evaluation: expr.DecidedByFirst(1),
			Kernel: expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error { return insert(l, r, r.Size(0), 1) })},
		{Usage: "array_prepend(array, a)", Summary: "The array with a at its start.", Resolve: withElement, Traits: logical.TakesNulls | logical.Safe, Nulls: logical.NullForFirst(1), Evaluation: expr.DecidedByFirst(1),
			Kernel: expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error { return insert(l, r, 0, 1) })},
		{Usage: "array_insert(array, i, a)", Summary: "The array with a at i, counted from 1 or back from -1, padded with NULLs if need be.", Traits: logical.TakesNulls, Nulls: logical.NullForFirst(2),
			Resolve: expr.Checked(resolveInsert, param.Array, param.Any, param.Any), Kernel: expr.Lists(insertElement), Evaluation: expr.DecidedByFirst(2)},
		{Usage: "array_remove(array, a)", Summary: "The array without the elements that equal a.", Resolve: withComparedElement, Traits: logical.Safe, Nulls: logical.PartsOfFirst,
			Kernel: filtered(func(r *expr.Row, at int) bool {
				return r.ElementOrder.Compare(r.Elements(0), at, r.Vectors[1], r.At) != 0
			})},
		{Usage: "array_compact(array)", Summary: "The array without its NULLs.", Resolve: expr.KeepsType(param.ArrayOrNull), Traits: logical.Safe, Nulls: logical.Parts(compactParts),
			Kernel: filtered(func(r *expr.Row, at int) bool { return !r.Elements(0).IsNull(at) })},
		{Usage: "array_repeat(a, n)", Summary: "An array of n times a.", Kernel: expr.Lists(repeatElement), Traits: logical.TakesNulls, Nulls: repeatNulls,
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return r.Call(types.Array(r.TypeOf(0))) }, param.Any, param.ExactInt)},
		{Usage: "slice(array, from, count)", Summary: "Some elements, counted from 1 or back from -1.", Resolve: expr.KeepsType(param.ArrayOrNull, param.Int, param.Int), Kernel: expr.Lists(sliceArray), Traits: logical.ReadsShared, Nulls: logical.PartsOfFirst},
		{Usage: "flatten(arrays)", Summary: "The elements of an array of arrays.", Kernel: expr.Lists(flatten), Traits: logical.Safe, Nulls: flattenNulls,
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				if elementType(r, 0).Kind != types.KindArray {
					return r.WrongType(0, "an array of arrays")
				}
				return r.Call(elementType(r, 0))
			}, param.Array)},
		{Usage: "arrays_zip(array, ...)", Summary: "An array of structs with an element of each array, or NULL where it has ended.",
			Resolve: expr.Checked(resolveZip, param.ArrayOrNull.Many()), Kernel: zipKernel, Traits: logical.Safe, Nulls: logical.Parts(zipParts)},
		{Usage: "array_join(array, separator[, for_null])", Summary: "The elements joined. NULLs are left out, or replaced.",
			Resolve: expr.Returns(types.String, param.Strings, separator, separator.Maybe()), Kernel: expr.Texts(text.JoinElements), Evaluation: expr.Reordered(2, 0, 1), Traits: logical.Safe},
		{Op: logical.Sequence, Usage: "sequence(first, last[, step])", Summary: "Integers, dates or timestamps from first to last.", Nulls: logical.NoNullParts,
			Resolve: expr.Checked(resolveSequence, param.Any, param.Any, param.Any.Maybe()), Kernel: expr.Lists(sequence)},
	}
}

func elementType(r *expr.Request, i int) types.Type { return r.TypeOf(i).Fields[0].Type }

// unifyElement casts the first argument, an array, and another so that it could be an element. It returns the array's type.
func unifyElement(r *expr.Request, i int, meet func(coerce.Rules, types.Type, types.Type) (types.Type, bool)) types.Type {
	element, ok := meet(r.Rules(), elementType(r, 0), r.TypeOf(i))
	if !ok {
		r.Mismatch(diag.ArrayFunctionDiffTypes.With(r.ShownCall(), r.Written, `"ARRAY"`, r.TypeOf(0), r.TypeOf(i)), "%s cannot be an element of %s", r.TypeOf(i), r.TypeOf(0))
	}
	r.CastArg(0, types.Array(element))
	r.CastArg(i, element)
	return r.TypeOf(0)
}

func resolveInsert(r *expr.Request) logical.Expr {
	passPosition(r, 1)
	return r.Call(unifyElement(r, 2, coerce.Rules.Tightest))
}

func sizeOf(r *expr.Row) (int64, error) { return int64(r.Size(0)), nil }

// filtered is for a function that keeps some elements of its first argument.
func filtered(keep func(r *expr.Row, at int) bool) expr.Builder {
	return expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
		for at, end := r.Bounds(0); at < end; at++ {
			if keep(r, at) {
				l.Add(0, r.Elements(0), at)
			}
		}
		return nil
	})
}

// insert adds the elements of the first argument, with another argument at a position that may be beyond either end.
func insert(l *expr.ListBuilder, r *expr.Row, position, arg int) error {
	if r.Null(0) {
		return expr.ErrNull
	}
	from, to := r.Bounds(0)
	cut := max(from, min(from+position, to))
	l.AddRange(0, r.Elements(0), from, cut)
	l.AddNulls(0, from+position-to)
	l.Add(0, r.Vectors[arg], r.At)
	l.AddNulls(0, -position)
	l.AddRange(0, r.Elements(0), cut, to)
	return nil
}

// elementsOf is UnifyEvery for the arguments of array and map, of which there may be none.
func elementsOf(r *expr.Request, first, step int) types.Type {
	if len(r.Args) == 0 && r.Settings.EmptyOfStrings {
		return types.String
	}
	return r.UnifyEvery(first, step)
}

func insertElement(r *expr.Row, l *expr.ListBuilder) error {
	position := r.Int(1)
	switch {
	case r.Null(0) || r.Null(1):
		return expr.ErrNull
	case position == 0:
		return r.Fail(diag.InvalidIndexOfZero.With(), "the first element has index 1, not 0")
	}
	if err := r.AffordElements(uint64(max(position, -position)), 1); err != nil {
		return err
	}
	if position < 0 {
		if position += int64(r.Size(0)) + 2; r.Mode.InsertBeforeLast {
			position--
		}
	}
	return insert(l, r, int(position-1), 2)
}

func repeatElement(r *expr.Row, l *expr.ListBuilder) error {
	if r.Null(1) {
		return expr.ErrNull
	}
	err := r.AffordElements(uint64(max(0, r.Int(1))), expr.BytesOf(r.Vectors[0], r.At, r.At+1))
	for i := int64(0); err == nil && i < r.Int(1); i++ {
		l.Add(0, r.Vectors[0], r.At)
	}
	return err
}

func sliceArray(r *expr.Row, l *expr.ListBuilder) error {
	from, to := r.Bounds(0)
	start, count := from+int(r.Int(1))-1, int(r.Int(2))
	switch {
	case r.Int(1) == 0:
		return r.Fail(diag.InvalidStart.With("start", r.Name), "the first element has index 1, not 0")
	case count < 0:
		return r.Fail(diag.InvalidLength.With("length", r.Name, count), "a slice cannot have %d elements", count)
	case r.Int(1) < 0:
		start = to + int(r.Int(1))
	}
	if start >= from {
		l.AddRange(0, r.Elements(0), start, min(start+count, to))
	}
	return nil
}

func flatten(r *expr.Row, l *expr.ListBuilder) error {
	if r.HasNullElement(0) {
		return expr.ErrNull
	}
	from, to := r.Bounds(0)
	inner := r.Elements(0)
	l.AddRange(0, inner.Children[0], int(inner.Offsets[from]), int(inner.Offsets[to]))
	return nil
}

func resolveZip(r *expr.Request) logical.Expr {
	fields := make([]types.Field, len(r.Args))
	for i, arg := range r.Args {
		fields[i] = types.Field{Name: nameOf(arg, "", i), Type: elementType(r, i)}
	}
	return r.Call(types.Array(types.Struct(fields...)))
}

func zipKernel(s *expr.Site) expr.Kernel {
	fields := make([]*expr.ListBuilder, len(s.Args))
	for i := range fields {
		fields[i] = expr.NewListBuilder(s)
	}
	r := &expr.Row{Site: s}
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		r.Begin(out, args, n)
		structs := out.Children[0]
		for i := range fields {
			fields[i].Begin(structs.Children[i : i+1])
		}
		for ; r.At < n; r.At++ {
			longest := 0
			for i := 0; i < len(args) && !out.IsNull(r.At); i++ {
				longest = max(longest, r.Size(i))
			}
			for i := 0; i < len(args) && longest > 0; i++ {
				from, to := r.Bounds(i)
				fields[i].AddRange(0, r.Elements(i), from, to)
				fields[i].AddNulls(0, longest-r.Size(i))
			}
			structs.Len += longest
			out.Offsets[r.At+1] = int32(structs.Len)
		}
		for i := range fields {
			fields[i].Flush(0)
		}
		return s.Afford(0)
	}
}
