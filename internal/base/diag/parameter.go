package diag

import (
	"fmt"
	"reflect"
	"strings"
)

// parameters lists what an error of one class tells a program, under Spark's names.
type parameters []struct {
	name     string
	spelling spelling
}

// spelling is how Spark writes the value of a parameter. The items of a slice are each written so, with commas between.
type spelling uint8

const (
	plain    spelling = iota
	name              // `t`.`k`
	names             // [`a`, `b`]
	quoted            // "k + 1", an expression or a setting
	text              // 'yyyy'
	dataType          // "ARRAY<INT>"
	anyType           // ("INT" or "STRING")
	ordinal           // first, for 1

	// The rest are fixed, and take no value.
	ansiKey
	docRoot
	searchPath
)

var fixedValues = [...]string{
	ansiKey:    `"spark.sql.ansi.enabled"`,
	docRoot:    "https://spark.apache.org/docs/latest",
	searchPath: "[`system`.`builtin`, `system`.`session`, `spark_catalog`.`default`]",
}

// Parts is a qualified name whose parts may hold dots. Any other name is split at each dot.
type Parts []string

func (ps parameters) fill(values []any) map[string]string {
	filled := make(map[string]string, len(ps))
	for _, p := range ps {
		if filled[p.name] = fixedValues[p.spelling]; filled[p.name] == "" {
			filled[p.name], values = p.spelling.all(values[0]), values[1:]
		}
	}
	return filled
}

func (s spelling) all(value any) string {
	if parts, ok := value.(Parts); ok {
		return quoteName(parts)
	}
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice {
		return s.one(value)
	}
	items := make([]string, list.Len())
	for i := range items {
		items[i] = s.one(list.Index(i).Interface())
	}
	switch s {
	case names:
		return "[" + strings.Join(items, ", ") + "]"
	case anyType:
		return "(" + strings.Join(items, " or ") + ")"
	}
	return strings.Join(items, ", ")
}

func (s spelling) one(value any) string {
	printed := fmt.Sprint(value)
	if printed == "" {
		return ""
	}
	switch s {
	case name, names:
		return quoteName(strings.Split(printed, "."))
	case quoted:
		return `"` + printed + `"`
	case text:
		return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(printed) + "'"
	case dataType, anyType:
		// What is no type, but words for several, stays as it is.
		if t, ok := value.(interface{ SQL() string }); ok {
			return `"` + t.SQL() + `"`
		}
	case ordinal:
		if n, ok := value.(int); ok && n >= 1 && n <= 3 {
			return [...]string{"first", "second", "third"}[n-1]
		}
		return printed + "th"
	}
	return printed
}

func quoteName(parts []string) string {
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
	}
	return strings.Join(escaped, ".")
}
