package dashboard

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench/config"
)

func TestAccessControlReturnsExpectedStatus(t *testing.T) {
	const token, get, post = "secret", http.MethodGet, http.MethodPost
	exposed := func(o *Options) { o.Addr, o.Token = &net.TCPAddr{IP: net.IPv4zero}, token }
	fixtures := map[string]*serverFixture{
		"loopback":  newServerFixture(t),
		"exposed":   newServerFixture(t, exposed),
		"public":    newServerFixture(t, exposed, func(o *Options) { o.Config.Server.Public = true }),
		"read-only": newServerFixture(t, exposed, func(o *Options) { o.Config.Server.Public, o.Token = true, "" }),
		"proxied":   newServerFixture(t, func(o *Options) { o.Config.Server.Hosts, o.Token = []string{"bench.example"}, token }),
	}
	bearer := []string{"Authorization", "Bearer " + token}
	for _, test := range []struct {
		fixture, method, path string
		headers               []string
		expected              int
	}{
		{"loopback", get, "/", nil, 200},
		{"loopback", get, "/", []string{"Host", "[::1]:80"}, 200},
		{"loopback", get, "/", []string{"Host", "other.example"}, 403},
		{"loopback", get, "/", []string{"Host", "127.0.0.1.other.example"}, 403},
		{"loopback", post, "/api/v1/measure", nil, 200},
		{"loopback", post, "/api/v1/measure", []string{"Origin", "http://other.example"}, 403},
		{"loopback", post, "/api/v1/measure", []string{"Sec-Fetch-Site", "same-site"}, 403},
		{"exposed", get, "/", nil, 401},
		{"exposed", get, "/alerts.atom", nil, 401},
		{"exposed", get, "/healthz", nil, 200},
		{"exposed", get, "/", bearer, 200},
		{"exposed", get, "/", []string{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte("me:"+token))}, 200},
		{"exposed", get, "/", []string{"Authorization", "Bearer other"}, 401},
		{"exposed", post, "/api/v1/measure", bearer, 200},
		{"exposed", post, "/api/v1/measure", append([]string{"Sec-Fetch-Site", "cross-site"}, bearer...), 403},
		{"public", get, "/", nil, 200},
		{"public", post, "/api/v1/measure", nil, 401},
		{"read-only", post, "/api/v1/measure", []string{"Authorization", "Bearer "}, 403},
		{"proxied", get, "/", nil, 401},
		{"proxied", get, "/", append([]string{"Host", "bench.example"}, bearer...), 200},
	} {
		response := fixtures[test.fixture].sendRequest(test.method, test.path, nil, test.headers...)
		if response.Code != test.expected || strings.Contains(response.Body.String(), token) || response.Header().Get("Content-Security-Policy") == "" {
			t.Errorf("%+v: status %d, headers %v", test, response.Code, response.Header())
		}
	}
}

func TestExposedServerRequiresToken(t *testing.T) {
	_, err := New(Options{Config: config.NewDefault(), Addr: &net.TCPAddr{IP: net.IPv4zero}})
	if err == nil || !strings.Contains(err.Error(), "SHADERBENCH_TOKEN") {
		t.Errorf("got %v", err)
	}
}

func TestRequestBodySizeIsLimited(t *testing.T) {
	s := newServerFixture(t, func(o *Options) { o.Config.Server.MaxUploadMiB = 1 })
	large := strings.Repeat(" \n", 1<<20)
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(writer.Write([]byte(large)))
	requireNoError(t, writer.Close())
	for _, test := range []struct {
		path, body string
		expected   int
	}{
		{"/api/v1/runs?commit=a", large, 413},
		{"/api/v1/runs?commit=a", packed.String(), 413},
		{"/api/v1/commits", large, 413},
		{"/api/v1/runs?commit=a", "no results here", 400},
		{"/api/v1/commits", "{}", 400},
		{"/api/v1/alerts/7/acknowledge", "", 404},
	} {
		if response := s.sendRequest(http.MethodPost, test.path, strings.NewReader(test.body)); response.Code != test.expected {
			t.Errorf("%s with %d bytes: status %d, expected %d: %s", test.path, len(test.body), response.Code, test.expected, response.Body)
		}
	}
}
