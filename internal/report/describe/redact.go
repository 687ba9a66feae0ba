package describe

import (
	"maps"
	"regexp"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

const hidden = "*********(redacted)"

var secret = lazyregexp.New(`(?i)secret|password|token|access[.]?key`)

// Setting hides the value of a key that names a secret, as Spark's SET does.
func Setting(key, value string) string {
	if secret().MatchString(key) {
		return hidden
	}
	return value
}

// Entries orders properties or options by key, and hides the values of those that look secret.
func Entries(all map[string]string, settings *conf.Settings) (entries []Entry) {
	redacted := regexp.MustCompile(settings.RedactedOptions) // SET has checked it
	for _, key := range slices.Sorted(maps.Keys(all)) {
		e := Entry{key, all[key]}
		if secret().MatchString(key) || secret().MatchString(e.Value) || redacted.MatchString(key) || redacted.MatchString(e.Value) {
			e.Value = hidden
		}
		entries = append(entries, e)
	}
	return entries
}
