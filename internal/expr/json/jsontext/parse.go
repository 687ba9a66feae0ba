// Package jsontext reads and writes JSON that is held in strings, as Spark's functions do.
package jsontext

import "github.com/tidwall/gjson"

// deepest is how far arrays and objects may nest, as in Spark.
const deepest = 1000

// Parse returns the first value of a text, and whether it is well formed.
// As in get_json_object, a string may be in single quotes and hold control characters.
func Parse(text string) (gjson.Result, bool) {
	return Dialect{SingleQuotes: true, ControlCharacters: true}.Parse(text)
}

// Parse returns the first value of a text, and whether it is well formed in the dialect.
func (d Dialect) Parse(text string) (gjson.Result, bool) {
	if value, ok := parseStrict(text); ok {
		return value, true
	}
	return parseStrict(d.respell(text))
}

func parseStrict(text string) (gjson.Result, bool) {
	value := gjson.Parse(text)
	if value.Type == gjson.JSON {
		value.Raw = value.Raw[:closing(value.Raw)]
	}
	return value, value.Exists() && gjson.Valid(value.Raw)
}

// closing returns the end of the array or object that s starts with, or 0 if it has none or nests too deeply.
func closing(s string) int {
	for at, depth := 0, 0; at < len(s) && depth <= deepest; at++ {
		switch s[at] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return at + 1
			}
		case '"':
			for at++; at < len(s) && s[at] != '"'; at++ {
				if s[at] == '\\' {
					at++
				}
			}
		}
	}
	return 0
}
