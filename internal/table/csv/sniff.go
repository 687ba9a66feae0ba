package csv

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/text"
)

const (
	// sniffedRecords is how many records tell the layout, and mostTitles how many may stand above the header.
	sniffedRecords = 200
	mostTitles     = 30
)

// separators are the candidates, the likeliest first.
var separators = []string{",", "\t", ";", "|"}

// sniffer works out the layout from the head of a file, wherever the options leave it open.
type sniffer struct {
	*layout
	in   format.Input
	head *text.Chunk
	// top is where the lines that option skipRows names end.
	top     int
	records []record
}

func (l *layout) sniff(head *text.Chunk, files *text.Files, in format.Input) error {
	s := &sniffer{layout: l, in: in, head: head}
	l.dialect = dialect{lineEnd: '\n', quote: '"'}
	if end := strings.IndexAny(head.Text, "\r\n"); end >= 0 && head.Text[end] == '\r' && !strings.Contains(head.Text, "\r\n") {
		l.lineEnd = '\r'
	}
	if err := l.applyOptions(in.Options); err != nil {
		return err
	}
	files.LineEnd = l.lineEnd
	if err := s.readSkippedLines(); err != nil {
		return err
	}
	s.chooseSeparator()
	s.chooseEscape()
	s.records = s.split(l.dialect, sniffedRecords)
	if len(s.records) == 0 && l.Inferred {
		return diag.UnableToInferSchema.With("CSV").Errorf("%s holds no rows, so its columns are unknown; give a schema", head.Path())
	}
	if err := s.skipTitles(); err != nil {
		return err
	}
	if err := s.chooseHeader(); err != nil {
		return err
	}
	s.measureWidth()
	return s.chooseValueHabits()
}

func (s *sniffer) given(names ...string) bool {
	_, ok := s.in.Options.Get(names...)
	return ok
}

func (s *sniffer) warn(r record, format string, args ...any) {
	s.in.Warn(s.head.Place(s.top+r.start) + ": " + fmt.Sprintf(format, args...))
}

// readSkippedLines takes option skipRows, or the line in which Excel names the separator.
func (s *sniffer) readSkippedLines() (err error) {
	if value, ok := s.in.Options.Get("skipRows"); ok {
		if s.skipLines, err = strconv.Atoi(value); err != nil || s.skipLines < 0 {
			return fmt.Errorf("option skipRows is %q, which is not a number of lines", value)
		}
	} else if line := strings.TrimRight(s.head.Text[:s.skip(s.head.Text, 1)], "\r\n"); len(line) == len("sep=;") && line[:4] == "sep=" {
		if s.skipLines = 1; s.separator == "" && line[4] != s.quote {
			s.separator = line[4:]
		}
	}
	s.top = s.skip(s.head.Text, s.skipLines)
	return nil
}

// split returns the first records under a dialect.
func (s *sniffer) split(d dialect, limit int) (records []record) {
	var splitter splitter
	splitter.reset(&d, s.wholeText(&d))
	for len(records) < limit {
		r, found := splitter.nextFilled()
		if !found {
			break
		}
		records = append(records, r)
	}
	return records
}

func (s *sniffer) wholeText(d *dialect) string {
	text := s.head.Text[s.top:]
	if end := d.wholeRecords(text); end > 0 && !s.head.Last {
		return text[:end]
	}
	return text
}

// chooseSeparator takes the one that gives the most rows the width of the first.
func (s *sniffer) chooseSeparator() {
	if s.separator != "" {
		return
	}
	s.separator = separators[0]
	best, rival := 0, ""
	for _, separator := range separators {
		d := s.dialect
		if d.separator = separator; !strings.Contains(s.head.Text, separator) {
			continue
		}
		switch score := s.agreement(s.split(d, sniffedRecords)); {
		case score > best:
			best, rival, s.separator = score, "", separator
		case score == best && score > 0:
			rival = separator
		}
	}
	if rival != "" {
		s.warn(record{}, "split at %q, though %q would fit too; option sep settles it", s.separator, rival)
	}
}

