package warehouse

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// records is the shelf on disk, with a JSON file for each entry. docs/warehouse.md describes it.
type records struct {
	site *storage.Site

	mutex sync.Mutex
	// decoded saves decoding and never reading: an entry is used only while its file has the same bytes.
	decoded map[key]decodedEntry
}

type decodedEntry struct {
	text []byte
	entry
}

func newRecords(site *storage.Site) *records {
	return &records{site: site, decoded: map[key]decodedEntry{}}
}

const recordEnding = ".json"

// fileName gives names that differ only in case different files, by a number whose bits say which letters are capitals.
func fileName(name string) string {
	var capitals big.Int
	for i, letter := range name {
		if 'A' <= letter && letter <= 'Z' {
			capitals.SetBit(&capitals, i, 1)
		}
	}
	if capitals.Sign() == 0 {
		return name
	}
	return name + "." + capitals.Text(16)
}

func recordFolder(of kind, database string) string {
	return path.Join([...]string{databases: "databases", tables: "tables", functions: "functions"}[of], fileName(database))
}

func (at key) record() string {
	return recordFolder(at.kind, at.database) + "/" + fileName(at.name) + recordEnding
}

func (at key) check() error {
	if at.kind == databases {
		return CheckName(at.name)
	}
	return errors.Join(CheckName(at.database), CheckName(at.name))
}

func (r *records) get(at key) (entry, error) {
	if at.check() != nil {
		return entry{}, nil
	}
	text, err := r.site.Record(at.record())
	if text == nil || err != nil {
		return entry{}, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known, ok := r.decoded[at]; ok && bytes.Equal(known.text, text) {
		return known.entry, nil
	}
	found, err := r.decode(at, text)
	if err != nil {
		return entry{}, storage.Damaged(r.site.RecordPath(at.record()), err)
	}
	r.decoded[at] = decodedEntry{text, found}
	return found, nil
}

func (r *records) names(of kind, database string) (names []string, err error) {
	if of != databases && !IsValidName(database) {
		return nil, nil
	}
	files, err := r.site.Records(recordFolder(of, database))
	for _, file := range files {
		if name, _, _ := strings.Cut(file, "."); IsValidName(name) && file == fileName(name)+recordEnding {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, err
}

func (r *records) decode(at key, text []byte) (found entry, err error) {
	name := catalog.Identifier{at.database, at.name}
	switch at.kind {
	case databases:
		var stored storedDatabase
		if err = unmarshal(text, &stored); err == nil {
			found.database, err = stored.load(at.name, r.site)
		}
	case tables:
		var stored storedTable
		if err = unmarshal(text, &stored); err == nil {
			found.table, err = stored.load(name, r.site)
		}
	case functions:
		var stored storedFunction
		if err = unmarshal(text, &stored); err == nil {
			found.function, err = stored.load(name)
		}
	}
	return found, err
}

// unmarshal ignores nothing.
func unmarshal[T any](text []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); errors.Is(err, io.EOF) {
		return errors.New("it is empty")
	} else if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return errors.New("it has text after its end")
	}
	return nil
}

// encodeAll returns the records that a change writes, with nil for those that it removes.
func (r *records) encodeAll(pending *layer) (map[string][]byte, error) {
	texts := map[string][]byte{}
	for at, put := range pending.entries {
		if err := at.check(); err != nil {
			return nil, err
		}
		text, err := r.encode(put)
		if err != nil {
			return nil, fmt.Errorf("cannot store %s: %w", at.name, err)
		}
		texts[at.record()] = text
		r.mutex.Lock()
		delete(r.decoded, at)
		r.mutex.Unlock()
	}
	return texts, nil
}

func (r *records) encode(put entry) ([]byte, error) {
	switch {
	case put.database != nil:
		return marshal(storeDatabase(put.database, r.site), "  ")
	case put.function != nil:
		return marshal(storeFunction(put.function), "  ")
	case put.table != nil:
		stored, err := storeTable(put.table, r.site)
		if err != nil {
			return nil, err
		}
		return stored.marshal()
	}
	return nil, nil
}

func marshal[T any](value T, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	// The encoder puts this escape, and never the character itself, in place of a byte that it cannot keep.
	lost := []byte(`\ufffd`)
	if bytes.Contains(text.Bytes(), lost) && bytes.Contains(bytes.ReplaceAll(text.Bytes(), []byte(`\\`), nil), lost) {
		return nil, errors.New("a name, a path, a comment or a partition's value is not valid UTF-8")
	}
	return text.Bytes(), nil
}
