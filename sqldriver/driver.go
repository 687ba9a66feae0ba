// Package sqldriver is Tenon's driver for database/sql. It registers itself as "tenon".
//
// A data source name is a URL query whose keys are the command's flags: data, table, conf, rules, threads,
// memory, temp-dir, warehouse and remote. The first three may be repeated, and a repeat of another is an error.
//
//	db, err := sql.Open("tenon", "data=lake&table=prices=prices.csv&rules=auto")
//
// All the connections of one sql.DB share an engine, and so its tables, views and settings.
// Arguments are bound to ? and :name markers. There are no transactions.
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon"
	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/joinselect"
)

func init() { sql.Register("tenon", tenonDriver{}) }

// NewConnector returns a connector to an engine, for sql.OpenDB. Closing the sql.DB leaves the engine open.
func NewConnector(engine *tenon.Engine) driver.Connector { return connector{engine} }

type connector struct{ engine *tenon.Engine }

func (c connector) Connect(context.Context) (driver.Conn, error) { return conn{engine: c.engine}, nil }
func (c connector) Driver() driver.Driver                        { return tenonDriver{} }

// owningConnector closes its engine with the sql.DB.
type owningConnector struct{ connector }

func (c owningConnector) Close() error { return c.engine.Close() }

type tenonDriver struct{}

func (tenonDriver) Open(name string) (driver.Conn, error) {
	engine, err := openEngine(name)
	if err != nil {
		return nil, err
	}
	return conn{engine: engine, owner: true}, nil
}

func (tenonDriver) OpenConnector(name string) (driver.Connector, error) {
	engine, err := openEngine(name)
	if err != nil {
		return nil, err
	}
	return owningConnector{connector{engine}}, nil
}

func openEngine(name string) (*tenon.Engine, error) {
	values, err := url.ParseQuery(name)
	if err != nil {
		return nil, fmt.Errorf("the data source name must be a URL query: %w", err)
	}
	options := tenon.Options{Settings: map[string]string{}}
	for key, texts := range values {
		if err := checkRepeats(key, texts); err != nil {
			return nil, fmt.Errorf("data source name: %w", err)
		}
		for _, text := range texts {
			if err := setOption(&options, key, text); err != nil {
				return nil, fmt.Errorf("data source name: %w", err)
			}
		}
	}
	engine, err := tenon.Open(options)
	if err != nil {
		return nil, err
	}
	err = engine.AddFolder(context.Background(), values["data"]...)
	for _, table := range values["table"] {
		name, path, _ := strings.Cut(table, "=")
		err = errors.Join(err, engine.AddFiles(name, path, nil))
	}
	if err != nil {
		return nil, errors.Join(err, engine.Close())
	}
	return engine, nil
}

// checkRepeats refuses a value that a later one would take the place of. Settings apply in order, as SET does.
func checkRepeats(key string, texts []string) error {
	switch key {
	case "data", "conf":
	case "table":
		named := map[string]bool{}
		for _, text := range texts {
			name, _, _ := strings.Cut(strings.ToLower(text), "=")
			if named[name] {
				return fmt.Errorf("table names %s twice", name)
			}
			named[name] = true
		}
	default:
		if len(slices.Compact(slices.Clone(texts))) > 1 {
			return fmt.Errorf("%s is given twice, and takes one value", key)
		}
	}
	return nil
}

func setOption(options *tenon.Options, key, text string) (err error) {
	switch key {
	case "data":
	case "table", "conf":
		name, value, found := strings.Cut(text, "=")
		if !found || name == "" {
			return fmt.Errorf("%s needs the form %s=NAME=VALUE", key, key)
		}
		if key == "conf" {
			options.Settings[name] = value
		}
	case "rules":
		options.Rules, err = joinselect.ParseRules(text)
	case "threads":
		options.Threads, err = strconv.Atoi(text)
	case "memory":
		options.Memory, err = bytesize.Parse(text)
	case "temp-dir":
		options.TempDir = text
	case "warehouse":
		if options.Warehouse = text; text == "" {
			err = errors.New("name a folder")
		}
	case "remote":
		options.Remote = text
	default:
		return fmt.Errorf("unknown key %q: use data, table, conf, rules, threads, memory, temp-dir, warehouse or remote", key)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}
