package track

import (
	"path/filepath"

	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// configName is the file in a checkout from which the measuring command takes the runner's configuration.
const configName = config.CheckoutFileName

// CommitMeasurer builds and measures any commit of a project with fixed settings.
type CommitMeasurer struct {
	// OnMissingPath, if set, is called for each corpus path that a commit lacks. id is empty for the working tree.
	OnMissingPath func(id, path string)

	project                      *Project
	request                      measure.Request
	buildCommand, measureCommand config.Command
	// isBuiltinMeasure is set when this executable measures. paths is then its corpus, relative to the configuration directory.
	isBuiltinMeasure bool
	paths            []string
	// overrides holds the values that differ from the configuration's.
	overrides map[string]any
	// configText is the configuration with the overrides applied.
	configText []byte
	// lastSnapshot is that of the latest call of Measure. It may be nil.
	lastSnapshot *snapshot
}

// NewCommitMeasurer returns a measurer for the project's configuration, overridden by request's Paths, Toolchain,
// Targets, Variants, StaticOnly and CompileCount. request.Paths are relative to the repository root.
func (p *Project) NewCommitMeasurer(request measure.Request) (*CommitMeasurer, error) {
	r := &CommitMeasurer{project: p, request: request, paths: p.rebasePaths(p.cfg.Corpus.Paths), overrides: map[string]any{}}
	r.buildCommand, r.measureCommand = p.cfg.Track.ParseCommands()
	if len(request.Paths) > 0 {
		r.paths = nil
		for _, path := range request.Paths {
			r.paths = append(r.paths, p.makeConfigRelative(path))
		}
	}
	if r.isBuiltinMeasure = r.measureCommand.IsZero(); r.isBuiltinMeasure {
		r.measureCommand.Args = []string{"{shaderbench}", "measure", "--format", "json", "--config", "{config}"}
		if len(r.paths) == 0 {
			r.paths = []string{"."} // the built-in corpus is the same at every commit
		}
	}
	set := func(key string, value any, given bool) {
		if given {
			r.overrides[key] = value
		}
	}
	set("corpus.paths", r.paths, len(r.paths) > 0)
	set("corpus.exclude", p.rebasePaths(p.cfg.Corpus.Exclude), len(p.cfg.Corpus.Exclude) > 0)
	set("corpus.include", p.rebasePaths(p.cfg.Corpus.Include), len(p.cfg.Corpus.Include) > 0)
	set("measure.toolchain", request.Toolchain, request.Toolchain != "")
	set("measure.targets", request.Targets, len(request.Targets) > 0)
	set("measure.variants", request.Variants, len(request.Variants) > 0)
	set("measure.static", true, request.StaticOnly)
	set("measure.count", request.CompileCount, request.CompileCount != 0)
	configText, err := p.cfg.MarshalMeasureSections(r.overrides)
	r.configText = configText
	return r, err
}

// ListCorpusPaths returns the corpus paths, relative to the repository root.
// It returns nil if a measuring command is configured.
func (r *CommitMeasurer) ListCorpusPaths() (paths []string) {
	if !r.isBuiltinMeasure {
		return nil
	}
	for _, path := range r.paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(r.project.configDir, path)
		}
		paths = append(paths, path)
	}
	return paths
}

// HasCommands reports whether the configuration names a build or a measuring command.
func (p *Project) HasCommands() bool {
	build, measure := p.cfg.Track.ParseCommands()
	return !build.IsZero() || !measure.IsZero()
}

// BrokenCommitError reports that a commit did not build or produced no results. Retrying would not help.
type BrokenCommitError struct {
	Message, Log string
	// IsCorpusEmpty reports that the commit has no shaders to measure.
	IsCorpusEmpty bool
}

func (e *BrokenCommitError) Error() string { return e.Message }

// SetWorkerCount limits how many files the runner measures at once. Zero means one for each core.
func (r *Runner) SetWorkerCount(workerCount int) { r.measurer.request.WorkerCount = workerCount }
