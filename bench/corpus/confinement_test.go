//go:build unix

package corpus

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

func TestIncludesAreConfinedToRepositoryAndConfiguredDirectories(t *testing.T) {
	testenv.RequireProgram(t, "glslang")
	c := newTestCorpus(t, map[string]string{"private.h": "\n", "sdk/sdk.h": "\n", "repository/.git/config": "\n", "repository/common/common.h": "\n"})
	outsideFile := filepath.Join(c.RootDir, "private.h")
	c.RootDir = filepath.Join(c.RootDir, "repository")
	c.BaseDir, c.Include = c.RootDir, []string{"../sdk"}
	if err := os.Symlink(outsideFile, filepath.Join(c.RootDir, "common", "link.comp")); err != nil {
		t.Fatal(err)
	}
	for directive, isAllowed := range map[string]bool{
		`#include "../common/common.h"`:                 true,
		`#include "sdk.h"`:                              true,
		"#if 0\n#include \"../../missing.h\"\n#endif":   true,
		`#include "../../private.h"`:                    false,
		`#include "` + outsideFile + `"`:                false,
		`#include "../.git/config"`:                     false,
		`#include "../common/link.comp"`:                false,
		`#include "` + strings.Repeat("../", 40) + `x"`: false,
	} {
		writeFile(t, c, "shaders/a.comp", "#version 450\n"+directive+"\nvoid main() {}\n")
		if err := loadShaders(t, c, "shaders")[0].Err; isAllowed && err != nil || !isAllowed && !errors.Is(err, errOutsideCorpus) {
			t.Errorf("%s: got %v, expected allowed = %v", directive, err, isAllowed)
		}
	}
	if err := loadShaders(t, c, "common")[0].Err; !errors.Is(err, errOutsideCorpus) {
		t.Errorf("a shader that links out of the repository: got %v", err)
	}
}

func TestEnvironmentFaultsAreNotShaderFailures(t *testing.T) {
	for script, isFault := range map[string]bool{
		"kill -KILL $$": true, "exit 137": true, "echo No space left on device; exit 1": true,
		"kill -SEGV $$": false, "echo error: syntax; exit 1": false,
	} {
		c := newTestCorpus(t, map[string]string{"a.src": "text"})
		c.FrontEnds = []config.FrontEnd{{Match: "*.src", Command: []string{"sh", "-c", script, "{input}", "{output}"}}}
		items, err := c.FindItems("a.src")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := c.LoadItem(t.Context(), items[0]); bench.IsEnvironmentError(err) != isFault {
			t.Errorf("%s: got %v, expected environment error = %v", script, err, isFault)
		}
		t.Run("unusable temporary directory", func(t *testing.T) {
			t.Setenv("TMPDIR", filepath.Join(c.RootDir, "missing"))
			if _, err := c.LoadItem(t.Context(), items[0]); !bench.IsEnvironmentError(err) {
				t.Errorf("got %v, expected an environment error", err)
			}
		})
	}
}
