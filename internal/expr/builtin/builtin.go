// Package builtin assembles the functions that every session has.
package builtin

import (
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/arithmetic"
	"github.com/tenon-sql/tenon/internal/expr/collections"
	"github.com/tenon-sql/tenon/internal/expr/csv"
	"github.com/tenon-sql/tenon/internal/expr/dates"
	"github.com/tenon-sql/tenon/internal/expr/declared"
	"github.com/tenon-sql/tenon/internal/expr/encodings"
	"github.com/tenon-sql/tenon/internal/expr/environment"
	"github.com/tenon-sql/tenon/internal/expr/json"
	"github.com/tenon-sql/tenon/internal/expr/maths"
	"github.com/tenon-sql/tenon/internal/expr/regex"
	"github.com/tenon-sql/tenon/internal/expr/tables"
	"github.com/tenon-sql/tenon/internal/expr/text"
	"github.com/tenon-sql/tenon/internal/expr/variants"
	"github.com/tenon-sql/tenon/internal/expr/xml"
)

var registry = expr.NewRegistry(Families)

// Registry returns the registry of the built-in functions.
func Registry() *expr.Registry { return registry }

// Families lists them in the order of the reference.
func Families() []expr.Family {
	return []expr.Family{
		expr.Scalars("Logic and comparison", expr.LogicFunctions()),
		expr.Scalars("Arithmetic", arithmetic.Functions()),
		expr.Scalars("Conditions", expr.ConditionalFunctions()),
		expr.Scalars("Casts", expr.CastFunctions(), declared.Functions()),
		expr.Scalars("Rounding", maths.RoundingFunctions()),
		expr.Scalars("Mathematics", maths.Functions()),
		expr.Scalars("Bits", maths.BitFunctions(), maths.BitmapFunctions()),
		expr.Scalars("Random values", maths.RandomFunctions()),
		expr.Scalars("Hashes", encodings.HashFunctions()),
		expr.Scalars("Strings", text.Functions()),
		expr.Scalars("Parts of strings", text.SubstringFunctions()),
		expr.Scalars("Searching strings", text.SearchFunctions()),
		expr.Scalars("Regular expressions", regex.Functions()),
		expr.Scalars("Numbers as text", text.NumberFunctions()),
		expr.Scalars("Encodings", encodings.Functions()),
		expr.Scalars("URLs", encodings.URLFunctions()),
		expr.Scalars("JSON", json.Functions()),
		expr.Scalars("CSV", csv.Functions()),
		expr.Scalars("XML", xml.Functions(), xml.PathFunctions()),
		expr.Scalars("Variants", variants.Functions()),
		expr.Scalars("Fields of dates and timestamps", dates.FieldFunctions()),
		expr.Scalars("Date arithmetic", dates.ArithmeticFunctions()),
		expr.Scalars("Dates as text", dates.TextFunctions()),
		expr.Scalars("Clocks and zones", dates.ClockFunctions()),
		expr.Scalars("Times of day", dates.TimeFunctions()),
		expr.Scalars("Windows of time", dates.WindowFunctions()),
		expr.Scalars("Making dates and intervals", dates.MakingFunctions()),
		expr.Scalars("Structs and elements", collections.AccessFunctions()),
		expr.Scalars("Arrays", collections.ArrayFunctions()),
		expr.Scalars("Arrays in order and as sets", collections.ArraySetFunctions()),
		expr.Scalars("Maps", collections.MapFunctions()),
		expr.Scalars("Lambdas", collections.LambdaFunctions()),
		expr.Scalars("The session", environment.Functions(), environment.InputFunctions()),
		aggregates.Family(),
		aggregates.SummaryFamily(),
		aggregates.WindowFamily(),
		tables.Family(),
	}
}
