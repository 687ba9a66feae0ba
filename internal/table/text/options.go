package text

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// Mode says what becomes of a malformed row, or of a value that does not fit a type which the user gave.
type Mode uint8

// The modes. Spark's default is Permissive.
const (
	FailFast Mode = iota
	Permissive
	DropMalformed
)

func (m Mode) String() string { return [...]string{"FAILFAST", "PERMISSIVE", "DROPMALFORMED"}[m] }

// Times are the zone and the patterns of dates and times in a text file. A nil pattern means ISO 8601.
type Times struct {
	Zone                          *time.Location
	Date, Timestamp, TimestampNTZ *spell.Pattern
}

// ParseTimes reads options timeZone, dateFormat, timestampFormat and timestampNTZFormat. The last is never a legacy pattern.
func ParseTimes(options format.Options, zone *time.Location, compile func(string) (*spell.Pattern, error)) (t Times, err error) {
	t.Zone = zone
	if name, ok := options.Get("timeZone"); ok {
		if t.Zone, err = conf.ParseZone(name); err != nil {
			return t, fmt.Errorf("option timeZone: %w", err)
		}
	}
	for name, pattern := range map[string]**spell.Pattern{
		"dateFormat": &t.Date, "timestampFormat": &t.Timestamp, "timestampNTZFormat": &t.TimestampNTZ,
	} {
		if text, ok := options.Get(name); ok {
			compile := compile
			if pattern == &t.TimestampNTZ {
				compile = spell.CompilePattern
			}
			if *pattern, err = compile(text); err != nil {
				return t, fmt.Errorf("option %s: %w", name, err)
			}
		}
	}
	return t, nil
}

// Pattern returns the pattern for a kind of value, or nil.
func (t Times) Pattern(kind types.Kind) *spell.Pattern {
	switch kind {
	case types.KindDate:
		return t.Date
	case types.KindTimestamp:
		return t.Timestamp
	case types.KindTimestampNTZ:
		return t.TimestampNTZ
	}
	return nil
}

// Config holds the options that all text formats have.
type Config struct {
	Times
	Mode Mode
	// Inferred says that the types did not come from the user.
	Inferred bool
	Declared *format.Declared
	// excuse is set if Spark's default, and not the user, chose Permissive.
	excuse *excuse
	// Zoneless infers TIMESTAMP_NTZ for times without a zone, and LegacyTimes infers no dates.
	Zoneless, LegacyTimes bool
}

// excuse tells the user of the first fault that a table passes over.
type excuse struct {
	once sync.Once
	warn func(message string)
}

// Excuse is called for a row or a value that is malformed and is kept.
func (c *Config) Excuse(chunk *Chunk, offset int) {
	if e := c.excuse; e != nil {
		e.once.Do(func() {
			e.warn(chunk.Place(offset) + ": this row does not fit its table, so as in Spark what cannot be read is NULL; " +
				"OPTIONS (mode 'FAILFAST') makes that an error, and 'PERMISSIVE' ends this warning")
		})
	}
}

// Known sorts the options that all text formats have.
var Known = format.Known{
	Obeyed: []string{
		"encoding", "charset", "mode", "samplingRatio", "dateFormat", "timestampFormat", "timestampNTZFormat", optionCorruptColumn,
	},
	// Records are found whether or not they span lines.
	Harmless: []string{"multiLine"},
	Fixed:    map[string][]string{"locale": {"en-US", "en"}, "enableDateTimeParsingFallback": {"false"}},
}

const optionCorruptColumn = "columnNameOfCorruptRecord"

// Configure reads the shared options.
func Configure(in format.Input) (Config, Files, error) {
	c, files := Config{Inferred: in.Schema == nil, Declared: in.Declared}, Files{List: in.Files, LineEnd: '\n', Memory: in.Memory, Ignores: in.Ignores}
	var err error
	if c.Mode, err = parseMode(in.Options); err != nil {
		return c, files, err
	}
	if _, given := in.Options.Get("mode"); !given && in.Declared != nil {
		c.Mode, c.excuse = Permissive, &excuse{warn: in.Warn}
	}
	c.Zoneless, c.LegacyTimes = in.Settings.ZonelessTimestamps, in.Settings.TimeParser == conf.Legacy
	if c.Times, err = ParseTimes(in.Options, in.Settings.Zone, spell.PatternReader(in.Settings.TimeParser, c.Inferred)); err != nil {
		return c, files, err
	}
	files.Encoding, err = Encoding(in.Options)
	return c, files, err
}

// RefuseCorruptColumn refuses a table in which Spark would put the text of each malformed record.
// Inferable says that Spark adds that column to a schema that it infers for the format.
func RefuseCorruptColumn(in format.Input, mode Mode, inferable bool) error {
	name, named := in.Options.Get(optionCorruptColumn)
	if !named {
		name = in.Settings.CorruptColumn()
	}
	if mode == Permissive && (named && inferable && in.Schema == nil || format.IndexOf(in.Schema, name, in.Settings) >= 0) {
		return fmt.Errorf("column %s, for the text of malformed records, is not supported; leave it out, or set option mode to FAILFAST", name)
	}
	return nil
}

func parseMode(options format.Options) (Mode, error) {
	name, ok := options.Get("mode")
	for mode := FailFast; mode <= DropMalformed; mode++ {
		if !ok || strings.EqualFold(name, mode.String()) {
			return mode, nil
		}
	}
	return 0, fmt.Errorf("option mode is %q, which is not FAILFAST, PERMISSIVE or DROPMALFORMED", name)
}

// Parser returns a parser for values of a kind.
func (c *Config) Parser(kind types.Kind) textvalue.Parser {
	return textvalue.Parser{Zone: c.Zone, Pattern: c.Pattern(kind), Strict: c.Inferred, AsSpark: c.Declared != nil && c.Mode != FailFast}
}
