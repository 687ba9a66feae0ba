package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

const (
	defaultPort = "15002"
	// defaultMaxMessage is Spark's default for spark.connect.grpc.maxInboundMessageSize.
	defaultMaxMessage = 128 << 20
)

// address is a Spark Connect connection string, read.
type address struct {
	host, port    string
	useSSL        bool
	token         string
	user, session string
	agent         string
	maxMessage    int
	// headers holds the parameters that have no meaning of their own, as names and values in turn.
	headers []string
}

// parseAddress reads sc://HOST:PORT/;NAME=VALUE;... The text may hold a token, so no error quotes any of it.
func parseAddress(text string) (address, error) {
	server, parameters, _ := strings.Cut(text, ";")
	u, err := url.Parse(server)
	if err != nil || u.Scheme != "sc" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" ||
		strings.Trim(u.Path, "/") != "" || strings.ContainsAny(u.Host, "=,&") {
		return address{}, errors.New("the cluster's address must look like sc://HOST:PORT or sc://HOST:PORT/;NAME=VALUE")
	}
	a := address{
		host:       u.Hostname(),
		port:       cmp.Or(u.Port(), defaultPort),
		token:      os.Getenv("SPARK_CONNECT_AUTHENTICATE_TOKEN"),
		user:       cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "tenon"),
		agent:      "tenon",
		maxMessage: defaultMaxMessage,
	}
	for i, parameter := range strings.Split(parameters, ";") {
		if parameter == "" {
			continue
		}
		if err := a.set(parameter); err != nil {
			return address{}, fmt.Errorf("parameter %d of the cluster's address %w", i+1, err)
		}
	}
	return a, nil
}

func (a *address) set(parameter string) error {
	name, escaped, found := strings.Cut(parameter, "=")
	value, err := url.PathUnescape(escaped)
	if !found || err != nil {
		return errors.New("is not NAME=VALUE with a URL-encoded value")
	}
	switch name {
	case "use_ssl":
		if a.useSSL, err = strconv.ParseBool(value); err != nil {
			return errors.New("must be use_ssl=true or use_ssl=false")
		}
	case "session_id":
		if a.session = value; uuid.Validate(value) != nil {
			return errors.New("must be a UUID")
		}
	case "grpc_max_message_size":
		size, err := strconv.ParseInt(value, 10, 32)
		if a.maxMessage = int(size); err != nil || size <= 0 {
			return errors.New("must be a number of bytes from 1 to 2147483647")
		}
	case "token":
		a.token = value
	case "user_id":
		a.user = value
	case "user_agent":
		a.agent = value
	default:
		a.headers = append(a.headers, name, value)
	}
	return nil
}

// secure follows PySpark: a token travels without TLS only to the host named localhost.
func (a address) secure() bool { return a.useSSL || a.token != "" && a.host != "localhost" }

// String leaves the parameters out, so that it can be printed.
func (a address) String() string { return net.JoinHostPort(a.host, a.port) }

// hideSecrets removes the token from a message, in case a server or a proxy repeats it.
func (a address) hideSecrets(message string) string {
	if a.token == "" {
		return message
	}
	return strings.ReplaceAll(message, a.token, "<token>")
}
