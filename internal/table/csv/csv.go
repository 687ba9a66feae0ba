// Package csv reads CSV and TSV files, and infers their layout and types.
package csv

import (
	"context"
	"fmt"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// layout is all that is known of a table's files. It does not change once the table is open.
type layout struct {
	dialect
	text.Config
	// skipLines counts the lines above the table.
	skipLines int
	header    bool
	// checkHeader says that each file's header must have the names of the user's schema.
	checkHeader bool
	// names has the header's cells, or is nil.
	names []string
	width int
	// trailingSeparator allows one more field in a row, if it is empty.
	trailingSeparator bool
	// assumesNoHeader says that Spark's default, and not the user, makes the first line a row.
	assumesNoHeader bool

	trimLeft, trimRight bool
	// null is the text that means NULL, in quotes or not, and empty is what a pair of quotes means.
	null, empty string
	// notFinite has the user's spellings of NaN and the infinities.
	notFinite []synonym
	// quotedEmptyIsNull is for an empty option nullValue, and for files that quote every field and so have no other NULL.
	quotedEmptyIsNull bool
	decimalMark       byte
	// skipBlankLines and skipEmptyRows are for lines of only spaces, and of only separators.
	skipBlankLines, skipEmptyRows bool

	fields  []types.Field
	parsers []textvalue.Parser
}

// Known sorts the options for reading CSV. The last three that are obeyed are not Spark's.
var Known = text.Known.And(format.Known{
	Obeyed: []string{
		"sep", "delimiter", "quote", "escape", "comment", "lineSep", "header", "inferSchema", "preferDate", "enforceSchema",
		"nullValue", "emptyValue", "nanValue", "positiveInf", "negativeInf", "ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace",
		"skipRows", "skipEmptyRows", "decimalSeparator",
	},
	Harmless: []string{"codec", "escapeQuotes", "quoteAll", "extension", "inputBufferSize", "maxColumns", "maxCharsPerColumn"},
	Fixed: map[string][]string{
		"unescapedQuoteHandling": {"STOP_AT_DELIMITER"}, "columnPruning": {"true"}, "charToEscapeQuoteEscaping": nil, "singleVariantColumn": nil,
	},
})

// Open opens CSV files as a table.
func Open(ctx context.Context, in format.Input) (format.Table, error) {
	config, files, err := text.Configure(in)
	if err == nil {
		err = text.RefuseCorruptColumn(in, config.Mode, false)
	}
	if err != nil {
		return nil, err
	}
	l := &layout{Config: config, fields: in.Schema, width: len(in.Schema)}
	if in.Declared != nil {
		_, hasHeader := in.Options.Get("header")
		in.Options, l.assumesNoHeader = withSparkDefaults(in.Options), !hasHeader
	}
	for _, f := range in.Schema {
		if f.Type.Kind == types.KindVariant {
			return nil, diag.UnsupportedDataTypeForDatasource.With(f.Name, f.Type, "CSV").Errorf("column %q is of type %s, which is not supported in CSV", f.Name, f.Type)
		}
		if len(f.Type.Fields) > 0 || f.Type.Kind == types.KindTime {
			return nil, fmt.Errorf("column %q is of type %s, which is not supported in CSV", f.Name, f.Type)
		}
		files.AnyBytes = files.AnyBytes || f.Type.Kind == types.KindBinary
	}
	table := &text.Table{Files: files, NewDecoder: l.newDecoder}
	table.Files.NewFramer = func() text.Framer { return &framer{layout: l} }
	if err := l.readValueOptions(in.Options); err != nil {
		return nil, err
	}
	head, err := table.Files.Head(ctx)
	if err != nil {
		return nil, err
	}
	if err := l.sniff(head, &table.Files, in); err != nil {
		return nil, err
	}
	for _, f := range in.Schema {
		l.parsers = append(l.parsers, l.parser(f.Type.Kind))
	}
	options := in.Options
	if l.Inferred {
		if options, err = l.inferTypes(ctx, &table.Files, in); err != nil {
			return nil, err
		}
	}
	table.Fields, table.Resolved = l.fields, l.resolve(head.WithEncoding(options))
	if l.Inferred && l.header && len(in.Files) > 1 {
		// Spark goes by position. This makes it refuse a file whose columns are in another order.
		table.Resolved = table.Resolved.With("enforceSchema", "false")
	}
	return table, nil
}

// withSparkDefaults settles all that would otherwise be guessed from the head of a file.
func withSparkDefaults(options format.Options) format.Options {
	if _, given := options.Get("sep", "delimiter"); !given {
		options = options.With("sep", ",")
	}
	for name, value := range map[string]string{
		"header": "false", "escape": `\`, "nullValue": "", "ignoreLeadingWhiteSpace": "false", "skipRows": "0",
	} {
		if _, given := options.Get(name); !given {
			options = options.With(name, value)
		}
	}
	return options
}

func (l *layout) parser(kind types.Kind) textvalue.Parser {
	p := l.Parser(kind)
	p.DecimalMark = l.decimalMark
	return p
}

func (l *layout) readValueOptions(options format.Options) (err error) {
	l.null, _ = options.Get("nullValue")
	l.empty, _ = options.Get("emptyValue")
	for _, special := range [][2]string{{"nanValue", "NaN"}, {"positiveInf", "Infinity"}, {"negativeInf", "-Infinity"}} {
		if spelling, ok := options.Get(special[0]); ok {
			l.notFinite = append(l.notFinite, synonym{spelling, special[1]})
		}
	}
	if mark, ok := options.Get("decimalSeparator"); ok {
		if mark != "." && mark != "," {
			return fmt.Errorf("option decimalSeparator is %q, which is neither a point nor a comma", mark)
		}
		l.decimalMark = mark[0]
	}
	enforce, err := options.Bool("enforceSchema", true)
	if l.checkHeader = !enforce; err != nil {
		return err
	}
	if l.trimRight, err = options.Bool("ignoreTrailingWhiteSpace", false); err != nil {
		return err
	}
	if l.skipBlankLines, err = options.Bool("skipEmptyRows", true); err != nil {
		return err
	}
	l.skipEmptyRows, err = options.Bool("skipEmptyRows", false)
	return err
}

// resolve adds what was inferred to the options. Spark has neither skipRows nor decimalSeparator, so those appear only if needed.
func (l *layout) resolve(options format.Options) format.Options {
	options = options.Without("delimiter", "inferSchema", "samplingRatio", "skipRows").
		With("sep", l.separator).With("header", strconv.FormatBool(l.header)).With("escape", string(l.escape)).
		With("mode", l.Mode.String()).With("multiLine", strconv.FormatBool(l.comment == 0)).
		With("ignoreLeadingWhiteSpace", strconv.FormatBool(l.trimLeft))
	if l.skipLines > 0 {
		options["skipRows"] = strconv.Itoa(l.skipLines)
	}
	if l.decimalMark != 0 {
		options = options.With("decimalSeparator", string(l.decimalMark))
	}
	return options
}
