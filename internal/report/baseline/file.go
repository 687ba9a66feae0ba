package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/report/finding"
)

const (
	// version changes with the fields, or with what goes into a fingerprint.
	version  = 1
	mostSize = 64 << 20
)

var levels = []finding.Level{finding.Info, finding.Warning, finding.Error}

// Open reads a baseline file. Its errors leave the path for the caller to name.
func Open(path string) (*Baseline, error) {
	b := New(path)
	file, err := os.Open(path)
	if err == nil {
		err = errors.Join(b.read(file), file.Close())
	}
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.Err
	}
	return b, err
}

// IsAt reports whether there is a baseline at a path. It reads no pipe.
func IsAt(path string) bool {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		_, err = Open(path)
		return err == nil
	}
	return false
}

func (b *Baseline) read(r io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(r, mostSize+1))
	if err != nil {
		return err
	} else if len(text) > mostSize {
		return fmt.Errorf("it is over the limit of %s for a baseline", bytesize.Format(mostSize))
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var head struct {
		Version int `json:"tenon_baseline"`
	}
	switch err := decode(text, &head); {
	case err != nil:
		return err
	case head.Version == 0:
		return errors.New("it is not a baseline, as it has no tenon_baseline")
	case head.Version != version:
		return fmt.Errorf("it is a baseline of version %d, and this Tenon reads version %d", head.Version, version)
	}
	var body struct {
		Findings []checkedEntry `json:"findings"`
	}
	if err := decode(text, &body); err != nil {
		return err
	} else if body.Findings == nil {
		return errors.New("it is damaged: it has no list of findings")
	}
	for _, e := range body.Findings {
		e.File = norm.NFC.String(e.File)
		b.entries[e.key] = append(b.entries[e.key], (*entry)(&e))
	}
	for _, entries := range b.entries {
		slices.SortFunc(entries, compare)
	}
	return nil
}

// checkedEntry stops the reading at the first entry that lacks something.
type checkedEntry entry

func (e *checkedEntry) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*entry)(e)) != nil || e.Code == "" || e.Fingerprint == "" || !slices.Contains(levels, e.Level) {
		return fmt.Errorf("this finding needs a code, a fingerprint, and info, warning or error for a level: %.200s", strings.Join(strings.Fields(string(text)), " "))
	}
	return nil
}

func decode[T any](text []byte, into *T) error {
	err := json.Unmarshal(text, into)
	lineAt := func(offset int64) int {
		return bytes.Count(text[:max(0, min(int(offset), len(text))-1)], []byte("\n")) + 1
	}
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is damaged at line %d: %w", lineAt(fault.Offset), err)
	} else if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("it is damaged at line %d: no %s belongs there", lineAt(fault.Offset), fault.Value)
	} else if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	return nil
}

func compare(a, b *entry) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Fingerprint, b.Fingerprint),
		cmp.Compare(slices.Index(levels, a.Level), slices.Index(levels, b.Level)), cmp.Compare(a.About, b.About))
}

// Write writes a baseline of this run's findings, sorted and one to a line, and returns how many it holds.
func (b *Baseline) Write(w io.Writer) (int, error) {
	sorted := slices.SortedFunc(slices.Values(b.met), compare)
	var lines []string
	for i, e := range sorted {
		if e.Log && i+1 < len(sorted) && sorted[i+1].key == e.key { // the highest level serves for all
			continue
		}
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(e); err != nil {
			return 0, err
		}
		lines = append(lines, "\n    "+strings.TrimSpace(line.String()))
	}
	_, err := fmt.Fprintf(w, "{\n  \"tenon_baseline\": %d,\n  \"findings\": [%s\n  ]\n}\n", version, strings.Join(lines, ","))
	return len(lines), err
}
