package dashboard

import (
	"encoding/json"
	"encoding/xml"
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/store/storetest"
)

func TestEmptyAndBrokenStatesShowInstructions(t *testing.T) {
	s := newServerFixture(t)
	s.runner.status.IsTracking = false
	crawlLinks(t, s, "/")
	if body := s.fetchPage(t, "/"); !strings.Contains(body, "shaderbench init") {
		t.Errorf("the empty overview does not say how to track:\n%s", body)
	}
	must(s.Store.Record(t.Context(), bench.Recording{Commit: bench.Commit{ID: "one"}, ErrorMessage: "the build failed", Log: "undefined: x"}))
	crawlLinks(t, s, "/")
	if !strings.Contains(s.fetchPage(t, "/"), "the build failed") || !strings.Contains(s.fetchPage(t, "/run?commit=one"), "undefined: x") {
		t.Error("a broken first run does not lead to its log")
	}
}

func TestPagesRenderImportedResults(t *testing.T) {
	s, corpus := newServerFixture(t), storetest.NewCorpus(300)
	for _, query := range []string{"commit=old", "commit=new&parent=old"} {
		var log strings.Builder
		requireNoError(t, corpus.WriteLog(&log))
		corpus.Mutate()
		if response := s.sendRequest(http.MethodPost, "/api/v1/runs?"+query, strings.NewReader(log.String())); response.Code != http.StatusOK {
			t.Fatal(response.Body)
		}
	}
	if paths := crawlLinks(t, s, "/"); paths["/diff"] == 0 || paths["/shader"] == 0 {
		t.Errorf("reached only %v", paths)
	}
}

func TestComparisonListsChangedShader(t *testing.T) {
	s := newServerFixture(t)
	key := s.recordHistory(t)
	var c struct {
		Verdict bench.Verdict
		Base    ComparisonOperand
		Shaders []bench.Key
	}
	requireNoError(t, json.Unmarshal([]byte(s.fetchPage(t, "/api/v1/compare")), &c))
	if c.Verdict != bench.Regressed || c.Base.Run.ID != makeCommitID(1) || !slices.Equal(c.Shaders, []bench.Key{key}) {
		t.Errorf("got %+v", c)
	}
}

func TestCommitsArePaginated(t *testing.T) {
	s := newServerFixture(t)
	var line []bench.Commit
	for n := range commitsPerPage + 2 {
		line = append(line, storetest.NewCommit(n))
	}
	requireNoError(t, s.Store.AddCommits(t.Context(), line))
	requireNoError(t, s.Store.SetBranch(t.Context(), "main", line[len(line)-1].ID))
	var c commitsPage
	requireNoError(t, json.Unmarshal([]byte(s.fetchPage(t, "/api/v1/commits?page=2")), &c))
	if len(c.Runs) != 2 || c.Runs[1].ID != line[0].ID || c.Pagination != (Pagination{2, 2, len(line)}) {
		t.Errorf("got %+v", c)
	}
}

func TestTrendsHaveGapsAndAnnotations(t *testing.T) {
	s := newServerFixture(t)
	s.recordHistory(t)
	var o struct {
		Trends [][]struct {
			Values []*float64
			Marks  map[int]string
		}
	}
	requireNoError(t, json.Unmarshal([]byte(s.fetchPage(t, "/api/v1/overview?metric=branches")), &o))
	if trend := o.Trends[0][0]; trend.Values[2] != nil || *trend.Values[3] <= *trend.Values[1] || len(trend.Marks) != 1 || trend.Marks[3] != annotationRegressed {
		t.Errorf("got %+v", trend)
	}
}

func TestShaderCyclesDoNotCompareAcrossWorkloads(t *testing.T) {
	s, parent := newServerFixture(t), ""
	for i, cycles := range []float64{100, 1000, 1100} {
		r := measureFlowShaders().Tables[0].BuildResult(0)
		r.Values[bench.Cycles], r.WorkloadHash = cycles, bench.Hash(1+min(i, 1))
		set := new(bench.Set)
		set.Add(r)
		parent = must(s.Store.Record(t.Context(), bench.Recording{Commit: bench.Commit{ID: makeCommitID(i), Parent: parent}, Set: set})).ID
	}
	page := html.UnescapeString(s.fetchPage(t, buildURL("/shader", measureFlowShaders().Tables[0].Rows[0].Key)))
	if !strings.Contains(page, "+10.00%") || !strings.Contains(page, annotationNewWorkload) {
		t.Error("the change in cycles is not counted from the new workload")
	}
}

