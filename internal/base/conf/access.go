package conf

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
)

// access reads and writes one setting as text.
type access struct {
	set     func(string) error
	get     func() string
	reset   func()
	changed func() bool
}

func typed[T comparable](place *T, initial T, parse func(string) (T, error), format func(T) string) access {
	return access{
		set: func(text string) error {
			value, err := parse(text)
			if err == nil {
				*place = value
			}
			return err
		},
		get:     func() string { return format(*place) },
		reset:   func() { *place = initial },
		changed: func() bool { return *place != initial },
	}
}

func formatInt(n int64) string { return strconv.FormatInt(n, 10) }

func size(place *int64, initial int64) access {
	return typed(place, initial, bytesize.Parse, formatInt)
}

// optionalSize is nil until it is set, and until then shows what unset gives.
func optionalSize(place **int64, unset func() int64) access {
	parse := func(text string) (*int64, error) {
		n, err := bytesize.Parse(text)
		return &n, err
	}
	return typed(place, nil, parse, func(n *int64) string {
		if n == nil {
			return formatInt(unset())
		}
		return formatInt(*n)
	})
}

func parseBool(text string) (bool, error) {
	value := strings.EqualFold(text, "true")
	if !value && !strings.EqualFold(text, "false") {
		return false, fmt.Errorf("%q is neither true nor false", text)
	}
	return value, nil
}

func boolean(place *bool, initial bool) access {
	return typed(place, initial, parseBool, strconv.FormatBool)
}

// either is a choice of two words, of which the first is the default.
func either(place *bool, no, yes string) access {
	parse := func(text string) (bool, error) {
		if !strings.EqualFold(text, no) && !strings.EqualFold(text, yes) {
			return false, fmt.Errorf("%q is neither %s nor %s", text, no, yes)
		}
		return strings.EqualFold(text, yes), nil
	}
	return typed(place, false, parse, func(chosen bool) string {
		if chosen {
			return yes
		}
		return no
	})
}

func count(place *int64, initial int64) access {
	parse := func(text string) (int64, error) {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil || n < 1 {
			return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, math.MaxInt32)
		}
		return n, nil
	}
	return typed(place, initial, parse, formatInt)
}

func factor(place *float64, initial float64) access {
	return fraction(place, initial, "above 0", func(x float64) bool { return x > 0 })
}

func share(place *float64, initial float64) access {
	return fraction(place, initial, "of 0 or more", func(x float64) bool { return x >= 0 })
}

func fraction(place *float64, initial float64, bounds string, within func(float64) bool) access {
	parse := func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !within(x) || math.IsInf(x, 0) {
			return 0, fmt.Errorf("%q is not a number %s", text, bounds)
		}
		return x, nil
	}
	return typed(place, initial, parse, func(x float64) string {
		if x == math.Trunc(x) {
			return strconv.FormatFloat(x, 'f', 1, 64)
		}
		return strconv.FormatFloat(x, 'f', -1, 64)
	})
}

// flag is a boolean that is false by default.
func flag(place *bool) access { return boolean(place, false) }

// negated is a boolean that is true by default, and is kept as its opposite.
func negated(place *bool) access {
	parse := func(text string) (bool, error) {
		value, err := parseBool(text)
		return !value, err
	}
	return typed(place, false, parse, func(off bool) string { return strconv.FormatBool(!off) })
}

// oneOf is a choice of words, of which the first is the default.
func oneOf[T ~uint8](place *T, words ...string) access {
	parse := func(text string) (T, error) {
		i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, text) })
		if i < 0 {
			return 0, fmt.Errorf("%q is not one of %s", text, strings.Join(words, ", "))
		}
		return T(i), nil
	}
	return typed(place, 0, parse, func(i T) string { return words[i] })
}
