package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/toolchain/vulkan"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/subprocess"
)

// IdentifyBuild returns a hash of all that decides the code of a toolchain's variants, besides the shader, the target,
// the variant's options and the build of shaderbench. isKnown is false if some of that cannot be inspected.
func IdentifyBuild(ctx context.Context, t Toolchain, variants []Variant, cache *filecache.Cache) (hash filecache.Key, isKnown bool) {
	ctx, cancel := context.WithTimeout(ctx, startupTimeout)
	defer cancel()
	switch t := t.(type) {
	case builtinToolchain:
		return hash, true
	case *driverToolchain:
		return t.identifyBuild(ctx, variants)
	case *llvmToolchain:
		return t.identifyBuild(ctx, variants, cache)
	}
	return hash, false
}

// HashFiles returns a hash of a toolchain's programs and libraries, as far as they can be inspected. It leaves out the
// environment, which differs between a shell and a service that record into one history.
func HashFiles(ctx context.Context, t Toolchain, cache *filecache.Cache) (hash filecache.Key) {
	ctx, cancel := context.WithTimeout(ctx, startupTimeout)
	defer cancel()
	switch t := t.(type) {
	case *driverToolchain:
		description, _ := t.identifyDriver(ctx, nil) // measuring reports a driver that does not start
		return description.FilesHash
	case *llvmToolchain:
		hashes, _ := t.hashPrograms(ctx, cache)
		return filecache.ComputeKey(hashes)
	}
	return hash
}

func (d *driverToolchain) identifyDriver(ctx context.Context, extraEnv []string) (vulkan.DeviceDescription, error) {
	if d.options.ShouldIdentify && len(extraEnv) == 0 {
		return d.deviceDescription, nil
	}
	return d.newWorker(extraEnv).IdentifyDriver(ctx)
}

// StartFailureText is in the reason of a shader that is unsupported only because the driver did not start for its target.
const StartFailureText = "does not start"

// pathVariablePattern matches the inherited variables that may tell the Vulkan loader or a driver to read a file.
var pathVariablePattern = regexp.MustCompile(`^(VK|MESA|LD)_`)

// DependsOnDirectory reports whether a toolchain may read files under the directory of cfg, besides the shaders that it
// is given. The built-in compiler does not, nor does a driver if no relative path is in its settings, variants or environment.
func DependsOnDirectory(name string, cfg *config.Config) bool {
	settings := cfg.Toolchains[name]
	if kind := cmp.Or(settings.Kind, name); kind != radvBackend.name && kind != anvBackend.name {
		return kind != bench.BuiltinToolchain
	}
	values := slices.Concat(settings.Wrapper, []string{settings.Driver}, slices.Collect(maps.Values(settings.Env)), slices.Collect(maps.Values(cfg.Track.Env)))
	for _, extras := range settings.Extras {
		values = append(values, extras...)
	}
	for _, options := range cfg.Variants {
		for _, value := range options {
			values = append(values, fmt.Sprint(value))
		}
	}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); pathVariablePattern.MatchString(name) {
			values = append(values, value)
		}
	}
	return slices.ContainsFunc(strings.FieldsFunc(strings.Join(values, " "), func(r rune) bool { return strings.ContainsRune(" \t\n=:,;'\"", r) }), func(word string) bool {
		_, err := os.Lstat(filepath.Join(cfg.Dir(), word))
		return !filepath.IsAbs(word) && (err == nil || strings.ContainsAny(word, `/\`))
	})
}

// identifyBuild asks a worker of each variant, whose variables may select another driver.
func (d *driverToolchain) identifyBuild(ctx context.Context, variants []Variant) (hash filecache.Key, isKnown bool) {
	parts := []any{d.name, d.Toolchain}
	for _, variant := range variants {
		description, err := d.identifyDriver(ctx, variant.ExternalOptions)
		if err != nil || description.BuildHash == (filecache.Key{}) {
			return hash, false
		}
		parts = append(parts, description)
	}
	return filecache.ComputeKey(parts...), true
}

// fileFlagPattern matches the flags of llc and clang that may name a file or a directory.
var fileFlagPattern = regexp.MustCompile(`[/\\]|^@|^-[IB]|^-+(i[a-z]+|load|config|rocm|sysroot|mlink|fplugin|fpass-plugin)\b|profile|\.[a-z]+$`)

// identifyBuild hashes the programs and their shared libraries. A wrapper or a script may run any other program.
func (l *llvmToolchain) identifyBuild(ctx context.Context, variants []Variant, cache *filecache.Cache) (hash filecache.Key, isKnown bool) {
	namesFile := func(v Variant) bool {
		return slices.ContainsFunc(slices.Concat(l.Flags, v.ExternalOptions), fileFlagPattern.MatchString)
	}
	if l.Wrapper != nil || slices.ContainsFunc(variants, namesFile) {
		return hash, false
	}
	hashes, isComplete := l.hashPrograms(ctx, cache)
	if !isComplete || hashes == nil {
		return hash, false
	}
	return filecache.ComputeKey(l.Toolchain, hashes, subprocess.FilterStableVariables(append(os.Environ(), l.buildEnvironment()...))), true
}

// hashPrograms hashes each installed program with its shared libraries. isComplete is false if those of one are unknown.
func (l *llvmToolchain) hashPrograms(ctx context.Context, cache *filecache.Cache) (hashes []filecache.Key, isComplete bool) {
	env, isComplete := append(os.Environ(), l.buildEnvironment()...), true
	for _, name := range []string{"llc", "clang", "llvm-extract"} {
		if name = l.buildProgramPath(name); l.Bin != "" && !filepath.IsAbs(name) {
			name, _ = filepath.Abs(filepath.Join(l.baseDir, name)) // after an error, LookPath fails
		}
		if program, err := exec.LookPath(name); err == nil {
			hash, hasLibraries, _ := cache.HashProgram(ctx, program, env)
			hashes, isComplete = append(hashes, hash), isComplete && hasLibraries
		}
	}
	return hashes, isComplete
}
