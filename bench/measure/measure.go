// Package measure compiles a corpus, runs the code and collects the results, which package oracle validates.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/toolchain"
	"github.com/shaderbench/shaderbench/compiler/gpu"
	"github.com/shaderbench/shaderbench/internal/filecache"
	"github.com/shaderbench/shaderbench/internal/stack"
)

// Request says what to measure. Zero fields take their values from the configuration.
type Request struct {
	// Paths are files, directories and globs.
	Paths []string
	// Dir is the directory that Paths and the names of shaders are relative to. Empty means the working directory.
	Dir               string
	Toolchain         string
	Targets, Variants []string
	// GPU names the device that the timing model uses for the targets of its architecture.
	GPU string
	// Settings, written PASS=VALUE, change every variant.
	Settings   []string
	StaticOnly bool
	// Verify runs the built-in compiler's verifiers after each pass. A violation makes the row failed.
	Verify bool
	// CompileCount is how many times each shader is compiled.
	CompileCount int
	// RepeatTimeLimit, if set, stops recompiling a shader after this much time.
	RepeatTimeLimit time.Duration
	WorkerCount     int
	Shard           bench.Shard
	// KeepDetail keeps each result's code, profile and sources.
	KeepDetail bool
	// UseResultCache takes results from the cache, without their times, and stores new ones.
	// It has no effect with a CompileCount, or with a configured count above 1.
	UseResultCache bool
	// Selection, if set, narrows the configured corpus and prepares for BuildExchange.
	Selection *corpus.Selection
	// OnProgress, if set, receives the number of finished items. Its calls do not overlap.
	OnProgress func(done, total int)
}

// Plan is a request with all its names resolved.
type Plan struct {
	Request
	Corpus    *corpus.Corpus
	Items     []corpus.Item
	Toolchain toolchain.Toolchain
	Targets   []toolchain.Target
	Variants  []toolchain.Variant
	// Warnings name the sections of the configuration that match no shader of the whole configured corpus.
	Warnings []error
	// device is nil if every target has its default GPU. modelSuffix marks the results of another.
	device       *gpu.Device
	modelSuffix  string
	timeout      time.Duration
	skippedFiles []bench.SkippedFile
	config       *config.Config
	// inputErrors holds the error of each [[corpus.input]] section, which fails its shaders.
	inputErrors map[int]error
	// hasInputError is also set if the items alone did not have all inputs that a section names.
	hasInputError bool
	// memory holds what is left of memoryBudget, in bytes.
	memory       *semaphore.Weighted
	memoryBudget int64
	// resultCache is nil unless Run uses one.
	resultCache *resultCache
}

// Run measures what a request asks for.
func Run(ctx context.Context, cfg *config.Config, request Request) (*bench.Set, error) {
	plan, err := NewPlan(ctx, cfg, request)
	if err != nil {
		return nil, err
	}
	return plan.Run(ctx)
}

// NewPlan checks a request and finds its shaders. With none at all, the error is corpus.ErrEmpty.
func NewPlan(ctx context.Context, cfg *config.Config, request Request) (*Plan, error) {
	p, err := resolveRequest(ctx, cfg, request)
	if err != nil {
		return nil, err
	}
	if p.Items, err = p.Corpus.FindItems(request.Paths...); err != nil {
		return nil, err
	}
	// A toolchain for kernels sees only part of the corpus, as a request with paths does.
	if len(request.Paths) == 0 && len(cfg.Corpus.Paths) > 0 && !p.Corpus.ShouldFindKernels && !request.Selection.IsNarrowed() {
		for _, section := range p.Corpus.ListUnmatchedSections(p.Items) {
			p.Warnings = append(p.Warnings, cfg.Errorf(section.FormatKey(), "match = %q in [[%s]] selects no shader", section.Match, section.Table))
		}
	}
	p.Items = slices.DeleteFunc(p.Items, func(item corpus.Item) bool { return !request.Shard.Contains(item.Name) })
	p.Items, p.skippedFiles = corpus.SeparateSkippedFiles(p.Items)
	return p, nil
}

// ValidateRequest validates a request's toolchain, targets and variants, without searching for shaders.
func ValidateRequest(ctx context.Context, cfg *config.Config, request Request) error {
	_, err := resolveRequest(ctx, cfg, request)
	return err
}

