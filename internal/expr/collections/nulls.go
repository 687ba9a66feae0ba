package collections

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// This file holds the logical.NullRule of each function that has its own.

func orNull(f types.Field) types.Field {
	f.NotNull = false
	return f
}

// either is the nullability of every step-th argument, from the first given.
func either(in logical.Inference, t types.Type, first, step int) types.Field {
	result := types.Either(t)
	for i := first; i < len(in.Args); i += step {
		result = result.Or(in.Arg(i))
	}
	return result
}

func arrayNulls(in logical.Inference) types.Field {
	return types.Field{Type: types.ArrayOf(either(in, in.Type.Part(0).Type, 0, 1)), NotNull: true}
}

func mapNulls(in logical.Inference) types.Field {
	return types.Field{Type: types.MapOf(either(in, in.Type.Part(0).Type, 0, 2), either(in, in.Type.Part(1).Type, 1, 2)), NotNull: true}
}

// structNulls lets a field keep the metadata of the column that fills it.
func structNulls(in logical.Inference) types.Field {
	fields := make([]types.Field, len(in.Args))
	for i, arg := range in.Args {
		fields[i] = in.Scope.Of(arg)
	}
	return types.Field{Type: types.Struct(fields...), NotNull: true}
}

// elementNulls is for a function that picks a map's value or an array's element. position turns an index into one
// from 0. Spark looks into array(...) for a literal index, and at the array's type only for one that is not constant.
// failsBeyond is for element_at alone: a[i] fails too, but not once a rewrite has found that a is array(...) and i a literal.
func elementNulls(position func(index, length int64) int64, failsBeyond bool) logical.NullRule {
	return func(in logical.Inference) types.Field {
		if in.Args[0].DataType().Kind == types.KindMap {
			return orNull(in.Arg(0).Type.Part(1))
		}
		fails := failsBeyond && in.ANSI
		index, isLiteral := in.Args[1].(*logical.Literal)
		if listed, ok := logical.AsCall(in.Args[0], logical.MakeArray); ok && isLiteral && !index.Value.Null && listed.Assumed == nil {
			picked, notNull := types.Either(in.Type), fails
			for i, e := range listed.Args {
				element := in.Scope.Of(e)
				if picked = picked.Or(element); int64(i) == position(index.Value.Int, int64(len(listed.Args))) {
					notNull = element.NotNull
				}
			}
			picked.NotNull = notNull
			return picked
		}
		array := in.Arg(0)
		element := array.Type.Part(0)
		element.NotNull = element.NotNull && array.NotNull && fails && logical.UsesColumns(in.Args[1]) && in.NotNull(in.Args[1])
		return element
	}
}

func positionFromZero(index, _ int64) int64 { return index }

func positionFromOne(index, length int64) int64 {
	if index < 0 {
		return length + index
	}
	return index - 1
}

func elementParts(args []types.Field) types.Type { return args[0].Type.Part(0).Type }

// searchNulls is for a test that is NULL if it meets a NULL among the elements of the first so many arguments.
func searchNulls(arrays int) logical.NullRule {
	return func(in logical.Inference) types.Field {
		for i := range arrays {
			if array := in.Arg(i); !array.NotNull || !array.Type.Part(0).NotNull {
				return in.Whole(false)
			}
		}
		return in.Whole(in.NotNull(in.Args[arrays:]...))
	}
}

func compactParts(args []types.Field) types.Type {
	return types.ArrayOf(types.Field{Type: elementParts(args), NotNull: true})
}

func repeatNulls(in logical.Inference) types.Field {
	return types.Field{Type: types.ArrayOf(in.Arg(0)), NotNull: in.NotNull(in.Args[1])}
}

func flattenNulls(in logical.Inference) types.Field {
	outer := in.Arg(0)
	inner := outer.Type.Part(0)
	inner.NotNull = inner.NotNull && outer.NotNull
	return inner
}

// zipParts has a struct for each position, with NULL for an array that has ended.
func zipParts(args []types.Field) types.Type {
	fields := make([]types.Field, len(args))
	for i, array := range args {
		fields[i] = orNull(array.Type.Part(0))
	}
	return types.ArrayOf(types.Field{Type: types.Struct(fields...), NotNull: true})
}

// keyedZipParts is zipParts where the first array, a map's keys, is as long as any.
func keyedZipParts(args []types.Field) types.Type {
	zipped := zipParts(args)
	zipped.Fields[0].Type.Fields[0].NotNull = true
	return zipped
}

// intersectionParts has NULL only if both arrays do.
func intersectionParts(args []types.Field) types.Type {
	a, b := args[0].Type.Part(0), args[1].Type.Part(0)
	element := a.Or(b)
	element.NotNull = a.NotNull || b.NotNull
	return types.ArrayOf(element)
}

func pairedParts(args []types.Field) types.Type {
	return types.MapOf(args[0].Type.Part(0), args[1].Type.Part(0))
}

func fromEntriesNulls(in logical.Inference) types.Field {
	entry := flattenNulls(in)
	entry.Type = types.MapOf(entry.Type.Part(0), entry.Type.Part(1))
	return entry
}

func entriesParts(args []types.Field) types.Type {
	return types.ArrayOf(types.Field{Type: types.Struct(args[0].Type.Part(0), args[0].Type.Part(1)), NotNull: true})
}

func lookedUpParts(args []types.Field) types.Type { return types.ArrayOf(orNull(args[0].Type.Part(1))) }

// lambdaOver returns the first argument, and the result of the lambda that is applied to its elements or entries.
func lambdaOver(in logical.Inference) (collection, result types.Field) {
	collection = in.Arg(0)
	second := types.Either(types.Int32)
	if collection.Type.Kind == types.KindMap {
		second = collection.Type.Part(1)
	}
	return collection, in.Lambda(1, collection.Type.Part(0), second)
}

// transformNulls is for a function that replaces the elements, or the values.
func transformNulls(in logical.Inference) types.Field {
	collection, result := lambdaOver(in)
	collection.Type.Fields = slices.Clone(collection.Type.Fields)
	collection.Type.Fields[len(collection.Type.Fields)-1] = result
	return collection
}

func filterNulls(in logical.Inference) types.Field { return in.Arg(0) }

func quantifierNulls(in logical.Inference) types.Field {
	array, test := lambdaOver(in)
	return in.Whole(array.NotNull && test.NotNull)
}

// foldNulls keeps the parts of the starting value if a step adds no NULL to them. If it does, a further step may move it.
func foldNulls(in logical.Inference) types.Field {
	if len(in.Type.Fields) > 0 {
		start := orNull(in.Arg(1))
		if next := in.Lambda(2, start, in.Arg(0).Type.Part(0)); start.Covers(next) {
			return start
		}
	}
	return in.Whole(false)
}
