package dashboard

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// findPathPrefix returns the path under which a proxy mounts the dashboard, such as "/bench", or "".
func (s *server) findPathPrefix(r *http.Request) string {
	return strings.TrimSuffix(path.Clean("/"+cmp.Or(s.Config.Server.PathPrefix, r.Header.Get("X-Forwarded-Prefix"))), "/")
}

// stripPathPrefix serves requests from a proxy that forwards the prefix, as well as from one that removes it.
func (s *server) stripPathPrefix(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch prefix := s.findPathPrefix(r); {
		case prefix != "" && r.URL.Path == prefix:
			// Relative links need the trailing slash.
			location := url.URL{Path: "./" + path.Base(prefix) + "/", RawQuery: r.URL.RawQuery}
			w.Header().Set("Location", location.String())
			w.WriteHeader(http.StatusTemporaryRedirect)
		case prefix != "" && strings.HasPrefix(r.URL.Path, prefix+"/"):
			http.StripPrefix(prefix, next).ServeHTTP(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// buildAbsoluteURL turns the result of buildURL into a URL that works outside a page.
func (s *server) buildAbsoluteURL(r *http.Request, relativeURL string) string {
	root := url.URL{Scheme: "http", Host: r.Host, Path: s.findPathPrefix(r)}
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		root.Scheme = "https"
	}
	return root.String() + strings.TrimPrefix(relativeURL, ".")
}
