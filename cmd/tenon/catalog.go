package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
	"github.com/tenon-sql/tenon/internal/session"
)

func (a *app) catalogCommand() *cobra.Command {
	var (
		flags    sessionFlags
		path     string
		noBounds bool
	)
	command := &cobra.Command{
		Use:   "catalog [TABLE | DATABASE]...",
		Short: "Write tables' columns, sizes, partitions, buckets and statistics to a file, to plan without the data",
		Example: `  tenon catalog --data examples/shop -o shop.json
  tenon catalog --warehouse wh dw -o dw.json
  tenon catalog --remote sc://spark.example.com:15002 sales.orders sales.customers -o sales.json
  tenon explain --catalog shop.json -f examples/join.sql`,
	}
	command.RunE = a.work(func(ctx context.Context, names []string) error {
		return a.withSession(ctx, command, &flags, func(s *session.Session) error {
			tables, err := s.CatalogEntries(ctx, names)
			if err != nil {
				return err
			} else if len(tables) == 0 {
				return errors.New("there are no tables: give some with --data, --table, --warehouse or --remote")
			}
			if without := catalogfile.WithoutBounds(tables); without != nil && noBounds {
				tables = without
			} else if without != nil {
				s.Note("the file holds the least and the greatest value of analysed columns; --no-bounds leaves them out")
			}
			if path == "" || path == "-" {
				return catalogfile.Write(a.stdout, tables)
			}
			return s.SaveCatalog(ctx, path, tables)
		})
	}, os.Interrupt)
	flags.register(command)
	command.Flags().VarP(into(&path, "FILE", nonEmpty), "output", "o", "write to `FILE` (default: standard output)")
	command.Flags().BoolVar(&noBounds, "no-bounds", false, "leave out each analysed column's least and greatest value, which are values from its rows")
	return command
}

// addCatalogs refuses two files that describe one table.
func addCatalogs(s *session.Session, paths []string) error {
	type entry struct {
		table *catalog.Table
		path  string
	}
	described := map[catalog.Key]entry{}
	for _, path := range paths {
		if err := addCatalog(s, path); err != nil {
			return err
		}
		for _, table := range s.Catalog().Tables() {
			earlier, taken := described[table.Name.Key()]
			if earlier.table == table {
				continue
			} else if taken && earlier.path != path {
				return usagef("--catalog: both %s and %s describe the table %s", earlier.path, path, table.Name)
			}
			described[table.Name.Key()] = entry{table, path}
		}
	}
	return nil
}

func addCatalog(s *session.Session, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return usagef("--catalog: %w", err)
	}
	defer func() { _ = file.Close() }()
	if err := s.AddCatalog(file); err != nil {
		return usagef("%s: %w", path, err)
	}
	return nil
}
