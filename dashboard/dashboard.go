// Package dashboard serves the pages and the JSON API over a store.
//
// Each view is one function that gathers data. The same data is rendered by the template of the
// view's name, or sent as JSON under /api/v1/, so the two cannot differ.
package dashboard

import (
	"context"
	"html/template"
	"net"
	"net/http"
	"runtime"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"golang.org/x/sync/semaphore"

	"github.com/klauspost/compress/gzhttp"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/store"
)

// Runner is the part of a track.Runner that the pages use.
type Runner interface {
	Status() track.Status
	// RequestMeasurement moves a commit to the front of the queue, or with none looks for new commits.
	RequestMeasurement(ctx context.Context, commit string) error
}

// Options say what to serve, and to whom.
type Options struct {
	Store  *store.Store
	Runner Runner
	// Repository is nil if there is none.
	Repository Repository
	Config     *config.Config
	// Addr is the address being listened on. It decides the rules of access.
	Addr  net.Addr
	Token string
}

type server struct {
	Options
	templates map[string]*template.Template
	startTime time.Time
	// loadSlots and exportSlots bound the requests that hold results in memory at once. The others wait.
	loadSlots, exportSlots *semaphore.Weighted
	breakdownCache         *lru.Cache[breakdownKey, *CostBreakdown]
}

const (
	apiPrefix    = "/api/v1/"
	markdownPath = "/compare.md"
)

// view is a page with the function that loads its data.
type view struct {
	name, path string
	load       func(s *server, q *requestQuery) (any, error)
}

var views = []view{
	{"overview", "/{$}", (*server).loadOverviewPage},
	{"compare", "/compare", (*server).loadComparePage},
	{"shader", "/shader", (*server).loadShaderPage},
	{"diff", "/diff", (*server).loadDiffPage},
	{"variants", "/variants", (*server).loadVariantsPage},
	{"commits", "/commits", (*server).loadCommitsPage},
	{"run", "/run", (*server).loadRunPage},
	{"alerts", "/alerts", (*server).loadAlertsPage},
	{"search", "/search", (*server).loadSearchPage},
}

// New returns the dashboard's handler. It refuses to serve beyond this machine with neither a token nor public reading.
func New(options Options) (http.Handler, error) {
	const minLoadCount, maxLoadCount, maxExportCount = 2, 4, 2
	s := &server{
		Options: options, startTime: time.Now(), exportSlots: semaphore.NewWeighted(maxExportCount),
		loadSlots: semaphore.NewWeighted(int64(min(max(runtime.GOMAXPROCS(0), minLoadCount), maxLoadCount))),
	}
	s.breakdownCache, _ = lru.New[breakdownKey, *CostBreakdown](16) // fails only for a size below 1
	guard, err := newAccessController(s)
	if err != nil {
		return nil, err
	}
	if err := s.parseTemplates(); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	for _, v := range views {
		mux.Handle("GET "+v.path, s.wrapHandler(s.newViewHandler(v)))
		mux.Handle("GET "+apiPrefix+v.name, s.wrapHandler(s.newViewHandler(v)))
	}
	for pattern, h := range map[string]fallibleHandler{
		"GET /healthz":                                  s.handleHealth,
		"GET " + markdownPath:                           limitConcurrency(s.loadSlots, s.handleMarkdown),
		"GET /alerts.atom":                              s.handleFeed,
		"GET " + apiPrefix + "results":                  limitConcurrency(s.exportSlots, s.handleResults),
		"POST /measure":                                 s.handleMeasure,
		"POST " + apiPrefix + "measure":                 s.handleMeasure,
		"POST /alerts/{id}/acknowledge":                 s.handleAcknowledge,
		"POST " + apiPrefix + "alerts/{id}/acknowledge": s.handleAcknowledge,
		"POST " + track.CommitsPath:                     s.handlePushCommits,
		"POST " + track.RunsPath:                        s.handlePushRun,
	} {
		mux.Handle(pattern, s.wrapHandler(h))
	}
	mux.Handle("/", s.wrapHandler(newFallbackHandler(mux)))
	mux.Handle("GET /static/", newStaticHandler())
	return s.stripPathPrefix(guard.wrapWithAuthorization(gzhttp.GzipHandler(mux))), nil
}

func (s *server) handleHealth(w http.ResponseWriter, r *http.Request) error {
	if err := s.Store.Ping(r.Context()); err != nil {
		return err
	}
	return writeText(w, "text/plain", "ok\n")
}

// newFallbackHandler distinguishes an unsupported method from an unknown path.
func newFallbackHandler(mux *http.ServeMux) fallibleHandler {
	return func(w http.ResponseWriter, r *http.Request) error {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "/" {
				w.Header().Add("Allow", method)
			}
		}
		if allowed := w.Header().Get("Allow"); allowed != "" {
			return newHTTPError(http.StatusMethodNotAllowed, "%s takes %s, not %s", r.URL.Path, allowed, r.Method)
		}
		return newHTTPError(http.StatusNotFound, "no page at path %s", r.URL.Path)
	}
}
