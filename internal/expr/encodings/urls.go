package encodings

import (
	"net/url"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// URLFunctions lists the functions of URLs.
func URLFunctions() []expr.Scalar {
	ofString, ofURL := expr.Returns(types.String, param.String), expr.Returns(types.String, param.String, param.String, param.String.Maybe())
	return []expr.Scalar{
		{Usage: "url_encode(s)", Summary: "s as a form encodes it.", Resolve: ofString, Kernel: expr.Texts(encodeURL), Traits: logical.Safe | logical.MayBeNull},
		{Usage: "url_decode(s)", Summary: "The inverse of url_encode.", Resolve: ofString, Kernel: expr.NewStrs(decodeURL), Traits: logical.MayBeNull},
		{Usage: "try_url_decode(s)", Summary: "url_decode, or NULL for a malformed value.", Resolve: ofString, Kernel: expr.NewStrs(decodeURL), Traits: logical.Trying},
		{Usage: "parse_url(url, part[, key])", Summary: "The PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, FILE, QUERY or REF of a URL, or one key of its QUERY.",
			Resolve: ofURL, Kernel: expr.Strs(partOfURL), Traits: logical.MayBeNull},
		{Usage: "try_parse_url(url, part[, key])", Summary: "parse_url, or NULL for a malformed URL.", Resolve: ofURL, Kernel: expr.Strs(partOfURL), Traits: logical.Trying},
	}
}

func encodeURL(r *expr.Row) ([]byte, error) {
	const digits = "0123456789ABCDEF"
	text := r.Room
	for _, c := range r.Bytes(0) {
		switch {
		case r.Overruns(text):
			return nil, r.TooLarge()
		case c|0x20-'a' < 26, c-'0' <= 9, strings.IndexByte(".-*_", c) >= 0:
			text = append(text, c)
		case c == ' ':
			text = append(text, '+')
		default:
			text = append(text, '%', digits[c>>4], digits[c&15])
		}
	}
	return text, nil
}

func decodeURL(r *expr.Row) (string, error) {
	decoded, err := url.QueryUnescape(r.Str(0))
	if err != nil {
		return "", r.Fail(diag.CannotDecodeURL.With(r.Shown(0).Bare()), "%s has a %% without two hexadecimal digits", r.Shown(0))
	}
	return decoded, nil
}

// partOfURL cuts the text itself, since net/url decodes what Java leaves as it is written.
func partOfURL(r *expr.Row) (string, error) {
	s := r.Str(0)
	if _, err := url.PathUnescape(s); err != nil || strings.HasPrefix(s, ":") || strings.ContainsAny(s, " \t\r\n\"<>\\^`{|}") {
		return "", r.Invalid(diag.InvalidURL.With(r.Shown(0).Bare()), "%s is not a URL; try_parse_url gives NULL instead", r.Shown(0))
	}
	s, ref, hasRef := strings.Cut(s, "#")
	scheme, file, hasScheme := strings.Cut(s, ":")
	if hasScheme = hasScheme && !strings.ContainsAny(scheme, "/?"); !hasScheme {
		file = s
	}
	var authority string
	hasPath := !hasScheme || strings.HasPrefix(file, "/")
	if rest, ok := strings.CutPrefix(file, "//"); ok {
		authority = rest[:strings.IndexAny(rest+"/", "/?")]
		file = rest[len(authority):]
	}
	path, query, hasQuery := strings.Cut(file, "?")
	user := strings.LastIndexByte(authority, '@')
	var part string
	var present bool
	switch name := r.Str(1); {
	case len(r.Vectors) == 3:
		part, present = queryValue(query, r.Str(2))
		present = present && name == "QUERY"
	case name == "PROTOCOL":
		part, present = scheme, hasScheme
	case name == "AUTHORITY":
		part, present = authority, authority != ""
	case name == "USERINFO":
		part, present = authority[:max(user, 0)], user >= 0
	case name == "HOST":
		if part = authority[user+1:]; strings.HasSuffix(strings.TrimRight(part, "0123456789"), ":") {
			part = part[:strings.LastIndexByte(part, ':')]
		}
		present = part != "" && !strings.Contains(part, "_")
	case name == "PATH":
		part, present = path, hasPath
	case name == "FILE":
		part, present = file, hasPath
	case name == "QUERY":
		part, present = query, hasQuery && hasPath
	case name == "REF":
		part, present = ref, hasRef
	}
	if !present {
		return "", expr.ErrNull
	}
	return part, nil
}

func queryValue(query, key string) (string, bool) {
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok && name == key {
			return value, true
		}
	}
	return "", false
}
