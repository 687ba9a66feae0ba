package diag

// The classes for names and clauses.
var (
	AmbiguousLateralAlias           = &Class{"AMBIGUOUS_LATERAL_COLUMN_ALIAS", "42702", parameters{{"name", name}, {"n", plain}}}
	TableArgumentUnenclosed         = &Class{"INVALID_SQL_SYNTAX.INVALID_TABLE_FUNCTION_IDENTIFIER_ARGUMENT_MISSING_PARENTHESES", "42000", parameters{{"argumentName", name}}}
	AttributeShadowsInput           = &Class{"MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_APPEAR_IN_OPERATION", "XX000", parameters{{"missingAttributes", quoted}, {"input", quoted}, {"operator", plain}, {"operation", quoted}}}
	AttributeNotInInput             = &Class{"MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_MISSING_FROM_INPUT", "XX000", parameters{{"missingAttributes", quoted}, {"input", quoted}, {"operator", plain}}}
	MultiSourcesUnsupported         = &Class{"MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION", "42K0E", parameters{{"expr", quoted}}}
	TableValueAliasMismatch         = &Class{"NUM_TABLE_VALUE_ALIASES_MISMATCH", "42826", parameters{{"funcName", name}, {"aliasesNum", plain}, {"outColsNum", plain}}}
	UnresolvedAllInGroupBy          = &Class{"UNRESOLVED_ALL_IN_GROUP_BY", "42803", nil}
	LateralAliasInAggregate         = &Class{"UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC", "0A000", parameters{{"lca", name}, {"aggFunc", quoted}}}
	LateralAliasInWindow            = &Class{"UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW", "0A000", parameters{{"lca", name}, {"windowExpr", quoted}}}
	OuterColumnNotAllowed           = &Class{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED", "0A000", parameters{{"treeNode", plain}}}
	LateralAliasWithWindowAndHaving = &Class{"UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_AGGREGATE_WITH_WINDOW_AND_HAVING", "0A000", parameters{{"lca", name}}}
	AggregateOfOuterAndLocal        = &Class{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES", "0A000", parameters{{"function", plain}}}
	CorrelatedReference             = &Class{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE", "0A000", parameters{{"sqlExprs", quoted}}}
	SubqueryInLambda                = &Class{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION", "0A000", nil}
	SubqueryInValues                = &Class{"UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.SCALAR_SUBQUERY_IN_VALUES", "0A000", nil}
)
