package track

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/toolchain"
	"github.com/shaderbench/shaderbench/internal/filecache"
)

// canUseSnapshots reports whether results follow from this program, the front ends and the driver that it can see, and the files that
// it records. Otherwise every commit is checked out, and only the measuring process can use the cache.
func (r *CommitMeasurer) canUseSnapshots() bool {
	p := r.project
	selectsPrograms := func(name string) bool {
		return strings.EqualFold(name, "PATH") || strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "SHADERBENCH_")
	}
	return p.cache != nil && r.isBuiltinMeasure && r.buildCommand.IsZero() && r.request.CanReuseResults(p.cfg) &&
		!toolchain.DependsOnDirectory(r.findToolchainName(), p.cfg) && p.cfg.Toolchains[bench.BuiltinToolchain].Kind == "" &&
		!slices.ContainsFunc(r.ListCorpusPaths(), func(path string) bool { return !filepath.IsLocal(path) }) &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(p.cfg.Track.Env)), selectsPrograms)
}

// computeSnapshotKey covers all that a snapshot depends on besides its commit. It is zero if some of that is unknown,
// and nothing is stored under it.
func (r *CommitMeasurer) computeSnapshotKey(ctx context.Context, setup keyedSetup) filecache.Key {
	if setup.isToolchainUnknown {
		return filecache.Key{}
	}
	p := r.project
	// The checkout does not read the repository's own core settings, so these are more than needed.
	settings, _ := p.runGit(ctx, "config", "-z", "--get-regexp", `^filter\.|^core\.(autocrlf|eol|symlinks|attributesfile)$`) // there may be none
	home, _ := os.UserHomeDir()
	paths := []string{filepath.Join(p.commonDir, "info", "attributes"), filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "attributes")}
	for _, setting := range parseGitSettings(settings) {
		if setting.key == "core.attributesfile" {
			paths = append(paths, strings.Replace(setting.value, "~/", home+"/", 1))
		}
	}
	var attributes [][]byte
	for _, path := range paths {
		text, _ := os.ReadFile(path) // most are absent
		attributes = append(attributes, text)
	}
	return filecache.ComputeKey("snapshot", setup.key, settings, attributes, p.configDir, p.cfg.Track.Env, p.cfg.Track.PassEnv, p.cfg.CollectDirections())
}

// maxRecentCommitCount is the length of the list of commits with a snapshot, which repositories with equal settings share.
const maxRecentCommitCount = 32

// findSnapshot returns the snapshot of a commit, or else the latest one of a commit that the repository has, or nil.
func (r *CommitMeasurer) findSnapshot(ctx context.Context, key filecache.Key, id string) *snapshot {
	store := r.project.snapshots
	if found := store.loadSnapshot(filecache.ComputeKey(key, id)); found != nil {
		return found
	}
	var recentIDs []string
	if !store.Load(key, &recentIDs) {
		return nil
	}
	// With --missing, a partial clone does not try to fetch the commits.
	present, _ := r.project.runGit(ctx, slices.Concat([]string{"rev-list", "--no-walk=unsorted", "--ignore-missing", "--missing=allow-any"}, recentIDs, []string{"--"})...)
	for recentID := range strings.FieldsSeq(present) {
		if found := store.loadSnapshot(filecache.ComputeKey(key, recentID)); found != nil {
			return found
		}
	}
	return nil
}

// saveSnapshot stores the snapshot of a commit, and reports whether it did. s may be nil.
func (r *CommitMeasurer) saveSnapshot(key filecache.Key, s *snapshot) bool {
	store := r.project.snapshots
	if s == nil || s.CommitID == "" || key == (filecache.Key{}) || !store.storeChunks(s) {
		return false
	}
	store.Store(filecache.ComputeKey(key, s.CommitID), s)
	var recentIDs []string
	if !store.Load(key, &recentIDs) {
		recentIDs = nil
	}
	recentIDs = slices.Insert(slices.DeleteFunc(recentIDs, func(id string) bool { return id == s.CommitID }), 0, s.CommitID)
	store.Store(key, recentIDs[:min(len(recentIDs), maxRecentCommitCount)])
	return true
}

// Measure builds and measures a commit, or the working tree if the id is empty. Rows may lack their details,
// which MeasureDetails then returns.
func (r *CommitMeasurer) Measure(ctx context.Context, id string) (*bench.Set, error) {
	if !r.canUseSnapshots() {
		result, err := r.measureAllFiles(ctx, id, true, new(tailBuffer), func(string) {})
		return result.set, err
	}
	setup := r.describeSetup(ctx)
	key := r.computeSnapshotKey(ctx, setup)
	result, err := r.measureChanges(ctx, key, id)
	if errors.Is(err, errNeedsFullMeasurement) {
		result, err = r.measureAllFiles(ctx, id, false, new(tailBuffer), func(string) {})
	}
	if err == nil && r.describeSetup(ctx).key == setup.key {
		r.saveSnapshot(key, result.snapshot)
	}
	r.lastSnapshot = result.snapshot
	return result.set, err
}

func (r *CommitMeasurer) measureChanges(ctx context.Context, key filecache.Key, id string) (result measurement, err error) {
	base := r.findSnapshot(ctx, key, id)
	if base == nil {
		return result, errNeedsFullMeasurement
	}
	if result.snapshot, err = (&incrementalMeasurement{CommitMeasurer: r, base: base, id: id, log: new(tailBuffer)}).deriveSnapshot(ctx); err != nil {
		return result, err
	}
	if result.set = r.project.snapshots.buildSet(result.snapshot.files); result.set == nil {
		return result, errNeedsFullMeasurement
	}
	r.reportMissingPaths(id, base.MissingPaths)
	return result, nil
}

// MayOmitDetails reports whether Measure may return rows without the details that they can have.
func (r *CommitMeasurer) MayOmitDetails() bool { return r.canUseSnapshots() }

// MeasureDetails returns results, with details, that include the named shaders of the commit that Measure last measured.
func (r *CommitMeasurer) MeasureDetails(ctx context.Context, id string, shaderNames []string) (*bench.Set, error) {
	r.OnMissingPath = nil // they have been reported
	if base := r.lastSnapshot; base != nil && id != "" {
		in := &incrementalMeasurement{CommitMeasurer: r, base: base, id: id, selected: map[string]bool{}, keepDetail: true, log: new(tailBuffer)}
		isCandidatePath := map[string]bool{}
		for _, name := range shaderNames {
			bench.MatchShaderFile(name, func(file string) bool { isCandidatePath[file] = true; return false })
		}
		for _, file := range base.files {
			if isCandidatePath[strings.ToValidUTF8(file.Path, "\ufffd")] {
				in.selected[file.Path] = true
			}
		}
		if derived, err := in.deriveSnapshot(ctx); err == nil {
			return r.project.snapshots.joinRows(listFreshFiles(derived.files)), nil
		} else if !errors.Is(err, errNeedsFullMeasurement) {
			return nil, err
		}
	}
	result, err := r.measureAllFiles(ctx, id, true, new(tailBuffer), func(string) {})
	return result.set, err
}

func listFreshFiles(files []measuredFile) []measuredFile {
	return slices.DeleteFunc(slices.Clone(files), func(file measuredFile) bool { return !file.chunk.isFresh() })
}
