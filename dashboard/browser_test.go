package dashboard

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

type browserAction = chromedp.Action[chromedp.Void]

type browser struct {
	t   *testing.T
	ctx context.Context
	url string
}

// openBrowser fails the test at its end on any console error, or any request to another host.
func openBrowser(t *testing.T, s *serverFixture) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.RequireProgram(t, "chromium")),
		chromedp.DisableGPU, chromedp.WindowSize(1400, 1000), chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	server := httptest.NewServer(s.handler)
	t.Cleanup(server.Close)
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)

	var mutex sync.Mutex
	var problems []string
	requireNoError(t, chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			problems = append(problems, fmt.Sprintf("%s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
		case *runtime.EventConsoleAPICalled:
			problems = append(problems, fmt.Sprintf("console.%s %s", e.Type, e.Args[0].Value))
		case *log.EventEntryAdded:
			// Tests of a failing server answer with 502 on purpose.
			if e.Entry.Level == "error" && !strings.Contains(e.Entry.Text, "502") {
				problems = append(problems, e.Entry.Text)
			}
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, server.URL+"/") {
				problems = append(problems, "request to "+e.Request.URL)
			}
		}
	}))
	t.Cleanup(func() {
		mutex.Lock()
		defer mutex.Unlock()
		for _, p := range problems {
			t.Error(p)
		}
	})
	return &browser{t, ctx, server.URL}
}

func (b *browser) runActions(actions ...browserAction) {
	b.t.Helper()
	requireNoError(b.t, chromedp.Do(b.ctx, actions...))
}

// navigateByAction runs an action that leads to another page, and waits for that.
func (b *browser) navigateByAction(step browserAction, page string) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, step)
	requireNoError(b.t, err)
	if got := evaluateScript[string](b, `document.querySelector("main").dataset.page`); got != page {
		b.t.Fatalf("arrived at %s, expected %s: %s", got, page, b.readText("main"))
	}
	if evaluateScript[bool](b, `document.getElementById("injected") !== null`) {
		b.t.Fatal("a user's text became markup")
	}
}

func (b *browser) navigateToURL(path, page string) {
	b.t.Helper()
	b.navigateByAction(chromedp.Navigate(b.url+strings.TrimPrefix(path, ".")), page)
}

func (b *browser) click(selector, page string) {
	b.t.Helper()
	b.navigateByAction(chromedp.Click(chromedp.CSS(selector)), page)
}

func evaluateScript[T any](b *browser, script string) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	requireNoError(b.t, err)
	return result
}

func (b *browser) readText(selector string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.TextContent(chromedp.CSS(selector)))
	requireNoError(b.t, err)
	return text
}

func (b *browser) expectText(selector, expected string) {
	b.t.Helper()
	if got := b.readText(selector); !strings.Contains(got, expected) {
		b.t.Errorf("%s reads %q, expected %q in it", selector, got, expected)
	}
}

const branchesChartSelector = `[data-link*="metric=branches"]`

// locatePoint returns where a commit is drawn on the chart of branches.
func (b *browser) locatePoint(index int) (x, y float64) {
	b.t.Helper()
	at := evaluateScript[[2]float64](b, fmt.Sprintf(`(() => {
		const element = document.querySelector(%q), box = element.getBoundingClientRect();
		return [box.left + echarts.getInstanceByDom(element).convertToPixel({xAxisIndex: 0}, %d), box.top + box.height / 2];
	})()`, branchesChartSelector, index))
	return at[0], at[1]
}

func TestNavigationWorksInBrowser(t *testing.T) {
	s := newServerFixture(t)
	key := s.recordHistory(t)
	shared := openBrowser(t, s)
	step := func(name string, run func(b *browser)) {
		t.Run(name, func(t *testing.T) { run(&browser{t, shared.ctx, shared.url}) })
	}

	step("three clicks lead from a regression to the instruction", func(b *browser) {
		b.navigateToURL("/", "overview")
		x, y := b.locatePoint(3)
		b.runActions(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
		b.expectText(".tip", makeCommitID(3)[:10]+"Subject "+injectionText)
		b.navigateByAction(chromedp.MouseClickXY(x, y), "compare")
		b.expectText("h1", "regressed")
		b.expectText("#shaders a", key.Shader)
		b.click("#shaders a", "diff")
		b.expectText("#assembly .added .code", "s_cbranch_execz")
		b.click("#renaming", "diff")
		b.click(`a[href^="./shader"]`, "shader")
		b.expectText("h1", key.Shader)
		b.click(`a[href*="line="]`, "shader")
		b.expectText("#assembly .marked .code", "_")
	})
	step("a range can be picked by mouse and by keyboard", func(b *browser) {
		b.navigateToURL("/", "overview")
		from, y := b.locatePoint(0)
		to, _ := b.locatePoint(3)
		b.runActions(chromedp.DragAndDropXY(from, y, to, y))
		b.click("#range .primary", "compare")
		b.expectText(".sides dd", makeCommitID(0)[:10])

		b.navigateToURL("/", "overview")
		b.runActions(chromedp.Focus(chromedp.CSS(branchesChartSelector)), chromedp.KeyEvent(kb.ArrowLeft))
		b.navigateByAction(chromedp.KeyEvent(kb.Enter), "run")
		b.expectText(".log", injectionText)
	})
	step("an alert can be acknowledged", func(b *browser) {
		b.navigateToURL("/alerts", "alerts")
		b.expectText(".findings", key.Shader)
		b.runActions(chromedp.SetValue(chromedp.CSS("[name=note]"), injectionText))
		b.click("article button", "alerts")
		b.expectText("article .badge", "acknowledged")
		b.expectText("blockquote", injectionText)
	})
	step("two variants can be compared", func(b *browser) {
		b.navigateToURL("/variants?commit="+makeCommitID(1), "variants")
		b.expectText("#matrix tbody th", regressingVariant)
		b.click("#matrix td a", "compare")
		b.expectText(".sides", regressingVariant)
		b.click("#shaders a", "diff")
		b.expectText("#assembly .added .code", "s_cbranch")
	})
	step("search finds shaders and commits", func(b *browser) {
		b.navigateToURL(buildURL("/search", "q", injectionText), "search")
		b.expectText("td.name", key.Shader)
		b.expectText(".runs td.name", injectionText)
	})
}
