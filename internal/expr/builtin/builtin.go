// Package builtin assembles the functions that every session has.
package builtin

import "github.com/tenon-sql/tenon/internal/expr"

var registry = expr.NewRegistry(Families)

// Registry returns the registry of the built-in functions.
func Registry() *expr.Registry { return registry }

// Families lists them in the order of the reference.
func Families() []expr.Family { return expr.Families() }
