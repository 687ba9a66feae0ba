package syntax

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// clauseKeywords are the words offered as corrections of a misspelt one.
var clauseKeywords = strings.Fields(`SELECT FROM WHERE GROUP HAVING ORDER LIMIT JOIN INNER LEFT RIGHT
	OUTER CROSS UNION EXCEPT INTERSECT DISTINCT BETWEEN USING VALUES WITH CREATE INSERT EXPLAIN DESCRIBE`)

var keywords = append(strings.Fields(`ALL AND ANTI ANY AS ASC BY CASE CAST CUBE CURRENT DATE DESC DIRECTORY
	DROP ELSE END ESCAPE EXISTS FALSE FILTER FIRST FOLLOWING FULL FUNCTIONS GROUPING IF ILIKE IN INTERVAL
	INTO IS LAST LATERAL LIKE NATURAL NOT NULL NULLS OFFSET ON OPTIONS OR OVER OVERWRITE PARTITION
	PARTITIONED PIVOT PRECEDING RANGE RECURSIVE REPLACE RESET RLIKE ROLLUP ROW ROWS SEMI SET SETS SHOW TABLE TABLES
	TEMPORARY THEN TIMESTAMP TRUE UNBOUNDED UNPIVOT VIEW WHEN WINDOW`), clauseKeywords...)

// commandKeywords are those of the statements that are not queries.
const commandKeywords = `ADD ALTER ANALYZE BUCKETS CACHE CASCADE CATALOG CLEAR CLUSTER CLUSTERED COLUMN COLUMNS COMMENT COMPUTE
	DATABASE DATABASES DBPROPERTIES DECLARE DEFAULT DISTRIBUTE EXECUTE EXTENDED EXTERNAL FUNCTION GLOBAL IDENTIFIER IMMEDIATE
	JAR LAZY LOCATION MSCK NAMESPACE NAMESPACES PARTITIONS RECOVER REFRESH RENAME REPAIR RETURN RETURNS SCHEMA SCHEMAS
	SORTED STATISTICS STORED TBLPROPERTIES TO TRUNCATE UNCACHE UNSET USE VAR VARIABLE VIEWS
	DELETE DETAIL HISTORY MATCHED MERGE SOURCE TARGET UPDATE VERSION
	AGGREGATE BEGIN CONDITION ELSEIF EXTEND HANDLER ITERATE LEAVE LOOP REPEAT SQLEXCEPTION SQLSTATE UNTIL WHILE`

// Keywords returns the words of the grammar in order, for completion.
func Keywords() []string {
	return slices.Compact(slices.Sorted(slices.Values(append(strings.Fields(commandKeywords), keywords...))))
}

// isSlip reports whether word is keyword with one letter wrong or two swapped.
func isSlip(word, keyword string) bool {
	if len(word) > len(keyword)+1 {
		return false
	}
	sorted := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	distance := levenshtein.ComputeDistance(word, keyword)
	return distance == 1 || distance == 2 && slices.Equal(sorted(word), sorted(keyword))
}

// startsClause reports whether the next word begins a clause or a join, and so
// is not an alias written without AS. Spark reserves almost no word, so most
// count only when what they introduce follows.
func (p *parser) startsClause() bool {
	next := p.peek(1)
	switch p.peek(0).key {
	case "FROM", "WHERE", "HAVING", "SELECT", "UNION", "EXCEPT", "INTERSECT", "MINUS", "LATERAL":
		return true
	case "GROUP", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE":
		return next.key == "BY"
	case "INSERT":
		return p.seesInsert()
	case "WINDOW":
		return next.isName() && p.peek(2).key == "AS"
	case "LIMIT", "OFFSET", "QUALIFY":
		return next.kind != tokenEnd && !slices.Contains([]string{",", ")", "FROM", "|>"}, next.key)
	}
	return false
}

// startsJoin reports whether the next word can never be a table's alias.
func (p *parser) startsJoin() bool {
	return p.seesAny("JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "NATURAL", "ON", "USING")
}