func resolveRequest(ctx context.Context, cfg *config.Config, request Request) (*Plan, error) {
	request.Toolchain = cmp.Or(request.Toolchain, cfg.Measure.Toolchain, bench.BuiltinToolchain)
	request.StaticOnly = request.StaticOnly || cfg.Measure.Static
	request.UseResultCache = request.UseResultCache && request.CanReuseResults(cfg)
	request.CompileCount = cmp.Or(request.CompileCount, cfg.Measure.Count)
	request.WorkerCount = cmp.Or(request.WorkerCount, runtime.GOMAXPROCS(0))
	p := &Plan{
		Request: request,
		Corpus:  &corpus.Corpus{Corpus: cfg.Corpus, RootDir: cfg.Dir(), BaseDir: request.Dir, Cache: filecache.OpenDefault(), Selection: request.Selection},
		timeout: cfg.Measure.Timeout.Duration,
		config:  cfg,
	}
	p.memoryBudget = computeMemoryBudget()
	p.memory = semaphore.NewWeighted(p.memoryBudget)
	var err error
	options := toolchain.OpenOptions{ShouldIdentify: request.UseResultCache && p.Corpus.Cache != nil}
	if p.Toolchain, err = toolchain.OpenWithOptions(ctx, request.Toolchain, cfg.Dir(), cfg.Toolchains, options); err != nil {
		return nil, err
	}
	p.Corpus.ShouldFindKernels = toolchain.AcceptsKernels(p.Toolchain)
	if p.Targets, err = selectTargets(cfg, p.Toolchain, request.Targets); err != nil {
		return nil, err
	}
	if err = p.selectGPU(cfg); err != nil {
		return nil, err
	}
	if p.Variants, err = SelectVariants(cfg, p.Toolchain, request.Variants, request.Settings); err != nil {
		return nil, err
	}
	for i := range p.Variants {
		p.Variants[i].Verify = request.Verify
	}
	return p, nil
}

