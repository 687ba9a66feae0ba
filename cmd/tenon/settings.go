package main

import (
	"os"

	"github.com/magiconair/properties"
	"github.com/spf13/cobra"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/joinselect"
)

// settingFlags says how joins are chosen.
type settingFlags struct {
	rules           conf.Rules
	conf            []pair
	propertiesFiles []string
}

func (f *settingFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(into(&f.rules, "RULES", joinselect.ParseRules), "rules", "plan as spark-4.1 (the default), spark-3.5 or spark-2.4 does, or for speed with auto")
	completeWith(command, "rules", "spark-4.1", "spark-3.5", "spark-2.4", "auto")
	flags.VarP(eachInto(&f.conf, "KEY=VALUE", parsePair), "conf", "c", "a Spark setting; may be repeated")
	flags.StringArrayVar(&f.propertiesFiles, "properties-file", nil, "a `FILE` of Spark settings, like spark-defaults.conf; may be repeated")
}

// list returns the settings in the order in which they apply.
func (f *settingFlags) list() ([]session.Setting, error) {
	var settings []session.Setting
	for _, path := range f.propertiesFiles {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, usagef("--properties-file: %w", err)
		}
		loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
		file, err := loader.LoadBytes([]byte(withoutByteOrderMark(text)))
		if err != nil {
			return nil, usagef("%s: %w", path, err)
		}
		for _, key := range file.Keys() {
			value, _ := file.Get(key)
			settings = append(settings, session.Setting{Key: key, Value: value})
		}
	}
	for _, p := range f.conf {
		settings = append(settings, session.Setting{Key: p.key, Value: p.value})
	}
	return settings, nil
}
