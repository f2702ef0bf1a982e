//go:build unix

package track_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/shaderbench/shaderbench/bench/track"
)

// mockWebhook is a local server that keeps the bodies that it accepts.
type mockWebhook struct {
	url    string
	mu     sync.Mutex
	bodies []string
}

func newMockWebhook(t *testing.T, selectStatus func(r *http.Request, body string) int) *mockWebhook {
	hook := new(mockWebhook)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, status := string(must(io.ReadAll(r.Body))), http.StatusOK
		if selectStatus != nil {
			status = selectStatus(r, body)
		}
		hook.mu.Lock()
		defer hook.mu.Unlock()
		if status == http.StatusOK {
			hook.bodies = append(hook.bodies, body)
		}
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	hook.url = server.URL
	return hook
}

func (h *mockWebhook) formatSettings() string {
	return fmt.Sprintf("\n[webhook]\nurl = %q\ndashboard = 'https://example.com'\n", h.url)
}

// createRegressions records a regression for each subject.
func (w *repositoryFixture) createRegressions(subjects ...string) {
	for i, subject := range append([]string{"root"}, subjects...) {
		w.createCommit(subject, fmt.Sprint("a_b.size=", 100<<i))
	}
	w.measurePendingCommits(measureSetting)
}

func TestRejectedAlertDoesNotBlockOthers(t *testing.T) {
	w := newRepositoryFixture(t)
	w.createRegressions("first", "rejected", "unavailable", "last")
	hook := newMockWebhook(t, func(_ *http.Request, body string) int {
		switch {
		case strings.Contains(body, "rejected"):
			return http.StatusBadRequest
		case strings.Contains(body, "unavailable"):
			return http.StatusServiceUnavailable
		}
		return http.StatusOK
	})
	err := w.newRunner(measureSetting + hook.formatSettings()).SendAlerts(t.Context())
	w.assertEqual("the error names the status", strings.Contains(fmt.Sprint(err), "400 Bad Request"), "true")
	w.assertEqual("delivered and unsent", fmt.Sprint(len(hook.bodies), len(must(w.store.ListUnsentAlerts(t.Context())))), "2 2")
}

func TestHangingWebhookStopsOnContextCancellation(t *testing.T) {
	w := newRepositoryFixture(t)
	w.createRegressions("first", "second")
	ctx, cancel := context.WithCancel(t.Context())
	hook := newMockWebhook(t, func(r *http.Request, _ string) int {
		cancel()
		<-r.Context().Done()
		return http.StatusGatewayTimeout
	})
	cfg, _ := w.openProject(hook.formatSettings())
	err := must(track.NewWebhook(cfg)).Send(ctx, w.store, nil)
	w.assertEqual("the error", err, "webhook: context canceled (2 unsent in all)")
}

func TestPayloadsMatchServiceFormats(t *testing.T) {
	subject := "**b** [x](https://example.org) @all \u202e" + strings.Repeat("long ", 2000)
	for name, fragments := range map[string][]string{
		"json":    {`"alert":{`, `"url":"https://example.com/compare?`, `\\*\\*b\\*\\* \\[x\\](https:` + "\u200b//example.org) @\u200ball", "a_b.size"},
		"slack":   {`"mrkdwn":false`, `"text":"Shaders regressed at`},
		"discord": {`{"allowed_mentions":{"parse":[]},"content":"Shaders regressed at`, `\\*\\*b\\*\\*`, `\nhttps://example.com/compare?`},
		"teams":   {`"contentType":"application/vnd.microsoft.card.adaptive"`, `"type":"AdaptiveCard"`, `"type":"TextRun"`, `"type":"message"}`, `"Action.OpenUrl"`},
	} {
		w, hook := newRepositoryFixture(t), newMockWebhook(t, nil)
		w.createRegressions(subject)
		w.requireNoError(w.newRunner(fmt.Sprintf("%s%sformat = %q", measureSetting, hook.formatSettings(), name)).SendAlerts(t.Context()))
		body := hook.bodies[0]
		for _, fragment := range fragments {
			w.assertEqual(name+" has "+fragment+" in "+body, strings.Contains(body, fragment), "true")
		}
		w.assertEqual(name+" is short, valid and sanitized", len(body) < 2000 && json.Valid([]byte(body)) && !strings.Contains(body, "\u202e"), "true")
	}
}
