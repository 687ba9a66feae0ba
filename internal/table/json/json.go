// Package json reads JSON Lines and JSON arrays of objects, and infers their types.
package json

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/text"
)

type table struct {
	text.Table
	config text.Config
	// doubleQuotesOnly says that option allowSingleQuotes is false.
	doubleQuotesOnly bool
	// dropsEmpty says that inference left out the members that had no values.
	dropsEmpty bool
	// wholeRecords makes each value of a file the variant of the only column.
	wholeRecords bool
	// duplicateKeys lets a variant's object have a key twice.
	duplicateKeys bool
}

// Known sorts the options for reading JSON.
var Known = text.Known.And(format.Known{
	Obeyed: []string{"primitivesAsString", "prefersDecimal", "dropFieldIfAllNull", "allowSingleQuotes", optionSingleVariant},
	// A control character in a string is always read as it stands.
	Harmless: []string{
		"allowUnquotedControlChars", "ignoreNullFields", "pretty", "writeNonAsciiCharacterAsCodePoint", "useUnsafeRow",
		"maxNestingDepth", "maxNumLen", "maxStringLen",
	},
	Fixed: map[string][]string{
		"allowComments": {"false"}, "allowUnquotedFieldNames": {"false"}, "allowNumericLeadingZeros": {"false"},
		"allowBackslashEscapingAnyCharacter": {"false"}, "allowNonNumericNumbers": {"true"}, "inferTimestamp": {"false"},
		"lineSep": {"\n", "\r\n"},
	},
})

// Open opens JSON files as a table.
func Open(ctx context.Context, in format.Input) (format.Table, error) {
	singleQuotes, err := in.Options.Bool("allowSingleQuotes", true)
	if err != nil {
		return nil, err
	}
	t := &table{doubleQuotesOnly: !singleQuotes, duplicateKeys: in.Settings.VariantDuplicateKeys}
	if name, ok := in.Options.Get(optionSingleVariant); ok {
		t.wholeRecords = true
		if in.Schema, err = singleVariantSchema(in, name); err != nil {
			return nil, err
		}
	}
	if t.config, t.Files, err = text.Configure(in); err != nil {
		return nil, err
	}
	if err := text.RefuseCorruptColumn(in, t.config.Mode, true); err != nil {
		return nil, err
	}
	t.Files.NewFramer = func() text.Framer {
		if t.wholeRecords {
			return &framer{position: betweenArrays} // an array is then a record, and holds none
		}
		return &framer{}
	}
	t.Fields, t.NewDecoder = in.Schema, t.newDecoder
	head, err := t.Files.Head(ctx)
	if err != nil {
		return nil, err
	}
	t.Resolved = head.WithEncoding(in.Options).Without("samplingRatio").With("mode", t.config.Mode.String()).
		With("multiLine", strconv.FormatBool(spansLines(head.Text)))
	if !t.config.Inferred {
		return t, checkSupported(in.Schema)
	}
	return t, t.infer(ctx, in)
}

// spansLines reports whether the first value goes on past its line, which Spark has to be told.
func spansLines(head string) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
	c := cursor{text: line}
	c.value(0)
	return line != "" && c.fault != "" && c.faultAt == len(line)
}

func (t *table) infer(ctx context.Context, in format.Input) error {
	top, path := &shape{}, storage.DisplayName(in.Files[0].Path)
	typer, err := newTyper(in.Options, func(message string) { in.Warn(path + ": " + message) })
	if err != nil {
		return err
	}
	whole, err := text.Sample(ctx, &t.Files, in.Options, t.shapeOf, top.merge)
	if err != nil {
		return err
	}
	if err := top.checkNames(path); err != nil {
		return err
	}
	typer.sampled = !whole
	if t.Fields = typer.fields(top, ""); len(t.Fields) == 0 {
		return diag.UnableToInferSchema.With("JSON").Errorf("%s holds no object with members, so its columns are unknown; give a schema", path)
	}
	t.dropsEmpty = typer.dropEmpty
	return nil
}

func checkSupported(fields []types.Field) error {
	for _, f := range fields {
		if t := f.Type; t.Kind == types.KindCalendar || t.Kind == types.KindTime || t.Kind == types.KindMap && t.Fields[0].Type.Kind != types.KindString {
			return fmt.Errorf("%q is of type %s, which is not supported in JSON", f.Name, t)
		}
		if err := checkSupported(f.Type.Fields); err != nil {
			return err
		}
	}
	return nil
}
