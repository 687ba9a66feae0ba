package conf

// Parsing holds the settings that change how SQL is read. All are false by default.
type Parsing struct {
	// These three count only in ANSI mode.
	DoubleQuotedNames, ReservedKeywords, JoinBeforeComma bool

	VerbatimStrings, AdjacentQuotesJoin bool
	BangIsNot, ExponentIsDecimal        bool
	RegexColumns                        bool

	NoPipes, NoScripting, ContinueHandlers bool
}

func (s *Parsing) fields() []field {
	return []field{
		{"spark.sql.ansi.doubleQuotedIdentifiers", `in ANSI mode, "a" is a name and not a string`, flag(&s.DoubleQuotedNames)},
		{"spark.sql.ansi.enforceReservedKeywords", "in ANSI mode, a reserved word is a name only in quotes", flag(&s.ReservedKeywords)},
		{"spark.sql.ansi.relationPrecedence", "in ANSI mode, JOIN binds more tightly than a comma", flag(&s.JoinBeforeComma)},
		{"spark.sql.parser.escapedStringLiterals", "the backslashes in a string are kept", flag(&s.VerbatimStrings)},
		{"spark.sql.parser.quotedRegexColumnNames", "a quoted name in the select list is a regular expression for columns", flag(&s.RegexColumns)},
		{"spark.sql.legacy.consecutiveStringLiterals.enabled", "'a''b' is ab, not a'b", flag(&s.AdjacentQuotesJoin)},
		{"spark.sql.legacy.bangEqualsNot", "! may stand wherever NOT does", flag(&s.BangIsNot)},
		{"spark.sql.legacy.exponentLiteralAsDecimal.enabled", "1E3 is a decimal, not a double", flag(&s.ExponentIsDecimal)},
		{"spark.sql.operatorPipeSyntaxEnabled", "a query may use the pipe operator |>", negated(&s.NoPipes)},
		{"spark.sql.scripting.enabled", "a statement may be a BEGIN ... END block", negated(&s.NoScripting)},
		{"spark.sql.scripting.continueHandlerEnabled", "a block may declare a CONTINUE handler", flag(&s.ContinueHandlers)},
	}
}
