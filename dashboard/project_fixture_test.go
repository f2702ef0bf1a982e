package dashboard

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/format"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

const (
	shaderPrologue = "#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer Data { uint v[]; };\n"
	// Lines 4 to 8 of a shader that includes noise.glsl.
	hashShaderBody  = "#include \"noise.glsl\"\nvoid main() {\n  uint i = gl_GlobalInvocationID.x;\n  if (v[i] > 3u) v[i] = noise(v[i]);\n}\n"
	fastNoiseSource = "uint noise(uint x) {\n  return x * 3u;\n}\n"
	slowNoiseSource = "uint noise(uint x) {\n  for (uint n = 0; n < 90u; n++) x = x * x + x / 7u;\n  return x * 3u;\n}\n"
)

// The commits of recordProject, as indices for makeCommitID.
const (
	emptyCommit   = iota // precedes the first shader
	firstCommit          // has hash.comp
	addedCommit          // adds copy.comp, and an include that sorts first
	slowerCommit         // makes noise.glsl slower
	typoCommit           // breaks copy.comp
	renamedCommit        // mends copy.comp, and renames it
	sideCommit           // is on the branch side, and adds side.comp
)

func measureFiles(files map[string]string) *bench.Set {
	dir := must(os.MkdirTemp("", "shaderbench-test"))
	defer os.RemoveAll(dir)
	for name, text := range files {
		_ = os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o700) // WriteFile reports a failure
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	cfg := config.NewDefault()
	cfg.Path = filepath.Join(dir, config.FileName)
	return must(measure.Run(context.Background(), cfg, measure.Request{
		Dir: dir, Paths: []string{"."}, Targets: []string{testTarget, "gen12-simd8"}, Variants: []string{bench.DefaultVariant, regressingVariant}, KeepDetail: true,
	}))
}

var measureProject = sync.OnceValue(func() []bench.Recording {
	files := map[string]string{"post/hash.comp": shaderPrologue + hashShaderBody, "post/noise.glsl": fastNoiseSource}
	copyShader := func(value string) string {
		return shaderPrologue + "void main() {\n  v[gl_GlobalInvocationID.x] = " + value + ";\n}\n"
	}
	recordings := []bench.Recording{{ErrorMessage: corpus.ErrNoShaders.Error()}}
	for _, edit := range []func(){
		func() {},
		func() {
			files["copy.comp"], files["post/bias.glsl"] = copyShader("1"), "uint bias(uint x) {\n  return x + 5u;\n}\n"
			files["post/hash.comp"] = shaderPrologue + "#include \"bias.glsl\"\n" + strings.Replace(hashShaderBody, "noise(v[i])", "bias(noise(v[i]))", 1)
		},
		func() { files["post/noise.glsl"] = slowNoiseSource },
		func() { files["copy.comp"] = copyShader("one") },
		func() { files["fill.comp"] = copyShader("1"); delete(files, "copy.comp") },
		func() { files["side.comp"] = copyShader("2") },
	} {
		edit()
		recordings = append(recordings, bench.Recording{Set: measureFiles(files)})
	}
	for i := range recordings {
		recordings[i].Commit = bench.Commit{ID: makeCommitID(i), Subject: fmt.Sprint("Commit ", i), Author: "Émile"}
		if i > 0 {
			recordings[i].Parent = makeCommitID(i - 1)
		}
	}
	recordings[renamedCommit].DeletedFiles, recordings[renamedCommit].RenamedFiles = []string{"copy.comp"}, map[string]string{"copy.comp": "fill.comp"}
	return recordings
})

var (
	hashShader = bench.Key{Shader: "post/hash.comp", Stage: "compute"}
	copyShader = bench.Key{Shader: "copy.comp", Stage: "compute"}
)

// recordProject records a history with two branches, a broken shader, a rename, and a second toolchain's imported results.
func (s *serverFixture) recordProject(t testing.TB) {
	testenv.RequireProgram(t, "glslang")
	for i, r := range measureProject() {
		must(s.Store.Record(t.Context(), r))
		if i >= slowerCommit {
			text := fmt.Sprintf("shader,stage,target,toolchain,instructions\npost/hash.comp,compute,%[1]s,other,%[2]d\npost/hash.comp,FS SIMD16,%[1]s,other,7\n", testTarget, 10+i)
			must(s.Store.Record(t.Context(), bench.Recording{Commit: r.Commit, Set: must(format.Read(strings.NewReader(text), "import", format.Options{}))}))
		}
	}
	requireNoError(t, s.Store.SetBranch(t.Context(), "main", makeCommitID(renamedCommit)))
	requireNoError(t, s.Store.SetBranch(t.Context(), "side", makeCommitID(sideCommit)))
}

func newProjectFixture(t testing.TB, adjust ...func(*Options)) *serverFixture {
	s := newServerFixture(t, adjust...)
	s.recordProject(t)
	return s
}

var tagPattern = regexp.MustCompile(`(?s)<script.*?</script>|<[^>]*>`)

// fetchText returns a page's text, with single spaces between its elements.
func (s *serverFixture) fetchText(t *testing.T, target string) string {
	t.Helper()
	return strings.Join(strings.Fields(html.UnescapeString(tagPattern.ReplaceAllString(s.fetchPage(t, target), " "))), " ")
}

func fetchJSON[T any](t *testing.T, s *serverFixture, view string, pairs ...any) (data T) {
	t.Helper()
	requireNoError(t, json.Unmarshal([]byte(s.fetchPage(t, buildURL(apiPrefix+view, pairs...))), &data))
	return data
}
