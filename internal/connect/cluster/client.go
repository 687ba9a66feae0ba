// Package cluster runs SQL on a real Spark through Spark Connect.
package cluster

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
)

const (
	connectTimeout = 10 * time.Second
	// farewellTimeout bounds the calls that tidy up, so that a dead server cannot hold up an exit.
	farewellTimeout = 2 * time.Second
	defaultPatience = 30 * time.Second
)

// Client is one session on a cluster. Its methods may be called from several goroutines.
type Client struct {
	address address
	conn    *grpc.ClientConn
	service pb.SparkConnectServiceClient
	session string
	// patience is how long a server may leave a trivial question unanswered before it counts as dead.
	patience time.Duration
	answered atomic.Bool
	identity identity
	loans    loans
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
	redial := backoff.DefaultConfig
	redial.BaseDelay, redial.MaxDelay = reattachPause, time.Second
	conn, err := grpc.NewClient("passthrough:///"+a.String(),
		grpc.WithTransportCredentials(transport),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: redial, MinConnectTimeout: connectTimeout}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(a.maxMessage), grpc.MaxCallSendMsgSize(a.maxMessage)))
	if err != nil {
		return nil, fmt.Errorf("cluster at %s: %w", a, err)
	}
	return &Client{
		address: a, conn: conn, service: pb.NewSparkConnectServiceClient(conn), session: cmp.Or(a.session, uuid.NewString()), patience: defaultPatience,
		loans: loans{values: map[string]*string{}},
	}, nil
}

// Close ends the session on the server. A joined one is left open, with the settings that it had.
func (c *Client) Close() error {
	var err error
	if _, lost := c.identity.current(); lost == nil && c.Joined() {
		ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
		defer cancel()
		if err = c.giveBack(ctx); err != nil {
			err = fmt.Errorf("cannot put back the settings of the joined session: %w", err)
		}
	} else if c.answered.Load() {
		ctx, cancel := farewell()
		defer cancel()
		_, _ = invoke(ctx, c, c.service.ReleaseSession, c.releaseSessionRequest()) // Spark 3.5 has no such call
	}
	return errors.Join(err, c.conn.Close())
}

// farewell returns the context for requests whose failure leaves nothing more to do.
func farewell() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), farewellTimeout)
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
	question := c.analyzeRequest()
	question.Analyze = &pb.AnalyzePlanRequest_SparkVersion_{SparkVersion: &pb.AnalyzePlanRequest_SparkVersion{}}
	_, err := invoke(ctx, c, c.service.AnalyzePlan, question)
	return err != nil && !time.Now().Before(deadline)
}
