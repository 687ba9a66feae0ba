package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func arrayFunctions() []Scalar {
	withElement := checked(func(r *Request) logical.Expr { return r.call(r.unifyElement(len(r.args) - 1)) }, anArray, anything)
	searched := func(result types.Type) resolver {
		return checked(func(r *Request) logical.Expr {
			if r.typeOf(1).Kind == types.KindNull {
				return r.mismatch("NULL_TYPE", "an argument is a NULL without a type")
			}
			r.needOrder(r.unifyElement(1))
			return r.call(result)
		}, anArray, anything)
	}
	return []Scalar{
		{op: logical.MakeArray, usage: "array(a, ...)", summary: "An array of the arguments.", traits: logical.TakesNulls | logical.NeverNull | logical.Safe,
			resolve: func(r *Request) logical.Expr { return r.call(types.Array(r.elementsOf(0, 1))) },
			kernel: lists(func(r *row, l *listBuilder) error {
				for _, arg := range r.args {
					l.add(0, arg, r.at)
				}
				return nil
			})},
		{usage: "size(a)", aliases: "cardinality", summary: "The number of elements or entries. That of NULL is -1 with ANSI mode off, unless spark.sql.legacy.sizeOfNull is false.",
			resolve: checked(func(r *Request) logical.Expr {
				if !r.settings.ANSI && r.settings.LegacySizeOfNull {
					return r.apply("coalesce", r.call(types.Int32), intLiteral(-1))
				}
				return r.call(types.Int32)
			}, only(&stringArray, types.KindMap)), kernel: ints(sizeOf), traits: logical.Safe | logical.ReadsShared},
		{usage: "array_size(array)", summary: "The number of elements.", resolve: returns(types.Int32, only(&stringArray)), kernel: ints(sizeOf), traits: logical.Safe | logical.ReadsShared},
		{usage: "array_contains(array, a)", summary: "Whether a is an element. NULL if it is not and an element is NULL.", resolve: searched(types.Bool), traits: logical.ReadsShared | logical.Safe | logical.MayBeNull,
			kernel: bools(func(r *row) (bool, error) {
				found := r.find() >= 0
				if !found && r.searchedHasNull() {
					return false, errNull
				}
				return found, nil
			})},
		{usage: "array_position(array, a)", summary: "Where a first is, counted from 1, or 0.", resolve: searched(types.Int64), traits: logical.ReadsShared | logical.Safe,
			kernel: ints(func(r *row) (int64, error) {
				from, _ := r.bounds(0)
				return int64(max(0, r.find()+1-from)), nil
			})},
		{usage: "array_append(array, a)", summary: "The array with a at its end.", resolve: withElement, traits: logical.TakesNulls | logical.Safe, evaluation: decidedByFirst(1),
			kernel: lists(func(r *row, l *listBuilder) error { return l.insert(r, r.size(0), 1) })},
		{usage: "array_prepend(array, a)", summary: "The array with a at its start.", resolve: withElement, traits: logical.TakesNulls | logical.Safe, evaluation: decidedByFirst(1),
			kernel: lists(func(r *row, l *listBuilder) error { return l.insert(r, 0, 1) })},
		{usage: "array_insert(array, i, a)", summary: "The array with a at i, counted from 1 or back from -1, padded with NULLs if need be.", traits: logical.TakesNulls,
			resolve: checked(func(r *Request) logical.Expr { return r.call(r.unifyElement(2)) }, anArray, anInt, anything), kernel: lists(insertElement), evaluation: decidedByFirst(2)},
		{usage: "array_remove(array, a)", summary: "The array without the elements that equal a.", resolve: withElement, traits: logical.Safe,
			kernel: filtered(func(r *row, at int) bool { return vector.Compare(r.elements(0), at, r.args[1], r.at) != 0 })},
		{usage: "array_compact(array)", summary: "The array without its NULLs.", resolve: keepsType(anArray), traits: logical.Safe,
			kernel: filtered(func(r *row, at int) bool { return !r.elements(0).IsNull(at) })},
		{usage: "array_repeat(a, n)", summary: "An array of n times a.", kernel: lists(repeatElement), traits: logical.TakesNulls,
			resolve: checked(func(r *Request) logical.Expr { return r.call(types.Array(r.typeOf(0))) }, anything, anInt)},
		{usage: "slice(array, from, count)", summary: "Some elements, counted from 1 or back from -1.", resolve: keepsType(anArray, anInt, anInt), kernel: lists(sliceArray), traits: logical.ReadsShared},
		{usage: "flatten(arrays)", summary: "The elements of an array of arrays.", kernel: lists(flatten), traits: logical.Safe | logical.MayBeNull,
			resolve: checked(func(r *Request) logical.Expr {
				if r.elementType(0).Kind != types.KindArray {
					return r.wrongType(0, "an array of arrays")
				}
				return r.call(r.elementType(0))
			}, anArray)},
		{usage: "arrays_zip(array, ...)", summary: "An array of structs with an element of each array, or NULL where it has ended.",
			resolve: checked(resolveZip, anArray.many()), kernel: zipKernel, traits: logical.Safe},
		{usage: "array_join(array, separator[, for_null])", summary: "The elements joined. NULLs are left out, or replaced.",
			resolve: returns(types.String, someStrings, aString, aString.maybe()), kernel: texts(joinElements), evaluation: reordered(2, 0, 1), traits: logical.Safe | logical.MayBeNull},
		{op: logical.Sequence, usage: "sequence(first, last[, step])", summary: "Integers, dates or timestamps from first to last.",
			resolve: checked(resolveSequence, anything, anything, anything.maybe()), kernel: lists(sequence)},
	}
}

