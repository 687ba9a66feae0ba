package cluster

import (
	"context"
	"errors"
	"slices"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Error is a failure of the cluster or of the way to it.
type Error struct {
	// Class is Spark's name for the failure, such as TABLE_OR_VIEW_NOT_FOUND, or empty.
	Class   string
	Message string
}

func (e *Error) Error() string { return e.Message }

// HasClass reports whether err is an Error of the given class.
func HasClass(err error, class string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Class == class
}

// IsNoSuchName reports whether err says that a name is not in the cluster's catalog, or could never be.
func IsNoSuchName(err error) bool {
	return slices.ContainsFunc(
		[]string{"TABLE_OR_VIEW_NOT_FOUND", "SCHEMA_NOT_FOUND", "INVALID_SCHEMA_OR_RELATION_NAME", "REQUIRES_SINGLE_PART_NAMESPACE"},
		func(class string) bool { return HasClass(err, class) })
}

// IsFixedSetting reports whether err refuses a setting because it is fixed when the cluster starts.
func IsFixedSetting(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && strings.HasPrefix(e.Class, "CANNOT_MODIFY")
}

// failure is what the server says of a call that failed.
type failure struct {
	code               codes.Code
	message, class, id string
}

func failureOf(err error) failure {
	s := status.Convert(err)
	f := failure{code: s.Code(), message: s.Message()}
	for _, detail := range s.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			f.class, f.id = info.GetMetadata()["errorClass"], info.GetMetadata()["errorId"]
		}
	}
	// Spark 3.5 gives the class only at the start of the message.
	if class, _, closed := strings.Cut(f.message, "] "); f.class == "" && closed && strings.HasPrefix(class, "[") {
		f.class = class[1:]
	}
	return f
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
	f := failureOf(err)
	return &Error{Class: f.class, Message: c.address.hideSecrets(c.describe(f) + c.rootCause(ctx, f))}
}

// rootCause fetches the reason for a failure whose own message gives none.
func (c *Client) rootCause(ctx context.Context, f failure) string {
	if f.class != "FAILED_READ_FILE.NO_HINT" && f.class != "TASK_WRITE_FAILED" {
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
	case f.class == "PATH_NOT_FOUND" || f.class == "FAILED_READ_FILE.FILE_NOT_EXIST":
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
