package dashboard

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/shaderbench/shaderbench/bench"
)

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed static
	assets embed.FS
)

// assetVersion changes with any static file, so that browsers can cache them forever.
var assetVersion = sync.OnceValue(func() string {
	var parts [][]byte
	_ = fs.WalkDir(assets, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := assets.ReadFile(name) // a directory has none
		parts = append(parts, content)
		return nil
	})
	return bench.ComputeHash(parts...).String()
})

func newStaticHandler() http.Handler {
	files := http.FileServerFS(assets)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("v") == assetVersion() {
			w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		}
		files.ServeHTTP(w, r)
	})
}

func (s *server) parseTemplates() (err error) {
	s.templates = map[string]*template.Template{"error": nil, "empty": nil}
	for _, v := range views {
		s.templates[v.name] = nil
	}
	for name := range s.templates {
		s.templates[name], err = template.New("layout.html").Funcs(templateFuncs).Funcs(template.FuncMap{"forge": s.buildCommitURL}).
			ParseFS(templateFiles, "templates/layout.html", "templates/parts.html", "templates/diff_parts.html", "templates/"+name+".html")
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *server) buildCommitURL(id string) string {
	return strings.ReplaceAll(s.Config.Server.CommitURL, "{id}", url.PathEscape(id))
}

// templateData is what a template is given: the view's data and the request's parameters.
type templateData struct {
	Name  string
	Query *requestQuery
	Page  any
}

func (s *server) renderTemplate(w io.Writer, name string, q *requestQuery, data any) error {
	if err := s.templates[name].Execute(w, templateData{name, q, data}); err != nil {
		return fmt.Errorf("rendering %s: %w", name, err)
	}
	return nil
}
