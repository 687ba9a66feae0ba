package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
)

// SubstituteKey is the setting by which Spark replaces ${name} in statements.
const SubstituteKey = "spark.sql.variable.substitute"

// loans holds the settings of a joined session that Close puts back, each with its old value, or nil if it had none.
type loans struct {
	mutex  sync.Mutex
	values map[string]*string
}

// Joined reports whether the session is one that the address names, and so may be another program's.
func (c *Client) Joined() bool { return c.address.session != "" }

// Set changes a setting until Close.
func (c *Client) Set(ctx context.Context, key, value string) error {
	if err := c.Borrow(ctx, key); err != nil {
		return err
	}
	return c.set(ctx, key, value)
}

func (c *Client) set(ctx context.Context, key, value string) error {
	set := &pb.ConfigRequest_Set{Pairs: []*pb.KeyValue{{Key: key, Value: &value}}}
	_, err := c.configure(ctx, &pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_Set{Set: set}})
	return err
}

func (c *Client) configure(ctx context.Context, operation *pb.ConfigRequest_Operation) (*pb.ConfigResponse, error) {
	return call(ctx, c, c.service.Config, c.configRequest(operation))
}

// Get returns the values of those settings that have one.
func (c *Client) Get(ctx context.Context, keys []string) (map[string]string, error) {
	get := &pb.ConfigRequest_GetOption{Keys: keys}
	answer, err := c.configure(ctx, &pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_GetOption{GetOption: get}})
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for _, pair := range answer.Pairs {
		if pair.Value != nil {
			values[pair.Key] = *pair.Value
		}
	}
	return values, nil
}

// Borrow has Close give a setting of a joined session the value that it has now.
func (c *Client) Borrow(ctx context.Context, key string) error {
	c.loans.mutex.Lock()
	defer c.loans.mutex.Unlock()
	if _, borrowed := c.loans.values[key]; borrowed || !c.Joined() {
		return nil
	}
	values, err := c.Get(ctx, []string{key})
	if err != nil {
		return err
	}
	c.loans.values[key] = nil
	if value, ok := values[key]; ok {
		c.loans.values[key] = &value
	}
	return nil
}

// CancelLoan undoes Borrow, for a setting that a statement has changed on purpose.
func (c *Client) CancelLoan(key string) {
	c.loans.mutex.Lock()
	defer c.loans.mutex.Unlock()
	delete(c.loans.values, key)
}

// giveBack restores the borrowed settings.
func (c *Client) giveBack(ctx context.Context) (err error) {
	c.loans.mutex.Lock()
	defer c.loans.mutex.Unlock()
	for _, key := range slices.Sorted(maps.Keys(c.loans.values)) {
		err = errors.Join(err, c.restore(ctx, key, c.loans.values[key]))
	}
	clear(c.loans.values)
	return err
}

// restore unsets a setting first, so that one which only had its default is not left pinned to it.
func (c *Client) restore(ctx context.Context, key string, old *string) error {
	unset := &pb.ConfigRequest_Unset{Keys: []string{key}}
	_, err := c.configure(ctx, &pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_Unset{Unset: unset}})
	if IsFixedSetting(err) {
		return nil
	} else if err != nil || old == nil {
		return err
	}
	values, err := c.Get(ctx, []string{key})
	if value, ok := values[key]; err != nil || ok && value == *old {
		return err
	}
	return c.set(ctx, key, *old)
}
