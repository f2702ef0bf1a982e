package dashboard

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

func TestPagesWorkUnderPathPrefix(t *testing.T) {
	s := newServerFixture(t, func(o *Options) { o.Config.Server.PathPrefix = "/bench/" })
	s.recordHistory(t)
	for _, path := range []string{"/bench/", "/bench/compare", "/compare", "/bench/no/such/page"} {
		body := s.sendRequest(http.MethodGet, path, nil).Body.String()
		if absolute := regexp.MustCompile(`(href|src|action|data-link)="/[^"]*`).FindString(body); absolute != "" || !strings.Contains(body, "./static/style.css") {
			t.Errorf("%s: has the absolute link %q, or no style sheet", path, absolute)
		}
		if hasBase := strings.Contains(body, `<base href="../../">`); hasBase != strings.Contains(path, "such") {
			t.Errorf("%s: has a base element: %v", path, hasBase)
		}
	}
	for _, test := range []struct{ method, path, expected string }{
		{http.MethodGet, "/bench", "/bench/"},
		{http.MethodPost, "/bench/measure", "/bench/commits"},
		{http.MethodPost, "/bench/alerts/1/acknowledge", "/bench/alerts"},
	} {
		location := s.sendRequest(test.method, test.path, nil).Header().Get("Location")
		if actual := must((&url.URL{Path: test.path}).Parse(location)).Path; actual != test.expected {
			t.Errorf("%s redirects to %s, expected %s", test.path, actual, test.expected)
		}
	}
	if feed := s.fetchPage(t, "/bench/alerts.atom"); !strings.Contains(feed, "http://localhost:8080/bench/compare?") {
		t.Errorf("the feed's links lack the prefix:\n%s", feed)
	}
}

func TestForwardedPrefixNeedsNoSetting(t *testing.T) {
	if response := newServerFixture(t).sendRequest(http.MethodGet, "/team/bench/commits", nil, "X-Forwarded-Prefix", "/team/bench"); response.Code != http.StatusOK {
		t.Errorf("status %d", response.Code)
	}
}
