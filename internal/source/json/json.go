// Package json reads JSON Lines and JSON arrays of objects, and infers their types.
package json

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/source/format"
	"github.com/tenon-sql/tenon/internal/source/text"
	"github.com/tenon-sql/tenon/internal/storage"
	"github.com/tenon-sql/tenon/internal/types"
)

type table struct {
	text.Table
	config        text.Config
	caseSensitive bool
}

// Open opens JSON files as a table.
func Open(ctx context.Context, in format.Input) (format.Table, error) {
	t := &table{caseSensitive: in.Settings.CaseSensitive}
	var err error
	if t.config, t.Files, err = text.Configure(in); err != nil {
		return nil, err
	}
	t.Files.NewFramer = func() text.Framer { return &framer{} }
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
	whole, err := text.Sample(ctx, &t.Files, in.Options,
		func(c *text.Chunk) (*shape, error) { return shapeOfChunk(c, t.config.Mode) }, top.merge)
	if err != nil {
		return err
	}
	if len(top.members) == 0 {
		return fmt.Errorf("[UNABLE_TO_INFER_SCHEMA] %s holds no object with members, so its columns are unknown; give a schema", path)
	}
	if err := top.checkNames(path); err != nil {
		return err
	}
	t.Fields = typer{sampled: !whole, warn: func(message string) { in.Warn(path + ": " + message) }}.fields(top, "")
	return nil
}

func checkSupported(fields []types.Field) error {
	for _, f := range fields {
		if t := f.Type; t.Kind == types.KindCalendar || t.Kind == types.KindMap && t.Fields[0].Type.Kind != types.KindString {
			return fmt.Errorf("%q is of type %s, which is not supported in JSON", f.Name, t)
		}
		if err := checkSupported(f.Type.Fields); err != nil {
			return err
		}
	}
	return nil
}
