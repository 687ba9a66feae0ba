package diag

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed spark_conditions.txt
var sparkConditions string

// IsSparkCondition reports whether Spark has an error class of a name, such as A or A.B, whether or not Tenon raises it.
func IsSparkCondition(class string) bool {
	main, sub, hasSub := strings.Cut(class, ".")
	_, rest, found := strings.Cut(sparkConditions, "\n"+main+":")
	line, _, _ := strings.Cut(rest, "\n")
	return found && (!hasSub || slices.Contains(strings.Fields(line), sub))
}
