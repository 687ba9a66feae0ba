// Package jsontext reads and writes JSON that is held in strings, as Spark's functions do.
package jsontext

import (
	"fmt"

	"github.com/tidwall/gjson"
)

// deepest is how far arrays and objects may nest, as in Spark.
const deepest = 1000

// Parse returns the first value of a text, and whether it is well formed.
// As in Spark, a string may be in single quotes and hold control characters.
func Parse(text string) (gjson.Result, bool) {
	if value, ok := parseStrict(text); ok {
		return value, true
	}
	return parseStrict(requote(text))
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

// requote respells the strings of a text as standard JSON.
func requote(s string) string {
	var text []byte
	var quote byte // that of the open string
	for at := 0; at < len(s); at++ {
		switch c := s[at]; {
		case quote == 0 && (c == '"' || c == '\''), quote != 0 && c == quote:
			text, quote = append(text, '"'), quote^c
		case quote != 0 && (c < ' ' || c == '"'):
			text = fmt.Appendf(text, `\u%04x`, c)
		case c == '\\' && at+1 < len(s):
			if at++; s[at] != '\'' {
				text = append(text, c)
			}
			text = append(text, s[at])
		default:
			text = append(text, c)
		}
	}
	return string(text)
}
