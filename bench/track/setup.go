package track

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/measure"
	"github.com/shaderbench/shaderbench/bench/toolchain"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/lazyregexp"
)

// IsUpToDate reports whether run is complete, and either was imported or was made with the present tools, settings and files.
func (r *CommitMeasurer) IsUpToDate(ctx context.Context, run bench.Run) (bool, error) {
	return r.isUpToDateWithSetup(ctx, run, r.describeSetup(ctx).Setup)
}

func (r *CommitMeasurer) isUpToDateWithSetup(ctx context.Context, run bench.Run, setup bench.Setup) (bool, error) {
	if run.State != bench.Complete || run.InputHash == 0 {
		return run.State == bench.Complete, nil
	}
	inputs, err := r.hashInputsWithSetup(ctx, run.ID, setup, run.Parent)
	return inputs == run.InputHash, err
}

// keyedSetup is a setup with a hash of full length, for cache keys.
type keyedSetup struct {
	bench.Setup
	key filecache.Key
	// isToolchainUnknown is set if key does not cover the toolchain's build.
	isToolchainUnknown bool
}

// driverOptionPattern matches the variables that change what Mesa's compilers emit.
var driverOptionPattern = lazyregexp.New(`^(RADV|ACO|AMD|ANV|INTEL|NIR)_`)

// describeSetup identifies all that results depend on besides a commit's files.
func (r *CommitMeasurer) describeSetup(ctx context.Context) keyedSetup {
	p, t := r.project, r.project.cfg.Track
	var lines []string
	addLine := func(layout string, args ...any) { lines = append(lines, fmt.Sprintf(layout, args...)) }
	commands := fmt.Sprintf("build: %s\nmeasure: %s", formatCommand(r.buildCommand), formatCommand(r.measureCommand))
	if strings.Contains(strings.ToLower(commands), "shaderbench") {
		addLine("shaderbench %s (file %s)", readModuleVersion(), p.hashFile(p.executablePath))
	}
	programs := (&corpus.Corpus{Corpus: p.cfg.Corpus, RootDir: p.cfg.Dir(), Cache: p.cache}).FindFrontEndPrograms(ctx)
	for _, description := range slices.Sorted(maps.Keys(programs)) {
		addLine("%s (file %s)", description, p.hashFile(programs[description].Path))
	}
	// A build may make the toolchain, which is then part of the commit. Measuring reports one that cannot be opened.
	env, name := buildEnvironment(p.cfg), r.findToolchainName()
	build, isBuildKnown := filecache.Key{}, name == bench.BuiltinToolchain
	if name != bench.BuiltinToolchain && r.buildCommand.IsZero() {
		if opened, err := toolchain.OpenWithOptions(ctx, name, p.cfg.Dir(), p.cfg.Toolchains, toolchain.OpenOptions{ShouldIdentify: true, BaseEnv: env}); err == nil {
			files := toolchain.HashFiles(ctx, opened, p.cache)
			addLine("%s %s (files %s)", name, opened.Version(), bench.ComputeHash(files[:]))
			if variants, err := measure.SelectVariants(p.cfg, opened, r.request.Variants, nil); err == nil && r.canUseSnapshots() {
				build, isBuildKnown = toolchain.IdentifyBuild(ctx, opened, variants, p.cache)
			}
		}
	}
	for _, path := range r.listExternalPaths() {
		addLine("%s (files %s)", path, p.hashExternalFiles(path))
	}
	options := slices.DeleteFunc(env, func(variable string) bool { return !driverOptionPattern.MatchString(variable) })
	slices.Sort(options)
	addLine("%s\nenvironment and other settings: %s", commands, bench.ComputeHash(fmt.Appendf(nil, "%q %q %q %v", t.Env, options, p.configDir, t.Incremental)))
	addLine("%s", r.configText)
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	executableHash, _ := p.cache.HashFile(p.executablePath) // without it nothing can be measured
	return keyedSetup{bench.Setup{Hash: bench.ComputeHash([]byte(text)), Description: p.secrets.redact(text)}, filecache.ComputeKey(text, executableHash, programs, build), !isBuildKnown}
}

func (r *CommitMeasurer) findToolchainName() string {
	return cmp.Or(r.request.Toolchain, r.project.cfg.Measure.Toolchain, bench.BuiltinToolchain)
}

func readModuleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}

// listExternalPaths returns the absolute paths and globs outside the repository on which results depend.
func (r *CommitMeasurer) listExternalPaths() []string {
	p := r.project
	paths := slices.Concat(r.paths, p.rebasePaths(p.cfg.Corpus.Include), p.rebasePaths(p.cfg.Track.ExternalInputs))
	for _, frontEnd := range p.cfg.Corpus.FrontEnds {
		for _, word := range frontEnd.Command {
			if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() { // such as a script
				paths = append(paths, word)
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

// volatileFilePattern matches hidden files, logs and databases, which change without changing any shader.
var volatileFilePattern = lazyregexp.New(`^\.|\.(log|lock|db(-wal|-shm|-journal)?)$`)

// hashExternalFiles hashes the names and contents of the files under a path or a glob.
func (p *Project) hashExternalFiles(pattern string) bench.Hash {
	roots := []string{pattern}
	if _, err := os.Stat(pattern); err != nil {
		roots, _ = doublestar.FilepathGlob(pattern) // the configuration has checked the glob
	}
	ownDirs := []string{p.Root, filepath.Dir(p.workDir), filecache.FindRootDir()}
	var listing []byte
	for _, root := range roots {
		root, _ = filepath.EvalSymlinks(root) // a dangling link has no files
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil //nolint:nilerr // measuring reports a file that it cannot read
			}
			switch isSkipped := path != root && (volatileFilePattern.MatchString(entry.Name()) || slices.Contains(ownDirs, path)); {
			case isSkipped && entry.IsDir():
				return fs.SkipDir
			case !isSkipped && !entry.IsDir():
				listing = fmt.Appendf(listing, "%q %s\n", path, p.hashFile(path))
			}
			return nil
		})
	}
	return bench.ComputeHash(listing)
}

// hashFile returns the hash of a regular file's contents, or zero if it cannot be read.
func (p *Project) hashFile(path string) bench.Hash {
	hash, err := p.cache.HashFile(path)
	if err != nil {
		return 0
	}
	return bench.ComputeHash(hash[:])
}
