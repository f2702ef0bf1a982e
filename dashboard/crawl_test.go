package dashboard

import (
	"cmp"
	"encoding/json"
	"html"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	linkPattern   = regexp.MustCompile(`(?:href|src)="\.(/[^"]*)|"url":"\.(/[^"]*)`)
	formPattern   = regexp.MustCompile(`(?s)<form class="controls"[^>]*autocomplete="off">.*?</form>`)
	inputPattern  = regexp.MustCompile(`<input[^>]* name="([^"]*)" value="([^"]*)"`)
	selectPattern = regexp.MustCompile(`(?s)<select name="([^"]*)">(.*?)</select>`)
	optionPattern = regexp.MustCompile(`<option(?: value="([^"]*)")?( selected)?>([^<]*)`)
	valuePattern  = regexp.MustCompile(`=[^&]*`)
)

// listMenuURLs returns the URL that each choice of each menu on a page leads to.
func listMenuURLs(path, body string) (urls []string) {
	for _, form := range formPattern.FindAllString(body, -1) {
		fields, choices := url.Values{}, map[string][]string{}
		for _, input := range inputPattern.FindAllStringSubmatch(form, -1) {
			fields.Set(html.UnescapeString(input[1]), html.UnescapeString(input[2]))
		}
		for _, menu := range selectPattern.FindAllStringSubmatch(form, -1) {
			for i, option := range optionPattern.FindAllStringSubmatch(menu[2], -1) {
				value := html.UnescapeString(cmp.Or(option[1], option[3]))
				if choices[menu[1]] = append(choices[menu[1]], value); i == 0 || option[2] != "" {
					fields.Set(menu[1], value)
				}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(choices)) {
			for _, value := range choices[name] {
				chosen := maps.Clone(fields)
				chosen.Set(name, value)
				urls = append(urls, path+"?"+chosen.Encode())
			}
		}
	}
	return urls
}

// crawlLinks follows links and menu choices, and requires every page to load. Their combinations grow exponentially,
// so it visits a URL only if that shows a new pair of a view's parameter values.
func crawlLinks(t *testing.T, s *serverFixture, starts ...string) (visitCounts map[string]int) {
	t.Helper()
	visitCounts = map[string]int{}
	seen := map[string]bool{}
	isNew := func(address *url.URL) (found bool) {
		combinations := []string{valuePattern.ReplaceAllString(address.RawQuery, "")}
		parameters := strings.Split(address.RawQuery, "&")
		for _, a := range parameters {
			combinations = append(combinations, a)
			for _, b := range parameters {
				if name, _, _ := strings.Cut(b, "="); strings.HasSuffix(name, "toolchain") || name == "shader" && strings.HasPrefix(a, "commit=") {
					combinations = append(combinations, a+"&"+b)
				}
			}
		}
		for _, combination := range combinations {
			found, seen[address.Path+combination] = found || !seen[address.Path+combination], true
		}
		return found
	}
	for queue := starts; len(queue) > 0; queue = queue[1:] {
		address := must(url.Parse(strings.TrimPrefix(queue[0], ".")))
		if !isNew(address) {
			continue
		}
		visitCounts[address.Path]++
		body := s.fetchPage(t, queue[0])
		index := slices.IndexFunc(views, func(v view) bool { return strings.TrimSuffix(v.path, "{$}") == address.Path })
		if index < 0 {
			continue
		}
		if strings.Contains(body, "<img src=x") || strings.Contains(body, "ZgotmplZ") || strings.Contains(body, "NaN") || strings.Contains(body, " 1 results") {
			t.Errorf("%s holds markup from a user, a refused value, NaN or a wrong plural", queue[0])
		}
		// The API gives 404 where a page falls back to the nearest config.
		if apiURL := apiPrefix + views[index].name + "?" + address.RawQuery; !strings.Contains(body, "because there are no results") && !json.Valid([]byte(s.fetchPage(t, apiURL))) {
			t.Errorf("%s is not JSON", apiURL)
		}
		for _, match := range linkPattern.FindAllStringSubmatch(body, -1) {
			target, _, _ := strings.Cut(html.UnescapeString(match[1])+strings.ReplaceAll(match[2], `\u0026`, "&"), "#")
			queue = append(queue, target)
		}
		queue = append(queue, listMenuURLs(address.Path, body)...)
	}
	return visitCounts
}

func TestAllLinksResolve(t *testing.T) {
	s := newServerFixture(t)
	s.recordHistory(t)
	visitCounts := crawlLinks(t, s, "/", buildURL("/search", "q", "<img"), "/?metric=all&scale=relative&from="+makeCommitID(1)+"&to="+makeCommitID(3))
	for _, v := range views {
		if visitCounts[strings.TrimSuffix(v.path, "{$}")] == 0 {
			t.Errorf("no link leads to %s", v.path)
		}
	}
}

func TestAllLinksAndMenuChoicesOfProjectResolve(t *testing.T) {
	t.Log(crawlLinks(t, newProjectFixture(t), "/", "/search?q=comp"))
}
