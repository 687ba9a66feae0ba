package conf

import (
	"strings"
	"testing"
)

func TestUnobeyedSettings(t *testing.T) {
	for _, c := range []struct{ key, value, warning, refusal string }{
		{key: "spark.executor.memory", value: "4g"},
		{key: "spark.sql.codegen.wholeStage", value: "false"},
		{key: "spark.sql.orc.mergeSchema", value: "true"},
		{key: "report.day", value: "monday"},
		{key: "spark.sql.legacy.histogramNumericPropagateInputType", value: "false", refusal: "changes results"},
		{key: "spark.sql.legacy.useLegacyXMLParser", value: "true", refusal: "changes results"},
		{key: "spark.sql.legacy.integerGroupingId", value: " FALSE"},
		{key: "spark.sql.legacy.integerGroupingId", value: "true", refusal: "spark.sql.legacy.integerGroupingId=true changes results"},
		{key: "spark.sql.parquet.outputTimestampType", value: "TIMESTAMP_MICROS"},
		{key: "spark.sql.parquet.outputTimestampType", value: "TIMESTAMP_MILLIS", refusal: "only INT96 or TIMESTAMP_MICROS is"},
		{key: "spark.hadoop.fs.s3a.endpoint", value: "http://127.0.0.1:9000", refusal: "leave it unset"},
		{key: "spark.sql.optimizer.excludedRules", value: "ReorderJoin", warning: "out of account"},
		{key: "spark.sql.ansi.enable", value: "false", warning: "did you mean spark.sql.ansi.enabled?"},
	} {
		warning, err := CheckUnobeyed(c.key, c.value)
		refusal := ""
		if err != nil {
			refusal = err.Error()
		}
		for _, text := range [][2]string{{warning, c.warning}, {refusal, c.refusal}} {
			if got, want := text[0], text[1]; !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s=%s: got %q, want %q", c.key, c.value, got, want)
			}
		}
	}
}

func TestObeyedSettingsHaveSparksNamesAndDefaults(t *testing.T) {
	defaults := Default()
	for _, entry := range defaults.List() {
		if _, ok := sparkSettings()[entry.Key]; !ok {
			t.Errorf("Spark has no setting %s", entry.Key)
		}
		if value, ok := SparkDefault(entry.Key); ok {
			s := Default()
			_, err := s.Set(entry.Key, value)
			if got, _ := s.Get(entry.Key); err != nil || got != entry.Value {
				t.Errorf("%s is %s by default, but Spark's %s gives %s, %v", entry.Key, entry.Value, value, got, err)
			}
		}
	}
}
