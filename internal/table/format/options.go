package format

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Options are a table's options under Spark's names, in which letter case does not count.
type Options map[string]string

// Get returns the value of the first of names that is set.
func (o Options) Get(names ...string) (value string, ok bool) {
	for _, name := range names {
		for key, value := range o {
			if strings.EqualFold(key, name) {
				return value, true
			}
		}
	}
	return "", false
}

// Bool returns an option that is true or false, or fallback if it is not set.
func (o Options) Bool(name string, fallback bool) (bool, error) {
	text, ok := o.Get(name)
	if !ok {
		return fallback, nil
	}
	value := strings.EqualFold(text, "true")
	if !value && !strings.EqualFold(text, "false") {
		return false, fmt.Errorf("option %s is %q, which is neither true nor false", name, text)
	}
	return value, nil
}

// Without returns a copy, never nil, that lacks the named options.
func (o Options) Without(names ...string) Options {
	rest := Options{}
	for key, value := range o {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(key, name) }) {
			rest[key] = value
		}
	}
	return rest
}

// With returns a copy in which an option is set.
func (o Options) With(name, value string) Options {
	changed := o.Without(name)
	changed[name] = value
	return changed
}

// Names returns the options' names, sorted.
func (o Options) Names() []string { return slices.Sorted(maps.Keys(o)) }
