package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
	"github.com/tenon-sql/tenon/internal/session"
)

func (a *app) catalogCommand() *cobra.Command {
	var (
		flags sessionFlags
		path  string
	)
	command := &cobra.Command{
		Use:   "catalog [TABLE | DATABASE]...",
		Short: "Write tables' columns and sizes to a file, to plan with when the data is out of reach",
		Example: `  tenon catalog --data examples/shop -o shop.json
  tenon catalog --warehouse wh dw -o dw.json
  tenon catalog --remote sc://spark.example.com:15002 sales.orders sales.customers -o sales.json
  tenon explain --catalog shop.json -f examples/join.sql`,
	}
	command.RunE = a.work(func(ctx context.Context, names []string) error {
		return a.withSession(ctx, command, &flags, func(s *session.Session) error {
			switch tables, err := s.CatalogEntries(ctx, names); {
			case err != nil:
				return err
			case len(tables) == 0:
				return errors.New("there are no tables: give some with --data, --table, --warehouse or --remote")
			case path == "" || path == "-":
				return catalogfile.Write(a.stdout, tables)
			default:
				return s.SaveCatalog(ctx, path, tables)
			}
		})
	}, os.Interrupt)
	flags.register(command)
	command.Flags().VarP(into(&path, "FILE", nonEmpty), "output", "o", "write to `FILE` (default: standard output)")
	return command
}

// addCatalogs refuses two files that describe one table.
func addCatalogs(s *session.Session, paths []string) error {
	described := map[catalog.Key]string{}
	for _, path := range paths {
		tables, err := addCatalog(s, path)
		if err != nil {
			return err
		}
		for _, table := range tables {
			name := table.Name.Key()
			if other, taken := described[name]; taken && other != path {
				return usagef("--catalog: both %s and %s describe the table %s", other, path, table.Name)
			}
			described[name] = path
		}
	}
	return nil
}

func addCatalog(s *session.Session, path string) ([]catalogfile.Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, usagef("--catalog: %w", err)
	}
	defer func() { _ = file.Close() }()
	var text bytes.Buffer
	tables, err := catalogfile.Read(io.TeeReader(file, &text))
	if err == nil {
		err = s.AddCatalog(&text)
	}
	if err != nil {
		return nil, usagef("%s: %w", path, err)
	}
	return tables, nil
}