func TestInvalidParameterErrors(t *testing.T) {
	s := newServerFixture(t)
	key := s.recordHistory(t)
	for address, expected := range map[string]struct {
		status int
		text   string
	}{
		"/compare?base=nowhere":                       {404, "nowhere"},
		"/compare?head=" + makeCommitID(2):            {404, "has no results"},
		"/compare?metric=weight":                      {400, "code-bytes"},
		"/compare?sort=up":                            {400, "worst"},
		"/compare?page=9":                             {404, "no page 9"},
		"/compare?head-variant=none":                  {404, "none"},
		"/variants?target=z80":                        {404, "z80"},
		"/shader":                                     {400, "shader is missing"},
		"/shader?shader=absent":                       {404, "absent"},
		"/diff?shader=absent&stage=compute":           {404, "absent"},
		buildURL("/diff", key, "renaming", "perhaps"): {400, "hide, show"},
		"/commits?branch=twig":                        {404, "twig"},
		"/commits?page=-1":                            {400, "integer"},
		"/alerts?state=asleep":                        {400, "recovered"},
		"/run?commit=%zz":                             {400, "malformed"},
		"/measure":                                    {405, "takes POST"},
		"/nothing":                                    {404, "/nothing"},
	} {
		for _, prefix := range []string{"", "/api/v1"} {
			if response := s.sendRequest(http.MethodGet, prefix+strings.TrimPrefix(address, "."), nil); response.Code != expected.status || !strings.Contains(response.Body.String(), expected.text) {
				t.Errorf("%s%s: status %d, expected %d with %q\n%.300s", prefix, address, response.Code, expected.status, expected.text, response.Body)
			}
		}
	}
}

func TestFeedEscapesText(t *testing.T) {
	s := newServerFixture(t)
	s.recordHistory(t)
	var feed struct {
		Entries []struct {
			Title   string `xml:"title"`
			Content string `xml:"content"`
		} `xml:"entry"`
	}
	requireNoError(t, xml.Unmarshal([]byte(s.fetchPage(t, "/alerts.atom")), &feed))
	if len(feed.Entries) != 1 || !strings.Contains(feed.Entries[0].Title, injectionText) || !strings.Contains(feed.Entries[0].Content, html.EscapeString(injectionText)) {
		t.Errorf("got %+v", feed)
	}
}

func TestAcknowledgeStoresOrRejectsNote(t *testing.T) {
	s := newServerFixture(t)
	s.recordHistory(t)
	const form = "application/x-www-form-urlencoded"
	for _, test := range []struct{ mediaType, body, expected string }{
		{form, "note=by+form", `"note":"by form"`},
		{"application/json", `{"note": "by JSON"}`, `"note":"by JSON"`},
		{form, `{"note": "JSON sent as a form"}`, "with the field note"},
		{"application/json", `{"text": "misnamed"}`, "unknown field"},
	} {
		response := s.sendRequest(http.MethodPost, "/api/v1/alerts/1/acknowledge", strings.NewReader(test.body), "Content-Type", test.mediaType)
		if !strings.Contains(response.Body.String(), test.expected) {
			t.Errorf("%s: got %s", test.body, response.Body)
		}
	}
}

func TestMeasureRequestReachesRunner(t *testing.T) {
	s := newServerFixture(t)
	page, refused := s.sendRequest(http.MethodPost, "/measure?commit=abc", nil), s.sendRequest(http.MethodPost, "/api/v1/measure?commit=outside", nil)
	if page.Code != http.StatusSeeOther || refused.Code != http.StatusBadRequest || !slices.Equal(s.runner.requests, []string{"abc"}) {
		t.Errorf("statuses %d and %d, requests %v", page.Code, refused.Code, s.runner.requests)
	}
}
