package sparkplan

import (
	"regexp"
	"strings"

	"github.com/tenon-sql/tenon/internal/report/explain"
)

// printedJoins reads the joins from a physical plan as Spark prints it. The subqueries of dynamic
// partition pruning repeat a part of the plan, and a scan repeats those of the filter above it, so both are passed over.
func printedJoins(plan string) (joins []explain.Selection) {
	var (
		operator = regexp.MustCompile(`^([ :+|-]*)(?:\*\(\d+\) )?!?(\w+)(.*)`)
		joinType = regexp.MustCompile(`, (Inner|Cross|(?:Left|Right|Full)Outer|Left(?:Semi|Anti|Single)|ExistenceJoin)(?:[,(]|$)`)
		build    = regexp.MustCompile(` Build(Left|Right)(?:,|$)`)
	)
	skipBelow := len(plan)
	for _, line := range strings.Split(plan, "\n") {
		parts := operator.FindStringSubmatch(line)
		if parts == nil || len(parts[1]) > skipBelow {
			continue
		}
		skipBelow = len(plan)
		switch name, details := parts[2], parts[3]; name {
		case "SubqueryAdaptiveBroadcast", "SubqueryBroadcast":
			skipBelow = len(parts[1])
		case "FileScan":
			if _, filters, _ := strings.Cut(details, "DataFilters"); strings.Contains(strings.Split(filters, "Format: ")[0], "Subquery") {
				skipBelow = len(parts[1])
			}
		case "CartesianProduct":
			joins = append(joins, explain.Selection{Strategy: name})
		case "BroadcastHashJoin", "ShuffledHashJoin", "SortMergeJoin", "BroadcastNestedLoopJoin":
			joins = append(joins, explain.Selection{Strategy: name, Type: captured(joinType, details), Build: strings.ToLower(captured(build, details))})
		}
	}
	return joins
}

func captured(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
