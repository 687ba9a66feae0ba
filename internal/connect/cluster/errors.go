package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Error is a failure of the cluster or of the way to it.
type Error struct {
	Message string
	// class is a *diag.Classified, or nil if Spark has no name for the failure.
	class error
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.class }

// IsNoSuchName reports whether err says that a name is not in the cluster's catalog, or could never be.
func IsNoSuchName(err error) bool {
	return diag.Is(err, diag.TableOrViewNotFound) || diag.Is(err, diag.SchemaNotFound) ||
		diag.Is(err, diag.InvalidSchemaOrRelationName) || diag.Is(err, diag.RequiresSinglePartNamespace)
}

// IsFixedSetting reports whether err refuses a setting because it is fixed when the cluster starts.
func IsFixedSetting(err error) bool {
	return diag.Is(err, diag.CannotModifyConfig) || diag.Is(err, diag.CannotModifyStaticConfig)
}

// failure is what the server says of a call that failed.
type failure struct {
	code        codes.Code
	message, id string
	class       error
}

func (c *Client) failureOf(err error) failure {
	s := status.Convert(err)
	var facts map[string]string
	for _, detail := range s.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			facts = info.GetMetadata()
		}
	}
	return failure{code: s.Code(), message: s.Message(), id: facts["errorId"], class: c.classify(s.Message(), facts)}
}

// classify returns a failure with the class that the server gives it, or nil.
func (c *Client) classify(message string, facts map[string]string) error {
	e := &diag.Classified{Class: facts["errorClass"], SQLState: facts["sqlState"], Parameters: map[string]string{}}
	// Spark 3.5 gives the class only at the start of the message, as later versions do if the parameters are long.
	if label, rest, closed := strings.Cut(message, "] "); closed && strings.HasPrefix(label, "[") {
		e.Class, message = cmp.Or(e.Class, label[1:]), rest
	}
	if e.Class == "" {
		return nil
	}
	_ = json.Unmarshal([]byte(facts["messageParameters"]), &e.Parameters) // the class is of use without them
	for name, value := range e.Parameters {
		e.Parameters[name] = c.address.hideSecrets(value)
	}
	e.Err = errors.New(c.address.hideSecrets(withoutTrace(message)))
	return e
}

const writeInstead = "have the cluster write the result instead, with -o and a URL or a folder"

// outcome turns the result of a request into an error in plain words.
func (c *Client) outcome(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, plain := errors.AsType[*Error](err); plain {
		return err
	}
	f := c.failureOf(err)
	return &Error{Message: c.address.hideSecrets(c.describe(f) + c.rootCause(ctx, f)), class: f.class}
}

// rootCause fetches the reason for a failure whose own message gives none.
func (c *Client) rootCause(ctx context.Context, f failure) string {
	if !diag.Is(f.class, diag.FailedReadFileNoHint) && !diag.Is(f.class, diag.TaskWriteFailed) {
		return ""
	}
	details, err := invoke(ctx, c, c.service.FetchErrorDetails, c.errorDetailsRequest(f.id))
	causes := details.GetErrors()
	if err != nil || len(causes) < 2 {
		return ""
	}
	return "\ncaused by: " + withoutTrace(causes[len(causes)-1].GetMessage())
}

func (c *Client) describe(f failure) string {
	where, message := "the cluster at "+c.address.String(), withoutTrace(f.message)
	switch {
	case f.code == codes.Unavailable && c.answered.Load():
		return "lost the connection to " + where + ": " + message
	case f.code == codes.Unavailable:
		return "cannot reach " + where + ": " + message
	case strings.Contains(message, "stopped SparkContext") || strings.Contains(message, "SparkContext was shut down"):
		return where + " is shutting down"
	case f.code == codes.Unauthenticated || f.code == codes.PermissionDenied:
		return where + " refused the credentials: " + message
	case f.code == codes.ResourceExhausted:
		return "too much data for the connection to " + where + " (" + message + "); " +
			"grpc_max_message_size in the address sets the limit on this side; for a large result, " + writeInstead
	case strings.Contains(message, "spark.driver.maxResultSize"):
		return "too much data for the connection to " + where + " (" + message + "); " + writeInstead
	case diag.Is(f.class, diag.PathNotFound) || diag.Is(f.class, diag.FileNotExist):
		return where + " cannot see a path; it reads files itself, so they must be on storage that it shares: " + message
	}
	return "Spark: " + message
}

// withoutTrace drops the Java stack trace or the unresolved plan that follows a message.
func withoutTrace(message string) string {
	for _, start := range []string{"\n\tat ", ";\n'"} {
		message, _, _ = strings.Cut(message, start)
	}
	return strings.TrimSpace(message)
}
