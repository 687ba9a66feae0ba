package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tenon-sql/tenon/internal/table/format"
)

func hide(flag *pflag.Flag) { flag.Hidden = true }

// parsedFlag is a flag whose text is read as soon as it is given, so that a bad value is a usage error.
type parsedFlag struct {
	kind, text string
	set        func(string) error
	repeats    bool
}

func (f *parsedFlag) String() string { return f.text }
func (f *parsedFlag) Type() string   { return f.kind }

func (f *parsedFlag) Set(text string) error {
	f.text = text
	return f.set(text)
}

// into returns a flag that stores what parse makes of its text. Kind stands for the value in help.
func into[T any](place *T, kind string, parse func(string) (T, error)) *parsedFlag {
	return &parsedFlag{kind: kind, set: func(text string) (err error) {
		*place, err = parse(text)
		return err
	}}
}

// eachInto is into for a flag that may be repeated.
func eachInto[T any](list *[]T, kind string, parse func(string) (T, error)) *parsedFlag {
	return &parsedFlag{kind: kind, repeats: true, set: func(text string) error {
		value, err := parse(text)
		*list = append(*list, value)
		return err
	}}
}

// onceFlag refuses a second value, which would take the place of the first.
type onceFlag struct {
	pflag.Value
	name  string
	given *string
}

// repeatError does not show the values, as one may hold a token.
type repeatError struct{ flag string }

func (e repeatError) Error() string { return "--" + e.flag + " is given twice, and takes one value" }

func (f *onceFlag) Set(text string) error {
	if f.given != nil && *f.given != text {
		return repeatError{f.name}
	}
	f.given = &text
	return f.Value.Set(text)
}

// overridable flags say only how to work or print, so a later value may replace that of an alias or a wrapper.
var overridable = []string{"format", "rules", "threads", "memory", "temp-dir", "max-rows"}

// refuseRepeats makes a onceFlag of each of a command's other flags that keeps only one value.
func refuseRepeats(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		parsed, isParsed := flag.Value.(*parsedFlag)
		if _, isList := flag.Value.(pflag.SliceValue); !isList && (!isParsed || !parsed.repeats) && !slices.Contains(overridable, flag.Name) {
			flag.Value = &onceFlag{Value: flag.Value, name: flag.Name}
		}
	})
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if repeat, ok := errors.AsType[repeatError](err); ok {
			return repeat
		}
		return err
	})
}

// nonEmpty refuses the empty text that a shell makes of a variable that is not set.
func nonEmpty(text string) (string, error) {
	if text == "" {
		return "", errors.New("it is empty")
	}
	return text, nil
}

// choiceFlag adds a flag that takes one of a few words, and is the first of them by default.
func choiceFlag(command *cobra.Command, place *string, name, meaning string, words ...string) {
	*place = words[0]
	flag := into(place, strings.ToUpper(name), func(text string) (string, error) {
		if !slices.Contains(words, text) {
			return "", fmt.Errorf("use one of %s", strings.Join(words, ", "))
		}
		return text, nil
	})
	flag.text = words[0]
	command.Flags().Var(flag, name, meaning+": "+strings.Join(words, ", "))
	completeWith(command, name, words...)
}

// completeWith makes the shell offer words for a flag that has just been added.
func completeWith(command *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

type pair struct{ key, value string }

func parsePair(text string) (pair, error) {
	key, value, found := strings.Cut(text, "=")
	if key = strings.TrimSpace(key); !found || key == "" {
		return pair{}, errors.New("it needs a name, then =, then a value")
	}
	return pair{key, value}, nil
}

// addOption refuses a second value for an option, in whose name letter case does not count.
func addOption(options format.Options, option pair) error {
	if value, given := options.Get(option.key); given && value != option.value {
		return fmt.Errorf("the option %s is given twice", option.key)
	}
	options[option.key] = option.value
	return nil
}
