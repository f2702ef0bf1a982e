package dashboard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/store"
)

// fallibleHandler answers a request, or returns the error to answer with.
type fallibleHandler func(w http.ResponseWriter, r *http.Request) error

// httpError is an error with an HTTP status.
type httpError struct {
	StatusCode int    `json:"-"`
	Message    string `json:"error"`
}

func (f *httpError) Error() string { return f.Message }

// Title names the status.
func (f *httpError) Title() string { return http.StatusText(f.StatusCode) }

func newHTTPError(status int, format string, args ...any) error {
	return &httpError{status, fmt.Sprintf(format, args...)}
}

func toHTTPError(err error) *httpError {
	var known *httpError
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &tooLarge), errors.Is(err, format.ErrTooLarge):
		return &httpError{http.StatusRequestEntityTooLarge, "the request body exceeds the server's size limit; see max-upload-mib under [server]"}
	case errors.As(err, &known):
		return known
	case errors.Is(err, store.ErrNotFound):
		return &httpError{http.StatusNotFound, err.Error()}
	case errors.Is(err, store.ErrInvalid), errors.Is(err, track.ErrNotTracked):
		return &httpError{http.StatusBadRequest, err.Error()}
	}
	return &httpError{http.StatusInternalServerError, "the server failed; its log says why"}
}

func isAPIRequest(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, apiPrefix) }

func (s *server) wrapHandler(h fallibleHandler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := h(w, r)
		if err == nil || r.Context().Err() != nil {
			return
		}
		f := toHTTPError(err)
		if f.StatusCode == http.StatusInternalServerError {
			slog.Error("request failed", "path", r.URL.Path, "error", err)
		}
		var body bytes.Buffer
		switch {
		case isAPIRequest(r):
			_ = writeJSON(w, f.StatusCode, f) // a string always encodes
		case r.URL.Path == markdownPath || s.renderTemplate(&body, "error", newRequestQuery(r), f) != nil:
			http.Error(w, f.Message, f.StatusCode)
		default:
			_ = writeResponse(w, f.StatusCode, "text/html", &body)
		}
	})
}

func limitConcurrency(slots *semaphore.Weighted, next fallibleHandler) fallibleHandler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := slots.Acquire(r.Context(), 1); err != nil {
			return err
		}
		defer slots.Release(1)
		return next(w, r)
	}
}

// newViewHandler serves a view as a page or, under apiPrefix, as JSON.
func (s *server) newViewHandler(v view) fallibleHandler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var body bytes.Buffer
		// The slot is released before the body is sent, so that a slow client cannot hold it.
		err := limitConcurrency(s.loadSlots, func(_ http.ResponseWriter, r *http.Request) error { return s.renderView(&body, v, r) })(w, r)
		switch {
		case err != nil:
			return err
		case isAPIRequest(r):
			return writeResponse(w, http.StatusOK, "application/json", &body)
		}
		return writeResponse(w, http.StatusOK, "text/html", &body)
	}
}

// renderView reports a bad parameter before any error that it led to.
func (s *server) renderView(w io.Writer, v view, r *http.Request) error {
	q := newRequestQuery(r)
	data, err := v.load(s, q)
	if err = cmp.Or(q.err, err); err != nil {
		return err
	}
	if isAPIRequest(r) {
		return json.NewEncoder(w).Encode(data)
	}
	if _, isEmpty := data.(*emptyPage); isEmpty {
		return s.renderTemplate(w, "empty", q, data)
	}
	return s.renderTemplate(w, v.name, q, data)
}

func setMediaType(w http.ResponseWriter, mediaType string) {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
}

// writeResponse writes a finished body. A failure then means that the client has gone.
func writeResponse(w http.ResponseWriter, status int, mediaType string, body io.WriterTo) error {
	setMediaType(w, mediaType)
	w.WriteHeader(status)
	_, _ = body.WriteTo(w)
	return nil
}

func writeJSON(w http.ResponseWriter, status int, data any) error {
	var body bytes.Buffer
	if err := json.NewEncoder(&body).Encode(data); err != nil {
		return err
	}
	return writeResponse(w, status, "application/json", &body)
}

func writeText(w http.ResponseWriter, mediaType, text string) error {
	return writeResponse(w, http.StatusOK, mediaType, strings.NewReader(text))
}

// redirectOrWriteJSON answers a POST: a form is redirected to next, and an API call gets data.
func redirectOrWriteJSON(w http.ResponseWriter, r *http.Request, next string, data any) error {
	if isAPIRequest(r) {
		return writeJSON(w, http.StatusOK, data)
	}
	// http.Redirect would make the location absolute, and so lose a proxy's path prefix.
	w.Header().Set("Location", newRequestQuery(r).RootURL()+next)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}