func (r *Request) elementType(i int) types.Type { return r.typeOf(i).Fields[0].Type }

// unifyElement casts the first argument, an array, and another so that it could be an element. It returns the array's type.
func (r *Request) unifyElement(i int) types.Type {
	element, ok := r.rules().Wider(r.elementType(0), r.typeOf(i))
	if !ok {
		r.mismatch("ARRAY_FUNCTION_DIFF_TYPES", "%s cannot be an element of %s", r.typeOf(i), r.typeOf(0))
	}
	r.castArg(0, types.Array(element))
	r.castArg(i, element)
	return r.typeOf(0)
}

// elements returns the vector that holds an array's elements, or a map's keys.
func (r *row) elements(i int) *vector.Vector { return r.args[i].Children[0] }

func (r *row) size(i int) int {
	from, to := r.bounds(i)
	return to - from
}

func sizeOf(r *row) (int64, error) { return int64(r.size(0)), nil }

func (r *row) hasNullElement(i int) bool {
	from, to := r.bounds(i)
	return r.elements(i).Nulls != nil && slices.Contains(r.elements(i).Nulls[from:to], true)
}

// affordElements fails if the call may not make n more elements of the given size.
func (r *row) affordElements(n uint64, bytes int64) error {
	return r.afford(int64(min(n, mostValue)) * bytes)
}

// filtered is for a function that keeps some elements of its first argument.
func filtered(keep func(r *row, at int) bool) builder {
	return lists(func(r *row, l *listBuilder) error {
		for at, end := r.bounds(0); at < end; at++ {
			if keep(r, at) {
				l.add(0, r.elements(0), at)
			}
		}
		return nil
	})
}

// insert adds the elements of the first argument, with another argument at a position that may be beyond either end.
func (l *listBuilder) insert(r *row, position, arg int) error {
	if r.null(0) {
		return errNull
	}
	from, to := r.bounds(0)
	cut := max(from, min(from+position, to))
	l.addRange(0, r.elements(0), from, cut)
	l.addNulls(0, from+position-to)
	l.add(0, r.args[arg], r.at)
	l.addNulls(0, -position)
	l.addRange(0, r.elements(0), cut, to)
	return nil
}

