// Package catalogfile reads and writes the catalog file: tables' columns and sizes, with none of their rows.
package catalogfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

const (
	version  = 1
	maxBytes = 64 << 20
)

// Table is one entry of the file.
type Table struct {
	Name catalog.Identifier
	*catalog.Unreachable
}

// Described returns the entry as a table. A file's a.b does not say whether it is b in the database a, or a table
// that was given the name `a.b`, so it answers to both.
func (t Table) Described() *catalog.Table {
	described := t.Named(t.Name)
	if len(t.Name) > 1 {
		described.Alias = catalog.Identifier{spellName(t.Name)}
	}
	return described
}

type file struct {
	Version int     `json:"version"`
	Tables  []table `json:"tables"`
}

type table struct {
	Name string `json:"name"`
	// Bytes is a number, or for those who write the file themselves a size such as "4TB".
	Bytes   json.RawMessage `json:"bytes"`
	Columns []column        `json:"columns"`
}

type column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Write writes a catalog file.
func Write(w io.Writer, tables []Table) error {
	f := file{Version: version, Tables: make([]table, len(tables))}
	for i, t := range tables {
		f.Tables[i] = table{Name: spellName(t.Name), Bytes: fmt.Append(nil, t.Size)}
		for _, field := range t.Fields {
			f.Tables[i].Columns = append(f.Tables[i].Columns, column{field.Name, syntax.QuoteType(field.Type)})
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(f)
}

// Read reads a catalog file.
func Read(r io.Reader) ([]Table, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxBytes {
		return nil, fmt.Errorf("a catalog file may have at most %s", bytesize.Format(maxBytes))
	}
	f, err := decode(bytes.TrimPrefix(text, []byte("\ufeff")))
	if err != nil {
		return nil, err
	}
	tables, seen := make([]Table, len(f.Tables)), map[catalog.Key]bool{}
	for i, t := range f.Tables {
		name := ParseName(t.Name)
		if t.Name == "" || seen[name.Key()] {
			return nil, fmt.Errorf("table %d needs a name of its own, and has %q", i+1, t.Name)
		}
		seen[name.Key()] = true
		shape, err := t.columnsAndSize()
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", t.Name, err)
		}
		tables[i] = Table{name, shape}
	}
	return tables, nil
}

// decode reads the version first, since another version may give the other fields another shape.
func decode(text []byte) (f file, err error) {
	var head struct{ Version int }
	if err = json.Unmarshal(text, &head); err == nil && head.Version != version {
		return f, fmt.Errorf("the catalog file has version %d, and this Tenon reads version %d", head.Version, version)
	} else if err == nil {
		err = json.Unmarshal(text, &f)
	}
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
		return f, fmt.Errorf("line %d: not JSON: %w", lineAt(malformed.Offset), err)
	}
	if misplaced, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return f, fmt.Errorf("line %d: a catalog file has no %s here", lineAt(misplaced.Offset), misplaced.Value)
	}
	return f, err
}

func (t table) columnsAndSize() (*catalog.Unreachable, error) {
	size, err := bytesize.Parse(strings.Trim(string(t.Bytes), `"`))
	if err != nil || size < 0 {
		return nil, errors.New(`"bytes" must be a number of bytes, or a size such as "4TB"`)
	}
	if len(t.Columns) == 0 {
		return nil, errors.New(`"columns" must list at least one column`)
	}
	fields := make([]types.Field, len(t.Columns))
	for i, c := range t.Columns {
		if fields[i].Name = c.Name; c.Name == "" {
			return nil, fmt.Errorf("column %d has no name", i+1)
		}
		if fields[i].Type, err = syntax.ParseType(c.Type); err != nil {
			return nil, fmt.Errorf("the type of column %s: %w", c.Name, err)
		}
	}
	return &catalog.Unreachable{Fields: types.Plain(fields), Size: size}, nil
}

// ParseName reads a name as the file has it: a database ends at the first dot, unless the whole is in backquotes.
// The session's catalog may stand before a database, and is dropped.
func ParseName(text string) catalog.Identifier {
	if len(text) > 2 {
		if name := strings.ReplaceAll(text[1:len(text)-1], "``", "`"); syntax.QuoteName(name) == text {
			return catalog.Identifier{name}
		}
	}
	name := strings.SplitN(text, ".", 2)
	if len(name) == 2 && strings.EqualFold(name[0], catalog.SessionCatalog) && strings.Contains(name[1], ".") {
		name = strings.SplitN(name[1], ".", 2)
	}
	if slices.Contains(name, "") {
		return catalog.Identifier{text}
	}
	return name
}

func spellName(name catalog.Identifier) string {
	if text := strings.Join(name, "."); slices.Equal(ParseName(text), name) {
		return text
	}
	return name.String()
}
