package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/catalog/outlines"
	"github.com/tenon-sql/tenon/internal/session"
)

func (a *app) catalogCommand() *cobra.Command {
	var (
		flags sessionFlags
		path  string
	)
	command := &cobra.Command{
		Use:   "catalog [TABLE...]",
		Short: "Write tables' columns and sizes to a file, to plan with when the data is out of reach",
		Example: `  tenon catalog --data examples/shop -o shop.json
  tenon catalog --remote sc://spark.example.com:15002 sales.orders sales.customers -o sales.json
  tenon explain --catalog shop.json -f examples/join.sql`,
	}
	command.RunE = a.work(func(ctx context.Context, names []string) error {
		return a.withSession(ctx, command, &flags, func(s *session.Session) error {
			switch tables, err := s.Outlines(ctx, names); {
			case err != nil:
				return err
			case len(tables) == 0:
				return errors.New("there are no tables: give some with --data, --table or --remote")
			case path == "":
				return outlines.Write(a.stdout, tables)
			default:
				return s.SaveCatalog(ctx, path, tables)
			}
		})
	}, os.Interrupt)
	flags.register(command)
	command.Flags().StringVarP(&path, "output", "o", "", "write to `FILE` (default: standard output)")
	return command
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
