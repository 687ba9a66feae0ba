package conf

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

//go:embed spark_settings.txt
var sparkSettingsText string

//go:embed delta_settings.txt
var deltaSettingsText string

// sparkSetting is what is known of one of Spark's settings, whether or not Tenon obeys it.
type sparkSetting struct {
	group string
	// values are the default, if there is one, and then any others under which the rows are the same.
	values []string
}

// The groups of spark_settings.txt that call for more than silence.
const (
	changesResults = "[results]"
	changesPlans   = "[plans]"
)

var sparkSettings = sync.OnceValue(func() map[string]sparkSetting {
	settings, group := map[string]sparkSetting{}, ""
	for line := range strings.Lines(sparkSettingsText + deltaSettingsText) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case line[0] == '[':
			group = words[0]
		default:
			settings[words[0]] = sparkSetting{group, words[1:]}
		}
	}
	return settings
})

// SparkDefault returns the default of any of Spark's SQL settings that has one.
func SparkDefault(key string) (value string, ok bool) {
	if values := sparkSettings()[key].values; len(values) > 0 {
		return values[0], true
	}
	return "", false
}

// Canonical returns the name that Spark takes a key for.
func Canonical(key string) string {
	if key == "mapred.reduce.tasks" || key == "mapreduce.job.reduces" {
		return "spark.sql.shuffle.partitions"
	}
	return key
}

// CheckUnobeyed judges a setting that Set does not know. It is an error if Spark's rows would differ under it.
// The warning, which is usually empty, is of a plan that would differ, or of a key that looks misspelt.
func CheckUnobeyed(key, value string) (warning string, err error) {
	setting, isSparks := findSetting(strings.TrimPrefix(key, "spark.hadoop."))
	switch {
	case !isSparks:
		return misspelling(key), nil
	case slices.ContainsFunc(setting.values, func(same string) bool { return strings.EqualFold(same, strings.TrimSpace(value)) }):
	case setting.group == changesPlans:
		return fmt.Sprintf("the rows are the same under %s, but Tenon's plans leave it out of account", key), nil
	case setting.group == changesResults:
		remedy := "leave it unset"
		if len(setting.values) > 0 {
			remedy = "only " + strings.Join(setting.values, " or ") + " is"
		}
		return "", fmt.Errorf("the setting %s=%s changes results and is not supported: %s", key, value, remedy)
	}
	return "", nil
}

// findSetting goes by the key, and failing that by the longest start of it that stands for a family of keys.
func findSetting(key string) (setting sparkSetting, ok bool) {
	setting, ok = sparkSettings()[key]
	for end := strings.LastIndexByte(key, '.'); !ok && end > 0; end = strings.LastIndexByte(key[:end], '.') {
		setting, ok = sparkSettings()[key[:end+1]]
	}
	return setting, ok
}

func misspelling(key string) string {
	const typos, longestCompared = 3, 128
	if len(key) > longestCompared {
		return ""
	}
	nearest, least := "", typos+1
	for _, known := range slices.Sorted(maps.Keys(sparkSettings())) {
		if !strings.HasPrefix(known, "spark.") || max(len(known)-len(key), len(key)-len(known)) > typos {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(known)); distance < least {
			nearest, least = known, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("Spark has no setting %s, so it changes nothing; did you mean %s?", key, nearest)
}
