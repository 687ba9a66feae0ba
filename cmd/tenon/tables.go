package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// tableFlags names the tables.
type tableFlags struct {
	tables   []table
	folders  []string
	catalogs []string
}

type table struct {
	name  string
	files session.Files
}

func (f *tableFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.VarP(eachInto(&f.tables, "NAME=PATH", parseTable), "table", "t",
		"a file, folder or glob as a table, with any options as NAME=PATH,KEY=VALUE,...; may be repeated")
	flags.StringArrayVar(&f.folders, "data", nil, "each data file and subfolder of `DIR` as a table; may be repeated")
	flags.StringArrayVar(&f.catalogs, "catalog", nil, "the tables in a `FILE` from tenon catalog, which can be planned with but not read; may be repeated")
}

// parseTable reads NAME=PATH,KEY=VALUE,... Only a comma that a word and = follow starts an option,
// so a path, a separator or a schema may hold commas.
func parseTable(text string) (table, error) {
	named, err := parsePair(text)
	if err != nil || named.value == "" {
		return table{}, errors.New("it needs a name, then =, then a path")
	}
	parts := []string{""}
	for i, piece := range strings.Split(named.value, ",") {
		switch key, _, isOption := strings.Cut(piece, "="); {
		case i == 0:
			parts[0] = piece
		case isOption && isWord(key) && strings.Count(parts[0], "{") == strings.Count(parts[0], "}"):
			parts = append(parts, piece)
		default:
			parts[len(parts)-1] += "," + piece
		}
	}
	options := map[string]string{}
	for _, option := range parts[1:] {
		key, value, _ := strings.Cut(option, "=")
		if err := addOption(options, pair{key, value}); err != nil {
			return table{}, err
		}
	}
	files, err := session.FilesAt(parts[0], options)
	return table{named.key, files}, err
}

func isWord(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') })
}

func (f *tableFlags) readsStdin() bool {
	return slices.ContainsFunc(f.tables, func(t table) bool { return t.files.Path == storage.Stdin })
}

// addTables lets --table hide a table of the same name from --data, and both hide one from --catalog, unless advise takes them for its sample.
func (f *tableFlags) addTables(ctx context.Context, s *session.Session) error {
	if err := addCatalogs(s, f.catalogs); err != nil {
		return err
	}
	if err := s.AddFolder(ctx, f.folders...); err != nil {
		return usagef("--data: %w", err)
	}
	for i, t := range f.tables {
		if slices.ContainsFunc(f.tables[:i], func(other table) bool { return catalogfile.ParseName(other.name).Equal(catalogfile.ParseName(t.name)) }) {
			return usagef("--table names %s twice; for a table of several files, give a folder or a glob", t.name)
		}
		s.AddFiles(t.name, t.files)
	}
	return nil
}
