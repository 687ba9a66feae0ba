package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/joinselect"
)

func (a *app) decideCommand() *cobra.Command {
	var (
		facts    = joinselect.Facts{Left: joinselect.Input{Name: "left"}, Right: joinselect.Input{Name: "right"}}
		noKeys   bool
		format   string
		settings settingFlags
	)
	command := &cobra.Command{
		Use:   "decide --left SIZE --right SIZE",
		Short: "Choose the strategy of one join from its sizes, with no data",
		Example: `  tenon decide --type left --left 4GB --right 8MB
  tenon decide --type left --left 1MB --right 4GB --hint 'BROADCAST(left)'
  tenon decide --left 4GB --right 1GB --unorderable-keys --rules spark-2.4`,
		Args: cobra.NoArgs,
		RunE: a.work(func(context.Context, []string) error {
			if facts.Left.Bytes == nil || facts.Right.Bytes == nil {
				return usagef("give the size of each side, as in --left 4GB --right 8MB")
			}
			list, err := settings.list()
			if err != nil {
				return err
			}
			s, err := session.New(session.Options{Rules: settings.rules, Settings: list, Warn: a.console.Warn})
			if err != nil {
				return usageError{err}
			}
			facts.HasKeys = !noKeys
			return errors.Join(a.printReport(explain.NewDecision(facts, s.Settings().Settings), format), s.Close())
		}),
	}
	flags := command.Flags()
	flags.Var(into(&facts.Type, "TYPE", joinselect.ParseJoinType), "type", "inner (the default), cross, left, right, full, semi, anti, single or existence")
	completeWith(command, "type", "inner", "cross", "left", "right", "full", "semi", "anti", "single", "existence")
	flags.Var(into(&facts.Left.Bytes, "SIZE", parseSize), "left", "the estimated size of the left side, such as 4GB")
	flags.Var(into(&facts.Right.Bytes, "SIZE", parseSize), "right", "the estimated size of the right side")
	flags.Var(&parsedFlag{kind: "HINT(SIDE)", repeats: true, set: func(text string) error { return addHint(&facts, text) }},
		"hint", "a hint on the left or right side, such as 'BROADCAST(right)' or right=broadcast; may be repeated")
	flags.BoolVar(&facts.UnorderableKeys, "unorderable-keys", false, "the keys cannot be sorted")
	flags.BoolVar(&noKeys, "no-keys", false, "the condition has no equality between the sides")
	flags.BoolVar(&facts.NullAwareAnti, "not-in", false, "the anti join comes from NOT IN on one column")
	command.MarkFlagsMutuallyExclusive("unorderable-keys", "no-keys")
	choiceFlag(command, &format, "format", "how to print", "text", "json")
	settings.register(command)
	return command
}

func parseSize(text string) (*big.Int, error) {
	size, err := bytesize.ParseBig(text)
	if err == nil && size.Sign() < 0 {
		return nil, errors.New("a size cannot be negative")
	}
	return size, err
}

// addHint reads a hint's name and its sides, in any order and with any punctuation between them.
func addHint(facts *joinselect.Facts, text string) (err error) {
	var (
		hint  joinselect.Hint
		sides []*joinselect.Input
	)
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("()=:, ", r) }) {
		switch strings.ToLower(word) {
		case "left", "l":
			sides = append(sides, &facts.Left)
		case "right", "r":
			sides = append(sides, &facts.Right)
		default:
			if hint != joinselect.NoHint {
				return fmt.Errorf("%s is not a side: use left or right", word)
			}
			if hint, err = joinselect.ParseHint(word); err != nil {
				return err
			}
		}
	}
	if hint == joinselect.NoHint || len(sides) == 0 {
		return errors.New("name a hint and its side, as in 'BROADCAST(right)'")
	}
	for _, side := range sides {
		if side.Hint != joinselect.NoHint {
			return fmt.Errorf("the %s side has a hint already", side.Name)
		}
		side.Hint = hint
	}
	return nil
}
