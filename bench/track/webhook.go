package track

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
)

// Webhook posts alerts to another service. A nil Webhook does nothing.
type Webhook struct {
	url, dashboardURL, formatName   string
	firstAttemptClient, retryClient *retryablehttp.Client
}

// maxOutageCount is how many deliveries in a row may time out or fail every retry before the rest are postponed.
const maxOutageCount = 3

func resolveWebhookURL(w config.Webhook) string { return cmp.Or(w.URL, os.Getenv(w.URLEnv)) }

// NewWebhook returns the configured webhook, or nil if there is none.
func NewWebhook(cfg *config.Config) (*Webhook, error) {
	address := resolveWebhookURL(cfg.Webhook)
	if address == "" {
		return nil, nil // including when the variable is unset, as on a developer's machine
	}
	if !config.IsHTTPURL(address) {
		return nil, cfg.Errorf("webhook.url-env", "%s does not hold an http:// or https:// URL", cfg.Webhook.URLEnv)
	}
	const timeout = 10 * time.Second
	return &Webhook{
		url: address, dashboardURL: strings.TrimSuffix(cfg.Webhook.Dashboard, "/"), formatName: cmp.Or(cfg.Webhook.Format, detectWebhookFormat(address)),
		firstAttemptClient: newRetryingClient(timeout, 1), retryClient: newRetryingClient(timeout, maxAttemptCount-1),
	}, nil
}

// Send delivers the unsent alerts that satisfy isReady, or all if it is nil. An alert whose delivery fails stays unsent,
// and does not delay the others: each is tried once before any is retried.
func (w *Webhook) Send(ctx context.Context, s Storage, isReady func(bench.Alert) bool) error {
	if w == nil {
		return nil
	}
	release, err := acquireTaskLock(ctx, s, "webhook")
	if err != nil {
		return fmt.Errorf("webhook: %w", err)
	}
	defer release()
	alerts, err := s.ListUnsentAlerts(ctx)
	if err != nil {
		return err
	}
	alerts = slices.DeleteFunc(alerts, func(a bench.Alert) bool { return isReady != nil && !isReady(a) })
	var firstErr error
	unsentCount, outageCount := len(alerts), 0
	// The index passes firstAttemptCount once the alerts to retry have been appended.
	for i, firstAttemptCount := 0, len(alerts); i < len(alerts) && outageCount < maxOutageCount && ctx.Err() == nil; i++ {
		a, isRetry := alerts[i], i >= firstAttemptCount
		switch err := w.postAlert(ctx, a, isRetry); {
		case err == nil:
			unsentCount, outageCount = unsentCount-1, 0
			if err := s.MarkAlertSent(context.WithoutCancel(ctx), a); err != nil {
				return err
			}
		case ctx.Err() != nil: // its cause is reported below
		case !isRetry && isTransientError(err):
			alerts = append(alerts, a)
		default:
			if isRetry || os.IsTimeout(err) {
				outageCount++
			}
			firstErr = cmp.Or(firstErr, fmt.Errorf("alert %d is not sent yet: %w", a.ID, err))
		}
	}
	if unsentCount == 0 {
		return nil
	}
	return fmt.Errorf("webhook: %w (%d unsent in all)", cmp.Or(firstErr, context.Cause(ctx)), unsentCount)
}

func (w *Webhook) postAlert(ctx context.Context, a bench.Alert, isRetry bool) error {
	link, client := "", w.firstAttemptClient
	if w.dashboardURL != "" {
		link = w.dashboardURL + "/compare?" + url.Values{"base": {a.Base}, "head": {a.Commit.ID}}.Encode()
	}
	if isRetry {
		client = w.retryClient
	}
	body, err := json.Marshal(buildWebhookPayload(w.formatName, a, link))
	if err == nil {
		_, err = postRequest(ctx, client, w.url, http.Header{"Content-Type": {"application/json"}}, body)
	}
	return err
}

// isTransientError reports whether a delivery is retried at once. One that timed out may have arrived.
func isTransientError(err error) bool {
	if response, ok := errors.AsType[*statusError](err); ok {
		return response.code == http.StatusTooManyRequests || response.code >= http.StatusInternalServerError
	}
	return !os.IsTimeout(err)
}
