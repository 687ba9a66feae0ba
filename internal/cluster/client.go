// Package cluster runs SQL on a real Spark through Spark Connect.
package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
)

const (
	// maxMessage is Spark's default for spark.connect.grpc.maxInboundMessageSize.
	maxMessage     = 128 << 20
	connectTimeout = 10 * time.Second
	// farewellTimeout bounds the calls that tidy up, so that a dead server cannot hold up an exit.
	farewellTimeout = 2 * time.Second
	defaultPatience = 30 * time.Second
)

// Client is one session on a cluster. Its methods may be called from several goroutines.
type Client struct {
	address address
	conn    *grpc.ClientConn
	session string
	// patience is how long a server may leave a trivial question unanswered before it counts as dead.
	patience time.Duration
	answered atomic.Bool
}

// NewClient reads a connection string. It contacts nothing until the first request.
func NewClient(connection string) (*Client, error) {
	a, err := parseAddress(connection)
	if err != nil {
		return nil, err
	}
	transport := insecure.NewCredentials()
	if a.secure() {
		transport = credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12})
	}
	conn, err := grpc.NewClient("passthrough:///"+a.String(),
		grpc.WithTransportCredentials(transport),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: backoff.DefaultConfig, MinConnectTimeout: connectTimeout}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessage)))
	if err != nil {
		return nil, fmt.Errorf("cluster at %s: %w", a, err)
	}
	return &Client{address: a, conn: conn, session: cmp.Or(a.session, uuid.NewString()), patience: defaultPatience}, nil
}

// Close ends the session on the server, unless the connection string named it.
func (c *Client) Close() error {
	if c.answered.Load() && c.address.session == "" {
		c.farewell("ReleaseSession", object{})
	}
	return c.conn.Close()
}

// Set changes a setting of the session.
func (c *Client) Set(ctx context.Context, key, value string) error {
	_, err := c.call(ctx, "Config", object{"operation": object{"set": object{"pairs": []object{{"key": key, "value": value}}}}})
	return err
}

// Get returns the values of those settings that have one.
func (c *Client) Get(ctx context.Context, keys []string) (map[string]string, error) {
	response, err := c.call(ctx, "Config", object{"operation": object{"getOption": object{"keys": keys}}})
	if err != nil {
		return nil, err
	}
	var answer struct{ Pairs []struct{ Key, Value string } }
	err = decode(response, &answer)
	values := map[string]string{}
	for _, pair := range answer.Pairs {
		if pair.Value != "" {
			values[pair.Key] = pair.Value
		}
	}
	return values, err
}

func (c *Client) request(ctx context.Context, method string, fields object) (context.Context, proto.Message, error) {
	fields["sessionId"] = c.session
	fields["userContext"] = object{"userId": c.address.user}
	fields["clientType"] = c.address.agent
	ctx = metadata.AppendToOutgoingContext(ctx, c.address.headers...)
	if c.address.token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+c.address.token)
	}
	request, err := encode(method+"Request", fields)
	return ctx, request, err
}

func (c *Client) invoke(ctx context.Context, method string, fields object) (proto.Message, error) {
	ctx, request, err := c.request(ctx, method, fields)
	if err != nil {
		return nil, err
	}
	response, err := newMessage(method + "Response")
	if err != nil {
		return nil, err
	}
	return response, c.conn.Invoke(ctx, service+method, request, response)
}

// call makes a request that has one response.
func (c *Client) call(ctx context.Context, method string, fields object) (proto.Message, error) {
	ctx, stop := c.watch(ctx)
	defer stop()
	response, err := c.invoke(ctx, method, fields)
	return response, c.outcome(ctx, err)
}

// farewell makes a request whose failure leaves nothing more to do.
func (c *Client) farewell(method string, fields object) {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
	defer cancel()
	_, _ = c.invoke(ctx, method, fields)
}

// execute runs a plan and passes on each response. If it ends early, so does the work on the cluster.
func (c *Client) execute(ctx context.Context, plan object, each func(proto.Message) error) (err error) {
	ctx, stop := c.watch(ctx)
	defer stop()
	operation := uuid.NewString()
	ctx, request, err := c.request(ctx, "ExecutePlan", object{"plan": plan, "operationId": operation})
	if err != nil {
		return err
	}
	stream, err := c.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, service+"ExecutePlan")
	if err != nil {
		return c.outcome(ctx, err)
	}
	defer func() {
		if err != nil {
			c.farewell("Interrupt", object{"interruptType": "INTERRUPT_TYPE_OPERATION_ID", "operationId": operation})
		}
	}()
	// After io.EOF from SendMsg, RecvMsg has the cause.
	if err := stream.SendMsg(request); err != nil && !errors.Is(err, io.EOF) {
		return c.outcome(ctx, err)
	}
	for {
		response, err := newMessage("ExecutePlanResponse")
		if err != nil {
			return err
		}
		if err := stream.RecvMsg(response); errors.Is(err, io.EOF) {
			return c.outcome(ctx, nil)
		} else if err != nil {
			return c.outcome(ctx, err)
		}
		c.answered.Store(true)
		if err := each(response); err != nil {
			return err
		}
	}
}

// watch returns a context that ends if the server stops answering. A long query is silent, and Spark
// drops a client that sends gRPC keep-alive pings, so the server is asked for its version now and then.
func (c *Client) watch(ctx context.Context) (watched context.Context, stop func()) {
	watched, cancel := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			select {
			case <-watched.Done():
				return
			case <-time.After(c.patience / 6):
			}
			if c.silent(watched) {
				cancel(fmt.Errorf("the cluster at %s has not answered for %s", c.address, c.patience))
			}
		}
	})
	return watched, func() {
		cancel(nil)
		watcher.Wait()
	}
}

func (c *Client) silent(ctx context.Context) bool {
	deadline := time.Now().Add(c.patience)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	_, err := c.invoke(ctx, "AnalyzePlan", object{"sparkVersion": object{}})
	return err != nil && !time.Now().Before(deadline)
}
