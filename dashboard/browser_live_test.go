package dashboard

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// waitUntil polls a JavaScript condition, across navigations.
func (b *browser) waitUntil(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if isMet, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); err == nil && isMet {
			return
		} else if time.Now().After(deadline) {
			b.t.Fatalf("timeout at %s while waiting for %s (%v)", evaluateScript[string](b, "location.href"), condition, err)
		}
	}
}

func TestLivePagesInBrowser(t *testing.T) {
	const commitCount, regressedIndex = 150, 70
	s := newServerFixture(t)
	writeResults := func(n, branchCount int) {
		text := fmt.Sprintf("shader,branches,instructions,spills,fills\nlong/directory/a.comp,%d,100000,0,0\n", branchCount)
		if n > 0 {
			text += "b.comp,50,200000,0,0\n"
		}
		s.recordCSV(t, n, text)
	}
	for n := range commitCount {
		writeResults(n, 10+10*min(1, n/regressedIndex))
	}
	var isFailing atomic.Bool
	next := s.handler
	s.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isFailing.Load() {
			http.Error(w, "the proxy has no server", http.StatusBadGateway)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	shared := openBrowser(t, s)
	step := func(name string, run func(b *browser)) {
		t.Run(name, func(t *testing.T) { run(&browser{t, shared.ctx, shared.url}) })
	}

	step("a click near a marker selects the regression", func(b *browser) {
		b.navigateToURL("/?range=0&metric=branches", "overview")
		b.runActions(chromedp.EmulateViewport(500, 1200))
		b.waitUntil(`document.querySelector(".chart canvas").clientWidth < 500`)
		x, y := b.locatePoint(regressedIndex)
		b.navigateByAction(chromedp.MouseClickXY(x+4, y), "compare")
		b.expectText(".sides", fmt.Sprint("Headc", regressedIndex))
	})
	step("the totals fit at 1,280 pixels", func(b *browser) {
		b.runActions(chromedp.EmulateViewport(1280, 1000))
		b.navigateToURL(buildURL("/compare", "base", "c1"), "compare")
		if !evaluateScript[bool](b, `(box => box.scrollWidth <= box.clientWidth)(document.getElementById("totals").parentElement)`) {
			b.t.Error("the table of totals scrolls sideways")
		}
	})
	step("a tooltip has the measured total", func(b *browser) {
		b.navigateToURL("/?range=0&metric=branches", "overview")
		x, y := b.locatePoint(0)
		b.runActions(chromedp.MouseEvent(chromedp.MouseMoved, x, y))
		b.expectText(".tip", "branches, measured total: 10")
	})
	step("an arrow key does not apply a menu, and Back restores it", func(b *browser) {
		b.navigateToURL("/", "overview")
		b.runActions(chromedp.Focus(chromedp.CSS("[name=scale]")), chromedp.KeyEvent(kb.ArrowDown))
		b.waitUntil(`document.querySelector("form.edited") && location.search === ""`)
		b.navigateByAction(chromedp.KeyEvent(kb.Enter), "overview")
		b.waitUntil(`location.search.includes("scale=relative") && document.readyState === "complete"`)
		evaluateScript[bool](b, `(history.back(), true)`)
		b.waitUntil(`location.search === "" && document.querySelector("[name=scale]").value === "absolute"`)
	})
	step("the overview follows the runner", func(b *browser) {
		b.navigateToURL("/", "overview")
		writeResults(commitCount, 90)
		b.waitUntil(fmt.Sprintf(`document.querySelector("h1").textContent === "Subject %d"`, commitCount))
		b.waitUntil(fmt.Sprintf(`echarts.getInstanceByDom(document.querySelector(%q))?.getOption().series[0].data.length === %d`, branchesChartSelector, commitCount+1))
	})
	step("the list of commits changes while a link has the focus", func(b *browser) {
		b.navigateToURL("/commits", "commits")
		b.runActions(chromedp.Focus(chromedp.CSS("#list a")))
		writeResults(commitCount+1, 90)
		b.waitUntil(fmt.Sprintf(`document.querySelector("#list a").textContent === "c%d" && document.activeElement.textContent === "c%d"`, commitCount+1, commitCount))
	})
	step("a failing server is reported", func(b *browser) {
		isFailing.Store(true)
		b.waitUntil(`!document.getElementById("offline").hidden`)
		isFailing.Store(false)
		b.waitUntil(`document.getElementById("offline").hidden`)
		b.navigateToURL("/compare", "compare")
		isFailing.Store(true)
		b.runActions(chromedp.Click(chromedp.CSS("[data-copy]")))
		b.waitUntil(`document.getElementById("copy-error").textContent.includes("the proxy has no server")`)
		b.expectText("[data-copy]", "Copy as Markdown")
	})
}

func TestProjectInBrowser(t *testing.T) {
	b := openBrowser(t, newProjectFixture(t))
	b.runActions(chromedp.EmulateViewport(1280, 1800))
	b.navigateToURL(buildURL("/", "from", makeCommitID(firstCommit), "to", makeCommitID(slowerCommit)), "overview")
	evaluateScript[bool](b, `(menu => (menu.value = "side", menu.dispatchEvent(new Event("change"))))(document.querySelector("[name=branch]"))`)
	b.waitUntil(`document.querySelector("h1").textContent === "Commit 6" && document.querySelector("[data-chart=treemap] canvas")`)

	// The largest rectangle is at the top left.
	position := evaluateScript[[2]float64](b, `(chart => {
		const box = chart.getBoundingClientRect();
		return [box.left + 60, box.top + 60];
	})(document.querySelector("[data-chart=treemap]"))`)
	b.runActions(chromedp.MouseEvent(chromedp.MouseMoved, position[0], position[1]))
	b.waitUntil(`document.querySelector(".tip")?.textContent.includes("hash.comp")`)
	b.runActions(chromedp.MouseClickXY(position[0], position[1]))
	b.waitUntil(`document.querySelector("main")?.dataset.page === "shader" && document.querySelector("#assembly td.code")`)

	b.runActions(chromedp.EmulateViewport(375, 800))
	if width := evaluateScript[int](b, `document.querySelector("#assembly td.code").clientWidth`); width < 200 {
		t.Errorf("on a phone an instruction has %d pixels", width)
	}
}