// Run measures the items in parallel. The order of the results does not depend on that.
// An invalid shader gives a failed result; an error means that the measurement could not continue.
func (p *Plan) Run(ctx context.Context) (*bench.Set, error) {
	if err := p.checkInputSections(ctx); err != nil {
		return nil, err
	}
	p.openResultCache(ctx)
	collector := resultCollector{resultSet: &bench.Set{Shard: p.Shard, SkippedFiles: p.skippedFiles}, pendingResults: map[int][]bench.Result{}, itemCount: len(p.Items), onProgress: p.OnProgress}
	group, ctx := errgroup.WithContext(ctx)
	var claimedCount atomic.Int64
	for range min(p.WorkerCount, len(p.Items)) {
		group.Go(func() (err error) {
			w := p.newWorker()
			defer func() { err = errors.Join(err, w.compiler.Close()) }()
			for i := int(claimedCount.Add(1)) - 1; i < len(p.Items); i = int(claimedCount.Add(1)) - 1 {
				results, err := p.measureItem(ctx, &w, p.Items[i])
				if err = cmp.Or(ctx.Err(), err); err != nil {
					return err
				}
				collector.addResults(i, results)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if collector.resultSet.Len() == 0 && p.Shard.IsUnsharded() && !p.Selection.IsNarrowed() {
		return nil, corpus.ErrNoShaders
	}
	if p.CountCachedResults() > 0 {
		collector.resultSet.AddTimingColumns()
	}
	return collector.resultSet, nil
}

// resultCollector adds results to a set in the order of their items.
type resultCollector struct {
	mutex                                sync.Mutex
	resultSet                            *bench.Set
	pendingResults                       map[int][]bench.Result
	nextIndex, completedCount, itemCount int
	onProgress                           func(done, total int)
}

func (c *resultCollector) addResults(itemIndex int, results []bench.Result) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.pendingResults[itemIndex] = results
	for results, ok := c.pendingResults[c.nextIndex]; ok; results, ok = c.pendingResults[c.nextIndex] {
		for _, r := range results {
			c.resultSet.Add(r)
		}
		delete(c.pendingResults, c.nextIndex)
		c.nextIndex++
	}
	if c.completedCount++; c.onProgress != nil {
		c.onProgress(c.completedCount, c.itemCount)
	}
}

// Load loads an item within the timeout.
func (p *Plan) Load(ctx context.Context, item corpus.Item) (unit *corpus.Unit, err error) {
	ctx, cancel := p.applyTimeout(ctx)
	defer cancel()
	defer func() {
		if r := recover(); r != nil {
			unit = &corpus.Unit{Shaders: []*corpus.Shader{{Key: bench.Key{Shader: item.Name}, Err: newPanicError(r)}}}
		}
	}()
	return p.Corpus.LoadItem(ctx, item)
}

// newPanicError describes a recovered panic and its source. Only a deferred function may call it.
func newPanicError(recovered any) error {
	return fmt.Errorf("internal error in %s: %v", stack.FindPanicSite(), recovered)
}

func (p *Plan) applyTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("timed out after %s", p.timeout))
}

// measureItem replaces *w after a panic or a timeout.
func (p *Plan) measureItem(ctx context.Context, w **worker, item corpus.Item) ([]bench.Result, error) {
	unit, err := p.Load(ctx, item)
	if err != nil {
		return nil, err
	}
	results, err := p.measureUnit(ctx, w, unit)
	item.UpdateRecord(func(record *corpus.FileRecord) {
		record.RowCount += len(results) / (len(p.Targets) * len(p.Variants))
		record.IsVolatile = record.IsVolatile || slices.ContainsFunc(results, isTimeoutOrCrash) ||
			slices.ContainsFunc(results, isExternalFailure) && slices.ContainsFunc(unit.Shaders, func(s *corpus.Shader) bool { return s.Err == nil })
	})
	return results, err
}

var timeoutOrCrashPattern = regexp.MustCompile(`timed out|internal (compiler )?error`)

func isTimeoutOrCrash(r bench.Result) bool {
	return r.Status == bench.Failed && timeoutOrCrashPattern.MatchString(r.Reason)
}

// isExternalFailure reports whether a result may come from another compiler's process that crashed or did not start.
func isExternalFailure(r bench.Result) bool {
	return r.Toolchain != bench.BuiltinToolchain && (r.Status == bench.Failed || strings.Contains(r.Reason, toolchain.StartFailureText))
}

func (p *Plan) measureUnit(ctx context.Context, w **worker, unit *corpus.Unit) ([]bench.Result, error) {
	var all []bench.Result
	for _, shaders := range groupShaders(unit) {
		results, err := p.measureGroup(ctx, w, unit, shaders)
		if err != nil {
			return nil, err
		}
		all = append(all, results...)
	}
	return all, nil
}

// measureGroup returns the results of shaders that run together, by target, then by variant and then by shader.
func (p *Plan) measureGroup(ctx context.Context, w **worker, unit *corpus.Unit, shaders []*corpus.Shader) ([]bench.Result, error) {
	entry := p.newCacheEntry(unit, shaders)
	all := entry.loadResults()
	if all != nil {
		return all, nil
	}
	release, err := p.reserveMemory(ctx, w, unit, shaders)
	if err != nil {
		return nil, err
	}
	defer release()
	j := (*w).newJob(unit.Workload, shaders)
	entry.attachToJob(j)
	for _, target := range p.Targets {
		for _, variant := range p.Variants {
			results, err := p.measureConfigIsolated(ctx, j, target, variant)
			if bench.IsEnvironmentError(err) {
				return nil, err
			} else if err != nil {
				results = p.newFailedResults(shaders, target, variant, err)
				*w = p.newWorker()
				j = (*w).newJob(unit.Workload, shaders)
			}
			all = append(all, results...)
		}
	}
	entry.storeResults(j, all)
	for i := 0; p.resultCache != nil && p.resultCache.shouldDropDetail && i < len(all); i++ {
		all[i].Detail = nil
	}
	return all, nil
}

// groupShaders lists the shaders that run together.
func groupShaders(unit *corpus.Unit) [][]*corpus.Shader {
	if unit.Workload != nil || len(unit.Shaders) > 0 && unit.Shaders[0].Pipeline.CanRunLinked() {
		return [][]*corpus.Shader{unit.Shaders}
	}
	return slices.Collect(slices.Chunk(unit.Shaders, 1))
}

// measureConfigIsolated turns a panic or a timeout into an error, after which the job and its worker must not be used.
func (p *Plan) measureConfigIsolated(ctx context.Context, j *measurementJob, target toolchain.Target, variant toolchain.Variant) ([]bench.Result, error) {
	ctx, cancel := p.applyTimeout(ctx)
	defer cancel()
	var results []bench.Result
	done := make(chan error, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- newPanicError(r)
			}
		}()
		results = j.measureConfig(ctx, target, variant)
		done <- cmp.Or(context.Cause(ctx), j.environmentErr)
	}()
	select {
	case err := <-done:
		if err != nil {
			return nil, errors.Join(err, j.compiler.Close())
		}
		return results, nil
	case <-ctx.Done():
		go func() {
			<-done
			_ = j.compiler.Close() // The timeout has been reported.
		}()
		return nil, context.Cause(ctx)
	}
}
