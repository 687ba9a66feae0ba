package conf

import (
	"fmt"
	"regexp"
	"strings"
)

// HistogramsKey is named by a message.
const HistogramsKey = "spark.sql.statistics.histogram.enabled"

// Inspection holds the settings of ANALYZE, DESCRIBE and SHOW.
type Inspection struct {
	Histograms, AnalyzePartitions bool
	// UpdateSizes stores a table's size after each statement that changes its files.
	UpdateSizes bool
	// DistinctError is the relative error of a stored distinct count.
	DistinctError float64
	// RedactedOptions is a valid regular expression.
	RedactedOptions string
}

var defaultInspection = Inspection{DistinctError: 0.05, RedactedOptions: "(?i)url"}

func (s *Inspection) fields() []field {
	d := defaultInspection
	return []field{
		{HistogramsKey, "must be false for ANALYZE ... FOR COLUMNS", flag(&s.Histograms)},
		{"spark.sql.statistics.updatePartitionStatsInAnalyzeTable.enabled", "ANALYZE TABLE analyses each partition too", flag(&s.AnalyzePartitions)},
		{"spark.sql.statistics.size.autoUpdate.enabled", "a statement that changes a table's files stores its size", flag(&s.UpdateSizes)},
		{"spark.sql.statistics.ndv.maxError", "relative error of the distinct counts that ANALYZE stores", factor(&s.DistinctError, d.DistinctError)},
		{"spark.sql.redaction.options.regex", "DESCRIBE and SHOW hide the options and properties that match", typed(&s.RedactedOptions, d.RedactedOptions, validPattern, strings.Clone)},
	}
}

func validPattern(text string) (string, error) {
	if _, err := regexp.Compile(text); err != nil {
		return "", fmt.Errorf("%q is not a regular expression that Tenon reads", text)
	}
	return text, nil
}
