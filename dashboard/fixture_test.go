package dashboard

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type fakeRunner struct {
	mutex    sync.Mutex
	status   track.Status
	requests []string
}

func (f *fakeRunner) Status() track.Status {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.status
}

func (f *fakeRunner) RequestMeasurement(_ context.Context, commit string) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if commit == "outside" {
		return track.ErrNotTracked
	}
	f.requests = append(f.requests, commit)
	return nil
}

type serverFixture struct {
	Options
	runner  *fakeRunner
	handler http.Handler
}

func openServerFixture(t testing.TB, file string, adjust ...func(*Options)) *serverFixture {
	t.Helper()
	s := &serverFixture{runner: &fakeRunner{status: track.Status{IsTracking: true}}}
	s.Options = Options{Store: must(store.Open(t.Context(), file, store.Options{})), Runner: s.runner, Config: config.NewDefault(),
		Addr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}
	t.Cleanup(func() { requireNoError(t, s.Store.Close()) })
	for _, f := range adjust {
		f(&s.Options)
	}
	s.handler = must(New(s.Options))
	return s
}

func newServerFixture(t testing.TB, adjust ...func(*Options)) *serverFixture {
	t.Helper()
	return openServerFixture(t, filepath.Join(t.TempDir(), "test.db"), adjust...)
}

// sendRequest makes a request, with headers given as names and values.
func (s *serverFixture) sendRequest(method, target string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, strings.TrimPrefix(target, "."), body), httptest.NewRecorder()
	request.Host = "localhost:8080"
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	s.handler.ServeHTTP(response, request)
	return response
}

func (s *serverFixture) fetchPage(t *testing.T, target string) string {
	t.Helper()
	response := s.sendRequest(http.MethodGet, target, nil)
	if response.Code != http.StatusOK {
		_, content, _ := strings.Cut(response.Body.String(), "<main")
		t.Fatalf("%s: status %d\n%s", target, response.Code, content)
	}
	return response.Body.String()
}

// injectionText is text that must stay text.
const injectionText = `</script><img src=x id="injected">'"{{.}}{value}__f__x__f__&amp;`

const (
	testTarget        = "rdna2-w32"
	regressingVariant = "skip-branches-always"
)

var measureFlowShaders = sync.OnceValue(func() *bench.Set {
	return must(measure.Run(context.Background(), config.NewDefault(), measure.Request{Dir: "../shaders", Paths: []string{"flow"},
		Targets: []string{testTarget}, Variants: []string{bench.DefaultVariant, regressingVariant}, KeepDetail: true}))
})

// recordHistory records four commits: two alike, one that does not build, and one in which a single
// shader gets the code that another variant makes of it. It returns that shader.
func (s *serverFixture) recordHistory(t testing.TB) bench.Key {
	t.Helper()
	good, other := measureFlowShaders().Tables[0], measureFlowShaders().Tables[1]
	hurt, growth := -1, 1.05
	for row := range good.Rows {
		if g := other.BuildResult(row).Values[bench.Branches] / max(1, good.BuildResult(row).Values[bench.Branches]); g > growth {
			hurt, growth = row, g
		}
	}
	key := bench.Key{Shader: "flow/" + injectionText, Stage: good.Rows[hurt].Stage}
	results := func(regressed bool) *bench.Set {
		set := new(bench.Set)
		for _, table := range []*bench.Table{good, other} {
			for row := range table.Rows {
				r := table.BuildResult(row)
				if row == hurt && regressed {
					r = other.BuildResult(row)
					r.Config = table.Config
				}
				if row == hurt {
					r.Key = key
				}
				set.Add(r)
			}
		}
		return set
	}
	parent := ""
	for i, r := range []bench.Recording{{Set: results(false)}, {Set: results(false)}, {ErrorMessage: injectionText, Log: injectionText}, {Set: results(true), Log: injectionText}} {
		r.Commit = bench.Commit{ID: makeCommitID(i), Parent: parent, Subject: "Subject " + injectionText, Author: injectionText}
		parent = must(s.Store.Record(t.Context(), r)).ID
	}
	requireNoError(t, s.Store.SetBranch(t.Context(), "main", parent))
	return key
}

func makeCommitID(n int) string { return strings.Repeat("abcdef0123456789"[n:n+1], 40) }
