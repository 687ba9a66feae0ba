package format

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Known sorts the options that Spark has for reading a format.
type Known struct {
	Obeyed []string
	// Harmless options cannot change the rows: they are for writing, for speed, or for limits of Spark's parsers.
	Harmless []string
	// Fixed options would change the rows. Each has the values that mean what Tenon does, which may be none.
	Fixed map[string][]string
}

// And returns the options of both.
func (k Known) And(o Known) Known {
	fixed := map[string][]string{}
	maps.Copy(fixed, k.Fixed)
	maps.Copy(fixed, o.Fixed)
	return Known{slices.Concat(k.Obeyed, o.Obeyed), slices.Concat(k.Harmless, o.Harmless), fixed}
}

// Check refuses an option that would change the rows and is not obeyed. Spark ignores one that it does not know,
// so that gets only a warning.
func (k Known) Check(options Options, format string, warn func(message string)) error {
	names := slices.Concat(k.Obeyed, k.Harmless, slices.Sorted(maps.Keys(k.Fixed)))
	for _, given := range options.Names() {
		value := options[given]
		for other, otherValue := range options {
			if strings.EqualFold(other, given) && otherValue != value {
				return fmt.Errorf("options %s and %s are one option, with different values", given, other)
			}
		}
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, given) })
		switch {
		case at >= 0:
			if err := k.checkValue(names[at], value); err != nil {
				return err
			}
		case strings.HasPrefix(given, "fs."):
			return fmt.Errorf("option %s is not supported: it is one of Hadoop's, which say where the files are and how to reach them", given)
		default:
			warn(fmt.Sprintf("%s has no option %s, so it has no effect%s", format, given, suggestion(given, names)))
		}
	}
	return nil
}

func (k Known) checkValue(name, value string) error {
	allowed, fixed := k.Fixed[name]
	switch {
	case !fixed || slices.ContainsFunc(allowed, func(a string) bool { return strings.EqualFold(a, value) }):
		return nil
	case len(allowed) == 0:
		return fmt.Errorf("option %s is not supported, and would change the rows", name)
	}
	return fmt.Errorf("option %s is %q, which is not supported and would change the rows; Tenon reads as with %q", name, value, allowed[0])
}

func suggestion(given string, names []string) string {
	const mostTypos = 2
	if nearest := diag.Nearest(given, names)[0]; levenshtein.ComputeDistance(strings.ToLower(given), strings.ToLower(nearest)) <= mostTypos {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
