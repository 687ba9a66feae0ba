package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
)

// preparation runs on the whole query, subqueries included.
var preparation = []rule{
	markHashedKeys,
	dropRepartitions,
	liftHints,
	inlineWith,
	simplifySubqueryConditions,
	pullUpCorrelations,
}

// level optimises one query level, and those under it, in the order of Spark's batches.
func (o *optimizer) level(n logical.Node) logical.Node {
	n = o.repeat(n, []rule{removeNoops, combineUnions})
	n = o.repeat(n, localRelations)
	n = o.once(n, []rule{rewriteUncorrelatedExists, optimizeSubqueries, replaceSetOperations, simplifyGrouping})
	n = o.repeat(n, operators)
	if inferred := o.once(n, []rule{inferFilters}); inferred != n {
		n = o.repeat(inferred, operators)
	}
	n = o.pushImpliedPredicates(n)
	n = o.once(n, []rule{prunePartitions, skipFiles, reorderByCost, removeSorts})
	n = o.repeat(n, localRelations)
	n = o.once(n, []rule{simplifyOneRowPlans, checkCrossJoins, rewritePredicateSubqueries})
	return o.once(o.repeat(n, tidying), []rule{limitRankedRows, checkExtent})
}

var localRelations = []rule{evaluateValues, propagateEmptiness}

var operators = []rule{
	pushProjectionThroughUnion,
	reorderJoins,
	joinStarsFirst,
	narrowOuterJoins,
	pushPredicates,
	pushSemiJoins,
	pruneColumns,
	extractFields,
	projectExtractedKeys,
	collapseRepartitions,
	collapseProjects,
	simplifyLimits,
	combineUnions,
	propagateEqualities,
	propagateLiterals,
	simplifyExpressions,
	pruneFilters,
	rewriteScalarSubqueries,
	removeAggregates,
	removeNoops,
}

// tidying leaves the joins as they are.
var tidying = []rule{pushPredicates, pruneColumns, collapseProjects, removeNoops}

// conclusion runs on the whole query, subqueries included.
var conclusion = []rule{
	finishForExecution,
	planForSpeed,
}
