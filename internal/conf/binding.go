package conf

// Binding holds the settings that say what the names and clauses of a query mean.
type Binding struct {
	// These say what a number or an alias means in GROUP BY and ORDER BY.
	GroupByOrdinal, OrderByOrdinal, GroupByAliases bool
	// LegacySetPrecedence makes INTERSECT bind no tighter than UNION.
	LegacySetPrecedence bool
	// LegacyHaving reads HAVING without GROUP BY as WHERE.
	LegacyHaving bool
}

var defaultBinding = Binding{GroupByOrdinal: true, OrderByOrdinal: true, GroupByAliases: true}

func (s *Binding) fields() []field {
	d := defaultBinding
	return []field{
		{"spark.sql.groupByOrdinal", "a number in GROUP BY is a position in the select list", boolean(&s.GroupByOrdinal, d.GroupByOrdinal)},
		{"spark.sql.orderByOrdinal", "a number in ORDER BY is a position in the select list", boolean(&s.OrderByOrdinal, d.OrderByOrdinal)},
		{"spark.sql.groupByAliases", "GROUP BY may use the select list's aliases", boolean(&s.GroupByAliases, d.GroupByAliases)},
		{"spark.sql.legacy.setopsPrecedence.enabled", "INTERSECT binds no tighter than UNION", boolean(&s.LegacySetPrecedence, d.LegacySetPrecedence)},
		{"spark.sql.legacy.parser.havingWithoutGroupByAsWhere", "HAVING without GROUP BY means WHERE", boolean(&s.LegacyHaving, d.LegacyHaving)},
	}
}
