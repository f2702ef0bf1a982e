package toolchain_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/toolchain"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/testenv"
)

// identifyBuild returns zero for a build that cannot be identified.
func identifyBuild(t *testing.T, name string, settings config.Toolchain) filecache.Key {
	opened, err := toolchain.Open(t.Context(), name, ".", map[string]config.Toolchain{name: settings})
	if err != nil {
		t.Fatal(err)
	}
	if hash, isKnown := toolchain.IdentifyBuild(t.Context(), opened, opened.Variants(), filecache.OpenDefault()); isKnown {
		return hash
	}
	return filecache.Key{}
}

func TestDriverIdentityCoversWorkerEnvironment(t *testing.T) {
	t.Setenv("SHADERBENCH_CACHE", t.TempDir())
	dir, settings := t.TempDir(), newPeerSettings(t, testDrivers[0].peerToolName)
	t.Setenv("DRIRC_CONFIGDIR", dir)
	settings.Wrapper = append([]string{"sh", filepath.Join(dir, "wrapper.sh")}, settings.Wrapper...)
	writeFile := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	previous := filecache.Key{}
	for i, change := range []func(){
		func() { writeFile("wrapper.sh", `exec "$@"`) },
		func() { writeFile("wrapper.sh", `ACO_DEBUG=noopt exec "$@"`) },
		func() { t.Setenv("MY_EXPERIMENT", "1") },
		func() { writeFile("test.conf", "<driconf/>") },
	} {
		change()
		hash := identifyBuild(t, testDrivers[0].name, settings)
		if hash == previous || hash == (filecache.Key{}) {
			t.Errorf("change %d left the build hash unchanged or unknown", i)
		}
		previous = hash
	}
	if t.Setenv("GITHUB_RUN_ID", "17"); identifyBuild(t, testDrivers[0].name, settings) != previous {
		t.Error("another CI job has another identity")
	}
}

func TestLLVMBehindScriptHasNoIdentity(t *testing.T) {
	testenv.RequireProgram(t, "llc-22")
	t.Setenv("SHADERBENCH_CACHE", t.TempDir())
	program, _ := exec.LookPath("llc-22")
	dir := t.TempDir()
	link, settings := filepath.Join(dir, "llc"), config.Toolchain{Bin: dir}
	if err := os.Symlink(program, link); err != nil || identifyBuild(t, "llvm", settings) == (filecache.Key{}) {
		t.Errorf("the program has no identity (%v)", err)
	}
	if identifyBuild(t, "llvm", config.Toolchain{Bin: dir, Flags: []string{"-include", "own.h"}}) != (filecache.Key{}) {
		t.Error("flags that name a file have an identity")
	}
	_ = os.Remove(link) // WriteFile must not follow it
	if _, err := os.Lstat(link); err == nil || os.WriteFile(link, []byte("#!/bin/sh\nexec "+program+` "$@"`), 0o700) != nil {
		t.Fatal("cannot replace the link")
	}
	if identifyBuild(t, "llvm", settings) != (filecache.Key{}) {
		t.Error("a script has an identity")
	}
}

func TestOnlyRelativePathsMakeDriverDependOnDirectory(t *testing.T) {
	for _, c := range []struct {
		settings config.Toolchain
		expected bool
	}{
		{config.Toolchain{Kind: "builtin"}, false},
		{config.Toolchain{Kind: "llvm"}, true},
		{config.Toolchain{Kind: "radv", Wrapper: []string{"env", "LD_PRELOAD=" + t.TempDir()}, Env: map[string]string{"ACO_DEBUG": "noopt,novn"}}, false},
		{config.Toolchain{Kind: "radv", Driver: "build/icd.json"}, true},
		{config.Toolchain{Kind: "anv", Wrapper: []string{"sh", "identity.go"}}, true},
		{config.Toolchain{Kind: "anv", Extras: map[string][]string{"mine": {"LD_LIBRARY_PATH=/lib:build/lib"}}}, true},
	} {
		if got := toolchain.DependsOnDirectory("mine", &config.Config{Toolchains: map[string]config.Toolchain{"mine": c.settings}}); got != c.expected {
			t.Errorf("%+v: got %v, expected %v", c.settings, got, c.expected)
		}
	}
}

func TestRelativePathInVariantOrEnvironmentMakesDriverDependOnDirectory(t *testing.T) {
	for text, expected := range map[string]bool{
		"[variant.mine]\nVK_DRIVER_FILES = 'build/icd.json'": true,
		"[variant.mine]\nACO_DEBUG = 'noopt'":                false,
		"[track.env]\nDRIRC_CONFIGDIR = 'etc/drirc.d'":       true,
	} {
		cfg, err := config.Parse("shaderbench.toml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := toolchain.DependsOnDirectory("radv", cfg); got != expected {
			t.Errorf("%q: got %v, expected %v", text, got, expected)
		}
	}
	if t.Setenv("VK_DRIVER_FILES", "build/icd.json"); !toolchain.DependsOnDirectory("radv", &config.Config{}) {
		t.Error("a relative path in the inherited VK_DRIVER_FILES was not detected")
	}
}
