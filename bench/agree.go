package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// agree returns an error unless two results have the same rows. They may be in another order, since engines break ties differently.
func agree(got, want [][]string) error {
	if len(got) != len(want) {
		return fmt.Errorf("%d rows instead of %d", len(got), len(want))
	}
	unmatched := slices.Clone(want)
	for _, row := range got {
		at := slices.IndexFunc(unmatched, func(other []string) bool { return slices.EqualFunc(row, other, sameValue) })
		if at < 0 {
			return fmt.Errorf("the row %q matches none; the next expected is %q", row, unmatched[0])
		}
		unmatched[at] = unmatched[0]
		unmatched = unmatched[1:]
	}
	return nil
}

const (
	// sumError is the relative error that adding doubles in another order may cause.
	sumError = 1e-11
	// quotientError allows for Spark's decimal division, which keeps as few as six places where DuckDB gives a double.
	quotientError = 1e-6
)

func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	if !strings.ContainsAny(a+b, ".eE") {
		return false // integers are exact
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) <= max(quotientError, sumError*math.Abs(y))
}
