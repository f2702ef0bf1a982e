package dashboard

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'self'; frame-ancestors 'none'"

// accessController decides who may read and write.
type accessController struct {
	*server
	isLoopback bool
	// isExposed is set when other machines can reach the server, directly or through a proxy.
	isExposed             bool
	crossOriginProtection http.CrossOriginProtection
}

func newAccessController(s *server) (*accessController, error) {
	tcp, ok := s.Addr.(*net.TCPAddr)
	g := &accessController{server: s, isLoopback: ok && tcp.IP.IsLoopback()}
	g.isExposed = !g.isLoopback || len(s.Config.Server.Hosts) > 0
	if g.isExposed && s.Token == "" && !s.Config.Server.Public {
		return nil, fmt.Errorf("other machines can reach %s: set SHADERBENCH_TOKEN, or public = true under [server] for a dashboard that anyone can read", s.Addr)
	}
	return g, nil
}

func (g *accessController) wrapWithAuthorization(next http.Handler) http.Handler {
	return g.wrapHandler(func(w http.ResponseWriter, r *http.Request) error {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if err := g.authorize(w, r); err != nil {
			return err
		}
		r.Body = http.MaxBytesReader(w, r.Body, g.computeMaxUploadBytes())
		next.ServeHTTP(w, r)
		return nil
	})
}

func (s *server) computeMaxUploadBytes() int64 { return s.Config.Server.MaxUploadMiB << 20 }

func (g *accessController) authorize(w http.ResponseWriter, r *http.Request) error {
	// Checking the host prevents DNS rebinding.
	if host := (&url.URL{Host: r.Host}).Hostname(); g.isLoopback && !g.isAllowedHost(host) {
		return newHTTPError(http.StatusForbidden, "the host %q is not this machine; behind a proxy, list it in hosts under [server]", host)
	}
	if g.crossOriginProtection.Check(r) != nil {
		return newHTTPError(http.StatusForbidden, "another site cannot make changes here")
	}
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	open := g.Config.Server.Public || r.URL.Path == "/healthz" || strings.HasPrefix(r.URL.Path, "/static/")
	switch {
	case !g.isExposed, reads && open:
		return nil
	case g.Token == "":
		return newHTTPError(http.StatusForbidden, "this server was started without SHADERBENCH_TOKEN, so it takes no changes")
	case !g.hasToken(r):
		w.Header().Set("WWW-Authenticate", `Basic realm="shaderbench", charset="UTF-8"`)
		return newHTTPError(http.StatusUnauthorized, "this needs the server's token, as a bearer token or as the password")
	}
	return nil
}

func (g *accessController) isAllowedHost(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost") ||
		slices.ContainsFunc(g.Config.Server.Hosts, func(known string) bool { return strings.EqualFold(known, host) })
}

func (g *accessController) hasToken(r *http.Request) bool {
	token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		_, token, _ = r.BasicAuth()
	}
	given, expected := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(g.Token))
	return subtle.ConstantTimeCompare(given[:], expected[:]) == 1
}
