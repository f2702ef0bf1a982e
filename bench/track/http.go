package track

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/shaderbench/shaderbench/bench/format"
)

// maxAttemptCount is how many times a push or a delivery is tried.
const maxAttemptCount = 5

// statusError is a response that is not a success.
type statusError struct {
	code    int
	message string
}

func (e *statusError) Error() string { return e.message }

// newRetryingClient returns a client that retries with exponential backoff when the server is unavailable.
func newRetryingClient(timeout time.Duration, attemptCount int) *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.RetryMax, client.RetryWaitMin, client.RetryWaitMax = attemptCount-1, 500*time.Millisecond, 30*time.Second
	client.Backoff = func(minDelay, maxDelay time.Duration, attempt int, response *http.Response) time.Duration {
		return min(maxDelay, retryablehttp.DefaultBackoff(minDelay, maxDelay, attempt, response)) // also caps Retry-After
	}
	client.HTTPClient.Timeout = timeout
	// A redirected POST would become a GET and be mistaken for a successful delivery.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return client
}

// postRequest sends body and returns the response body. Its errors omit the URL, which may be a secret.
func postRequest(ctx context.Context, client *retryablehttp.Client, address string, header http.Header, body []byte) ([]byte, error) {
	const maxResponseBytes = 1 << 20
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return nil, stripURL(err)
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return nil, stripURL(err)
	}
	defer response.Body.Close()
	result, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes))
	if response.StatusCode/100 == 2 {
		return result, err
	}
	var errorBody struct{ Error string }
	if json.Unmarshal(result, &errorBody) != nil || errorBody.Error == "" {
		return nil, &statusError{response.StatusCode, format.SanitizeText(response.Status)}
	}
	return nil, &statusError{response.StatusCode, format.SanitizeText(fmt.Sprintf("%s: %.500s", response.Status, strings.TrimSpace(errorBody.Error)))}
}

func stripURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
