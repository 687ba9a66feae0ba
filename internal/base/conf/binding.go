package conf

import (
	"fmt"
	"math"
	"strconv"
)

// The keys that messages name.
const (
	WithPrecedenceKey = "spark.sql.legacy.ctePrecedencePolicy"
	NamedArgumentsKey = "spark.sql.allowNamedFunctionArguments"
	IgnoreHintsKey    = "spark.sql.optimizer.disableHints"
)

// DefaultRecursionRows is the default of RecursionRows.
const DefaultRecursionRows = 1_000_000

// Binding holds the settings that say what the names and clauses of a query mean.
type Binding struct {
	// These say what a number or an alias means in GROUP BY and ORDER BY.
	GroupByOrdinal, OrderByOrdinal, GroupByAliases bool
	// LegacySetPrecedence makes INTERSECT bind no tighter than UNION.
	LegacySetPrecedence bool
	// LegacyHaving reads HAVING without GROUP BY as WHERE.
	LegacyHaving bool
	// LateOrdinals lets a number in ORDER BY count on past the select list, into the columns that the other keys use.
	LateOrdinals bool

	NoLateralAliases, IgnoreHints    bool
	CountOfNothing, CountOfTableStar bool
	CollatedMapKeys                  bool
	NoNamedArguments                 bool

	// KeepInInJoins tests an uncorrelated IN within the condition of a join, where it can be NULL.
	KeepInInJoins bool

	// WithPrecedence says which of two nested WITH queries of one name is meant.
	WithPrecedence Policy
	// These bound WITH RECURSIVE. No bound is math.MaxInt64.
	RecursionLevels, RecursionRows int64
}

var defaultBinding = Binding{GroupByOrdinal: true, OrderByOrdinal: true, GroupByAliases: true, RecursionLevels: 100, RecursionRows: DefaultRecursionRows}

func (s *Binding) fields() []field {
	d := defaultBinding
	return []field{
		{"spark.sql.groupByOrdinal", "a number in GROUP BY is a position in the select list", boolean(&s.GroupByOrdinal, d.GroupByOrdinal)},
		{"spark.sql.orderByOrdinal", "a number in ORDER BY is a position in the select list", boolean(&s.OrderByOrdinal, d.OrderByOrdinal)},
		{"spark.sql.groupByAliases", "GROUP BY may use the select list's aliases", boolean(&s.GroupByAliases, d.GroupByAliases)},
		{"spark.sql.legacy.setopsPrecedence.enabled", "INTERSECT binds no tighter than UNION", boolean(&s.LegacySetPrecedence, d.LegacySetPrecedence)},
		{"spark.sql.legacy.parser.havingWithoutGroupByAsWhere", "HAVING without GROUP BY means WHERE", boolean(&s.LegacyHaving, d.LegacyHaving)},
		{"spark.sql.prioritizeOrdinalResolutionInSort.enabled", "a number in ORDER BY counts only the select list", negated(&s.LateOrdinals)},
		{"spark.sql.lateralColumnAlias.enableImplicitResolution", "the select list may use its own earlier aliases", negated(&s.NoLateralAliases)},
		{NamedArgumentsKey, "a call may name its arguments, as in f(x => 1)", negated(&s.NoNamedArguments)},
		{CollatedMapKeysKey, "the keys of a stored map may have a collation", flag(&s.CollatedMapKeys)},
		{"spark.sql.optimizer.optimizeUncorrelatedInSubqueriesInJoinCondition.enabled", "an uncorrelated IN in ON becomes a join, and so is never NULL", negated(&s.KeepInInJoins)},
		{IgnoreHintsKey, "hints have no effect", flag(&s.IgnoreHints)},
		{"spark.sql.legacy.allowParameterlessCount", "count() is allowed, and is 0", flag(&s.CountOfNothing)},
		{"spark.sql.legacy.allowStarWithSingleTableIdentifierInCount", "count(t.*) counts the rows of t without a NULL", flag(&s.CountOfTableStar)},
		{WithPrecedenceKey, "of two nested WITH queries with one name, LEGACY takes the outer and EXCEPTION fails", policy(&s.WithPrecedence)},
		{"spark.sql.cteRecursionLevelLimit", "most levels of a recursive query; -1 for any number", bound(&s.RecursionLevels, d.RecursionLevels)},
		{"spark.sql.cteRecursionRowLimit", "rows at which a recursive query without a LIMIT fails; -1 for never", bound(&s.RecursionRows, d.RecursionRows)},
	}
}

// bound is a whole number, or -1 for no bound.
func bound(place *int64, initial int64) access {
	parse := func(text string) (int64, error) {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return 0, fmt.Errorf("%q is not a whole number up to %d", text, math.MaxInt32)
		} else if n == -1 {
			return math.MaxInt64, nil
		}
		return n, nil
	}
	return typed(place, initial, parse, func(n int64) string {
		if n == math.MaxInt64 {
			return "-1"
		}
		return formatInt(n)
	})
}

// CollatedMapKeysKey is the key of CollatedMapKeys.
const CollatedMapKeysKey = "spark.sql.collation.allowInMapKeys"
