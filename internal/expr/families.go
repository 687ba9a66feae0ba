package expr

// Families lists the scalar functions.
func Families() []Family {
	return []Family{
		Scalars("Logic and comparison", logicFunctions()),
		Scalars("Arithmetic", arithmeticFunctions()),
		Scalars("Conditions", conditionalFunctions()),
		Scalars("Casts", castFunctions(), declaredFunctions()),
		Scalars("Rounding", roundingFunctions()),
		Scalars("Mathematics", mathFunctions()),
		Scalars("Bits", bitFunctions()),
		Scalars("Random values", randomFunctions()),
		Scalars("Hashes", hashFunctions()),
		Scalars("Strings", stringFunctions()),
		Scalars("Parts of strings", substringFunctions()),
		Scalars("Searching strings", searchFunctions()),
		Scalars("Regular expressions", regexFunctions()),
		Scalars("Numbers as text", numberTextFunctions()),
		Scalars("Encodings", encodingFunctions()),
		Scalars("URLs", urlFunctions()),
		Scalars("JSON", jsonFunctions()),
		Scalars("Fields of dates and timestamps", dateFieldFunctions()),
		Scalars("Date arithmetic", dateArithmeticFunctions()),
		Scalars("Dates as text", dateTextFunctions()),
		Scalars("Clocks and zones", clockFunctions()),
		Scalars("Making dates and intervals", makingFunctions()),
		Scalars("Structs and elements", accessFunctions()),
		Scalars("Arrays", arrayFunctions()),
		Scalars("Arrays in order and as sets", arraySetFunctions()),
		Scalars("Maps", mapFunctions()),
		Scalars("Lambdas", lambdaFunctions()),
	}
}