func (s *sniffer) agreement(records []record) (score int) {
	records = records[countTitles(records):]
	if len(records) == 0 || len(records[0].cells) == 1 {
		return 0
	}
	for _, r := range records {
		if len(r.cells) == len(records[0].cells) && !r.misquoted {
			score++
		}
	}
	if len(records[0].cells) == s.width {
		score += sniffedRecords // it fits the user's schema
	}
	return max(score, 1)
}

// chooseEscape tells doubled quotes from Spark's backslashes, by which leaves fewer quotes out of place.
func (s *sniffer) chooseEscape() {
	if s.given("escape") || s.quote == 0 {
		return
	}
	backslash := s.dialect
	backslash.escape = '\\'
	if s.writtenBySpark() {
		if s.misquoted(&backslash) <= s.misquoted(&s.dialect) {
			s.dialect = backslash
		}
	} else if strings.Contains(s.head.Text, string([]byte{'\\', s.quote})) && s.misquoted(&backslash) < s.misquoted(&s.dialect) {
		s.dialect = backslash
	}
}

// writtenBySpark goes by names such as part-00000-UUID-c000.csv.
func (s *sniffer) writtenBySpark() bool {
	matched, _ := path.Match("part-*-*-*[.\\-]c[0-9][0-9][0-9]*", filepath.Base(s.head.Path()))
	return matched
}

func (s *sniffer) misquoted(d *dialect) (count int) {
	var splitter splitter
	for splitter.reset(d, s.wholeText(d)); splitter.more(); splitter.starts = splitter.starts[:0] {
		if splitter.split() != nil {
			count++
		}
	}
	return count
}

// countTitles counts the sparse records above one that reads like the header of the rest. Without such a header there are none.
func countTitles(records []record) int {
	width := commonestWidth(records)
	for i, r := range records[:min(len(records), mostTitles)] {
		if r.filled > max(1, width/2) || width == 1 {
			if len(r.cells) == width && r.filled >= width-1 && !slices.ContainsFunc(r.cells, looksTyped) {
				return i
			}
			break
		}
	}
	return 0
}

// areTitles reports whether the records above a header cannot be the table's own. One of the table's width could be
// a header with gaps or a sparse row, unless the header stands above numbers or dates, which no row would do.
func areTitles(records []record, header int) bool {
	names := records[header].cells
	for column, name := range names {
		if name != "" && mostlyTyped(records[header+1:], column) {
			return !slices.ContainsFunc(records[:header], func(r record) bool {
				return len(r.cells) == len(names) && looksTyped(r.cells[column]) && column > 0
			})
		}
	}
	return !slices.ContainsFunc(records[:header], func(r record) bool { return len(r.cells) == len(names) && r.filled > 0 }) ||
		slices.ContainsFunc(records[:header], func(r record) bool { return r.filled == 0 })
}

func commonestWidth(records []record) (width int) {
	counts := map[int]int{}
	for _, r := range records {
		if counts[len(r.cells)]++; counts[len(r.cells)] >= counts[width] {
			width = len(r.cells)
		}
	}
	return width
}

func (s *sniffer) skipTitles() error {
	header, _ := s.in.Options.Bool("header", true)
	titles := countTitles(s.records)
	if s.given("skipRows") || titles == 0 || !header || s.writtenBySpark() {
		return nil
	}
	if first := s.records[0]; !areTitles(s.records, titles) {
		// A spreadsheet pads its title to the table's width. With two columns, that is as like a header that lacks a name.
		if padded := first.filled == 1 && first.cells[0] != ""; !padded || !s.Inferred || s.given("header") {
			return nil
		}
		if len(first.cells) == 2 {
			return s.head.Errorf(s.top+first.start, "%s could be a title or the table's first line; set option skipRows to 1 or 0", text.Quote(first.cells[0]))
		}
	}
	s.records = s.records[titles:]
	s.skipLines += strings.Count(s.head.Text[s.top:][:s.records[0].start], string(s.lineEnd))
	s.warn(s.records[0], "taken as the header, and the lines above it skipped as a title; option skipRows settles it (skipRows=%d)", s.skipLines)
	return nil
}
