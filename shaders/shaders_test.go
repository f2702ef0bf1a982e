package shaders_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/internal/testenv"
	"github.com/shaderbench/shaderbench/shaders"
)

func mustGlob(t *testing.T, fsys fs.FS, pattern string) []string {
	t.Helper()
	names, err := fs.Glob(fsys, pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("nothing matches %s (%v)", pattern, err)
	}
	return names
}

func mustReadFile(t *testing.T, name string) []byte {
	t.Helper()
	content, err := shaders.FS.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// A module embeds the text it was built from, so this holds with any version of glslang, or none.
func TestModulesAreUpToDate(t *testing.T) {
	for _, module := range mustGlob(t, shaders.FS, "*/*.spv") {
		source := mustReadFile(t, strings.TrimSuffix(module, ".spv"))
		if !bytes.Contains(mustReadFile(t, module), append(source, 0)) {
			t.Errorf("%s is stale: run go generate ./shaders", module)
		}
	}
}

func TestModulesAreValid(t *testing.T) {
	validator := testenv.RequireProgram(t, "spirv-val")
	for _, module := range mustGlob(t, shaders.FS, "*/*.spv") {
		if output, err := exec.Command(validator, "--target-env", "vulkan1.1", module).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", module, err, output)
		}
	}
}

func TestEveryFileIsUsedByAWorkloadWithExpectations(t *testing.T) {
	shaderLine := regexp.MustCompile(`(?m)^SHADER .* FILE (\S+)$`)
	var used []string
	for _, workload := range mustGlob(t, shaders.FS, "*/*.amber") {
		script := string(mustReadFile(t, workload))
		if !strings.Contains(script, "\nEXPECT ") {
			t.Errorf("%s has no EXPECT command", workload)
		}
		used = append(used, workload)
		for _, match := range shaderLine.FindAllStringSubmatch(script, -1) {
			source := path.Join(path.Dir(workload), match[1])
			used = append(used, source, source+".spv")
		}
	}
	for _, name := range used {
		if _, err := fs.Stat(shaders.FS, name); err != nil {
			t.Errorf("a workload needs a file that is not embedded: %v", err)
		}
	}
	for _, name := range mustGlob(t, os.DirFS("."), "*/*") {
		if !slices.Contains(used, name) {
			t.Errorf("no workload uses %s", name)
		}
	}
}
