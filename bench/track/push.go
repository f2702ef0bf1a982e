package track

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/format"
)

// Server is a remote shaderbench server that accepts results.
type Server struct {
	URL, Token string
}

// Push uploads sets for the first commit of ancestry, and returns its run. It is idempotent.
func (s Server) Push(ctx context.Context, ancestry Ancestry, sets []*bench.Set, overrides bool) (run bench.Run, err error) {
	client, header := newRetryingClient(10*time.Minute, maxAttemptCount), http.Header{"Content-Type": {"application/json"}}
	if s.Token != "" {
		header.Set("Authorization", "Bearer "+s.Token)
	}
	send := func(path string, body []byte) ([]byte, error) {
		result, err := postRequest(ctx, client, strings.TrimSuffix(s.URL, "/")+path, header, body)
		if err != nil {
			err = fmt.Errorf("%s: %w", redactCredentials(s.URL), err)
		}
		return result, err
	}
	body, err := json.Marshal(ancestry)
	if err != nil {
		return run, err
	}
	if _, err := send(CommitsPath, body); err != nil {
		return run, err
	}
	header.Set("Content-Type", "application/gzip")
	for i, set := range sets {
		var compressed bytes.Buffer
		compressor, _ := gzip.NewWriterLevel(&compressed, gzip.BestSpeed) // the level is valid
		if err := errors.Join(format.Write(compressor, format.JSON, set), compressor.Close()); err != nil {
			return run, err
		}
		query := url.Values{"commit": {ancestry.Commits[0].ID}}
		if overrides && i == 0 {
			query.Set("replace", "1")
		}
		result, err := send(RunsPath+"?"+query.Encode(), compressed.Bytes())
		if err != nil {
			return run, err
		}
		if run = (bench.Run{}); json.Unmarshal(result, &run) != nil || run.ID == "" {
			return run, fmt.Errorf("%s is not a shaderbench server: the response is not a run", redactCredentials(s.URL))
		}
	}
	return run, nil
}
