package dashboard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
)

// requestQuery reads a request's parameters, keeping the first that is bad, and makes links from them.
type requestQuery struct {
	ctx    context.Context
	Path   string
	values url.Values
	err    error
	// Notices say where the page shows something other than what a parameter requested.
	Notices []string
}

func newRequestQuery(r *http.Request) *requestQuery {
	values, err := url.ParseQuery(r.URL.RawQuery)
	q := &requestQuery{ctx: r.Context(), Path: r.URL.Path, values: values}
	if err != nil {
		q.addError("the query is malformed: %v", err)
	}
	return q
}

func (q *requestQuery) addError(format string, args ...any) {
	q.err = cmp.Or(q.err, newHTTPError(http.StatusBadRequest, format, args...))
}

// Get returns a parameter, or "".
func (q *requestQuery) Get(name string) string { return q.values.Get(name) }

func (q *requestQuery) requireParameter(name string) string {
	if q.Get(name) == "" {
		q.addError("the parameter %s is missing", name)
	}
	return q.Get(name)
}

func (q *requestQuery) parseInt(name string, minimum, fallback int) int {
	if q.Get(name) == "" {
		return fallback
	}
	n, err := strconv.ParseInt(q.Get(name), 10, 32)
	if err != nil || int(n) < minimum {
		q.addError("%s must be an integer of at least %d, not %q", name, minimum, q.Get(name))
		return fallback
	}
	return int(n)
}

// parseChoice returns one of some values, the first by default.
func (q *requestQuery) parseChoice(name string, values ...string) string {
	switch value := q.Get(name); {
	case slices.Contains(values, value):
		return value
	case value != "":
		q.addError("%s must be one of %s, not %q", name, strings.Join(values, ", "), value)
	case len(values) == 0:
		return ""
	}
	return append(values, "")[0]
}

// parseEnum is parseChoice for the values of a named type.
func parseEnum[T ~string](q *requestQuery, name string, values ...T) T {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return T(q.parseChoice(name, names...))
}

// BuildURLWith links to this view with some parameters changed, given as names and values. An empty value
// removes one. Page numbers are dropped unless they are given.
func (q *requestQuery) BuildURLWith(pairs ...any) string {
	values := maps.Clone(q.values)
	values.Del("page")
	values.Del("source-page")
	return buildURLWithValues(q.Path, values, pairs)
}

// CollectHiddenFields returns the parameters that a form must carry along, leaving out its own fields.
func (q *requestQuery) CollectHiddenFields(fields ...string) map[string]string {
	hidden := map[string]string{}
	for name := range q.values {
		if name != "page" && name != "source-page" && !slices.Contains(fields, name) {
			hidden[name] = q.Get(name)
		}
	}
	return hidden
}

// RootURL returns the relative URL of the dashboard's root, or "" for a page directly under the root.
func (q *requestQuery) RootURL() string {
	return strings.Repeat("../", max(0, strings.Count(q.Path, "/")-1))
}

// buildURL makes a URL of a path and names and values. It is relative to the root, so that it works under any
// path prefix. A Key or a Config stands for its own parameters.
func buildURL(path string, pairs ...any) string { return buildURLWithValues(path, url.Values{}, pairs) }

func buildURLWithValues(path string, values url.Values, pairs []any) string {
	set := func(name, value string) {
		if values.Set(name, value); value == "" {
			values.Del(name)
		}
	}
	for i := 0; i < len(pairs); i++ {
		switch item := pairs[i].(type) {
		case bench.Key:
			set("shader", item.Shader)
			set("stage", item.Stage)
		case bench.Config:
			set("target", item.Target)
			set("variant", item.Variant)
			set("toolchain", item.Toolchain)
		case string:
			i++
			set(item, fmt.Sprint(pairs[i]))
		}
	}
	if len(values) == 0 {
		return "." + path
	}
	return "." + path + "?" + values.Encode()
}
