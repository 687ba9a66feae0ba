// Package typejson reads types in the JSON that Spark writes them in.
package typejson

import (
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// deepestType is far beyond any real schema.
const deepestType = 200

// Reader reads the structure of a type, and leaves to its user which types without parts there are.
type Reader struct {
	Named func(name string) (types.Type, error)
	// Finish, if set, may change each field of a struct by its metadata.
	Finish func(*types.Field)
}

// Type reads any type from JSON that is known to be valid.
func (r Reader) Type(node gjson.Result) (types.Type, error) { return r.parseType(node, 0) }

// Struct is Type for a struct, which need not say that it is one.
func (r Reader) Struct(node gjson.Result) (types.Type, error) { return r.parseStruct(node, 0) }

func (r Reader) parseStruct(node gjson.Result, depth int) (types.Type, error) {
	var fields []types.Field
	for _, member := range node.Get("fields").Array() {
		name := member.Get("name")
		if name.Type != gjson.String {
			return types.Null, errors.New("a field of the schema has no name")
		}
		f, err := r.parsePart(member, "type", "nullable", depth)
		if err != nil {
			return types.Null, fmt.Errorf("column %s: %w", name.Str, err)
		}
		f.Name, f.Metadata = name.Str, types.JSONMetadata([]byte(member.Get("metadata").Raw))
		if r.Finish != nil {
			r.Finish(&f)
		}
		fields = append(fields, f)
	}
	return types.Struct(fields...), nil
}

func (r Reader) parsePart(parent gjson.Result, typeKey, nullableKey string, depth int) (types.Field, error) {
	t, err := r.parseType(parent.Get(typeKey), depth+1)
	return types.Field{Type: t, NotNull: parent.Get(nullableKey).Type == gjson.False}, err
}

func (r Reader) parseType(node gjson.Result, depth int) (types.Type, error) {
	if node.Type == gjson.String {
		return r.Named(node.Str)
	} else if depth > deepestType {
		return types.Null, errors.New("its type is nested too deeply")
	}
	switch node.Get("type").Str {
	case "struct":
		return r.parseStruct(node, depth)
	case "array":
		element, err := r.parsePart(node, "elementType", "containsNull", depth)
		return types.ArrayOf(element), err
	case "map":
		key, keyErr := r.parseType(node.Get("keyType"), depth+1)
		value, err := r.parsePart(node, "valueType", "valueContainsNull", depth)
		return types.MapOf(types.Field{Type: key}, value), errors.Join(keyErr, err)
	case "udt":
		return r.parseType(node.Get("sqlType"), depth+1)
	}
	return types.Null, fmt.Errorf("%.80q is no type", node.Raw)
}