// elementsOf is unifyEvery for the arguments of array and map, of which there may be none.
func (r *Request) elementsOf(first, step int) types.Type {
	if len(r.args) == 0 && r.settings.EmptyOfStrings {
		return types.String
	}
	return r.unifyEvery(first, step)
}

func insertElement(r *row, l *listBuilder) error {
	position := r.int(1)
	switch {
	case r.null(0) || r.null(1):
		return errNull
	case position == 0:
		return r.fail("INVALID_INDEX_OF_ZERO", "the first element has index 1, not 0")
	}
	if err := r.affordElements(uint64(max(position, -position)), 1); err != nil {
		return err
	}
	if position < 0 {
		if position += int64(r.size(0)) + 2; r.Mode.InsertBeforeLast {
			position--
		}
	}
	return l.insert(r, int(position-1), 2)
}

func repeatElement(r *row, l *listBuilder) error {
	if r.null(1) {
		return errNull
	}
	err := r.affordElements(uint64(max(0, r.int(1))), bytesOf(r.args[0], r.at, r.at+1))
	for i := int64(0); err == nil && i < r.int(1); i++ {
		l.add(0, r.args[0], r.at)
	}
	return err
}

func sliceArray(r *row, l *listBuilder) error {
	from, to := r.bounds(0)
	start, count := from+int(r.int(1))-1, int(r.int(2))
	switch {
	case r.int(1) == 0:
		return r.fail("INVALID_PARAMETER_VALUE.START", "the first element has index 1, not 0")
	case count < 0:
		return r.fail("INVALID_PARAMETER_VALUE.LENGTH", "a slice cannot have %d elements", count)
	case r.int(1) < 0:
		start = to + int(r.int(1))
	}
	if start >= from {
		l.addRange(0, r.elements(0), start, min(start+count, to))
	}
	return nil
}

func flatten(r *row, l *listBuilder) error {
	if r.hasNullElement(0) {
		return errNull
	}
	from, to := r.bounds(0)
	inner := r.elements(0)
	l.addRange(0, inner.Children[0], int(inner.Offsets[from]), int(inner.Offsets[to]))
	return nil
}

func resolveZip(r *Request) logical.Expr {
	fields := make([]types.Field, len(r.args))
	for i, arg := range r.args {
		fields[i] = types.Field{Name: nameOf(arg, "", i), Type: r.elementType(i)}
	}
	return r.call(types.Array(types.Struct(fields...)))
}

func zipKernel(s *site) kernel {
	fields := make([]listBuilder, len(s.Args))
	for i := range fields {
		fields[i] = listBuilder{out: &vector.Vector{}, limits: s.limits}
	}
	r := &row{site: s}
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		r.begin(out, args, n)
		structs := out.Children[0]
		for i := range fields {
			fields[i].out.Children, fields[i].pending[0].rows = structs.Children[i:i+1], fields[i].pending[0].rows[:0]
		}
		for ; r.at < n; r.at++ {
			longest := 0
			for i := 0; i < len(args) && !out.IsNull(r.at); i++ {
				longest = max(longest, r.size(i))
			}
			for i := 0; i < len(args) && longest > 0; i++ {
				from, to := r.bounds(i)
				fields[i].addRange(0, r.elements(i), from, to)
				fields[i].addNulls(0, longest-r.size(i))
			}
			structs.Len += longest
			out.Offsets[r.at+1] = int32(structs.Len)
		}
		for i := range fields {
			fields[i].flush(0)
		}
		return s.afford(0)
	}
}

func joinElements(r *row) ([]byte, error) {
	var forNull *vector.Vector
	if len(r.args) == 3 {
		forNull = r.args[2]
	}
	from, to := r.bounds(0)
	return r.join(r.str(1), forNull, stringRange{r.elements(0), from, to})
}
