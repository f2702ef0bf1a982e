package track

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// errNeedsFullMeasurement reports that a commit's results cannot be derived from a snapshot.
var errNeedsFullMeasurement = errors.New("a full measurement is needed")

// incrementalMeasurement measures the files of a commit whose results may differ from those in a snapshot.
type incrementalMeasurement struct {
	*CommitMeasurer
	base *snapshot
	// id is empty for the working tree, and commitID is then a commit in the checkout.
	id, commitID string
	// selected has the files to measure, and those of base that are gone.
	selected   map[string]bool
	keepDetail bool
	log        *tailBuffer

	// checkout is nil until it is needed. Files are measured in partial, or else in checkout.
	checkout     *checkout
	partial      *partialCheckout
	isCheckedOut bool
}

func (in *incrementalMeasurement) acquireCheckout(ctx context.Context) (err error) {
	if in.checkout == nil {
		in.checkout, err = in.project.acquireCheckout(ctx)
	}
	return err
}

func (in *incrementalMeasurement) release() {
	if in.partial != nil {
		in.partial.remove()
	}
	if in.checkout != nil {
		in.checkout.release()
	}
}

// listChanges compares the commit with the base. A submodule of the working tree may differ from any commit.
func (in *incrementalMeasurement) listChanges(ctx context.Context) (changes []treeChange, err error) {
	if in.commitID = in.id; in.id != "" {
		return in.project.listCommitChanges(ctx, in.base.CommitID, in.id)
	}
	if err := in.acquireCheckout(ctx); err != nil {
		return nil, err
	}
	if in.commitID, err = in.checkout.commitWorkingTree(ctx); err != nil {
		return nil, err
	}
	listing, err := in.checkout.runGit(ctx, "ls-tree", "-r", "-d", "-z", in.commitID)
	if err != nil {
		return nil, err
	}
	changes, err = listTreeChanges(ctx, in.checkout.runGit, in.base.CommitID, in.commitID)
	for entry := range strings.SplitSeq(listing, "\x00") {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, gitlinkMode) {
			changes = append(changes, treeChange{path: name, oldMode: gitlinkMode, newMode: gitlinkMode})
		}
	}
	return changes, err
}

// deriveSnapshot returns the commit's snapshot. Besides the affected files, it measures those that are already selected.
func (in *incrementalMeasurement) deriveSnapshot(ctx context.Context) (*snapshot, error) {
	defer in.release()
	changes, err := in.listChanges(ctx)
	if err != nil {
		return nil, errors.Join(errNeedsFullMeasurement, err)
	}
	if in.base.files == nil && in.isUnaffected(in.base, changes) {
		derived := *in.base
		derived.CommitID = in.id
		return &derived, nil
	} else if in.base.files == nil && !in.project.snapshots.loadFiles(in.base) {
		return nil, errNeedsFullMeasurement
	}
	affected, isKnown := in.findAffectedFiles(in.base, changes)
	if !isKnown {
		return nil, errNeedsFullMeasurement
	}
	maps.Copy(affected, in.selected)
	derived := *in.base
	derived.CommitID, in.selected = in.id, affected
	if len(in.selected) > 0 {
		if derived.files, err = in.measureUntilConsistent(ctx); err != nil {
			return nil, err
		}
	}
	if in.project.mayHaveLostPath(&derived, changes) || !slices.ContainsFunc(derived.files, func(f measuredFile) bool { return f.RowCount > 0 }) {
		return nil, errNeedsFullMeasurement
	}
	return &derived, nil
}

func listInputSearchFiles(files []measuredFile) (names []string) {
	for _, file := range files {
		if file.WasSearchedForInputs {
			names = append(names, file.Path)
		}
	}
	return names
}

func indexUsage(files []measuredFile) corpus.UsageIndex {
	index := corpus.NewUsageIndex()
	for _, file := range files {
		index.AddRecord(file.FileRecord)
	}
	return index
}

// measureUntilConsistent returns all files of the commit. An edit can turn another file into a header or back into
// a shader, which then has to be measured too.
func (in *incrementalMeasurement) measureUntilConsistent(ctx context.Context) ([]measuredFile, error) {
	searchedFiles, oldUsage := listInputSearchFiles(in.base.files), indexUsage(in.base.files)
	for _, name := range searchedFiles {
		in.selected[name] = true
	}
	for {
		kept := slices.DeleteFunc(slices.Clone(in.base.files), func(f measuredFile) bool { return in.selected[f.Path] })
		usage, selection := indexUsage(kept), corpus.Selection{Files: map[string]corpus.FileUsage{}}
		for name := range in.selected {
			selection.Files[name] = usage.FindUsage(name)
		}
		fresh, err := in.measureSelection(ctx, selection)
		if err != nil {
			return nil, err
		}
		for _, record := range fresh.records {
			usage.AddRecord(record)
		}
		for _, file := range kept {
			if usage.FindUsage(file.Path) != oldUsage.FindUsage(file.Path) {
				in.selected[file.Path] = true
			}
		}
		if len(in.selected) > len(selection.Files) {
			continue
		}
		files := fresh.appendFiles(kept)
		slices.SortFunc(files, func(a, b measuredFile) int { return corpus.CompareFileRecords(a.FileRecord, b.FileRecord) })
		if !slices.Equal(listInputSearchFiles(files), searchedFiles) {
			return nil, errNeedsFullMeasurement
		}
		return files, nil
	}
}

// measureSelection measures files in a partial checkout if it can, and otherwise in a full one.
func (in *incrementalMeasurement) measureSelection(ctx context.Context, selection corpus.Selection) (fresh *chunk, err error) {
	const maxDetailedFileCount = 1000
	if err := in.acquireCheckout(ctx); err != nil {
		return nil, err
	}
	fmt.Fprintf(in.log, "measuring %d files, and reusing the other results of %s\n", len(selection.Files), in.base.CommitID)
	exchange := &measure.SelectionExchange{Selection: selection, KeepDetail: in.keepDetail || len(selection.Files) <= maxDetailedFileCount}
	if !in.isCheckedOut {
		if fresh, err = in.measureInPartialCheckout(ctx, *exchange); !errors.Is(err, errNeedsFullCheckout) {
			return fresh, err
		}
	}
	in.isCheckedOut = true
	result, err := in.measureInFullCheckout(ctx, in.checkout, in.id, exchange, in.log, func(string) {})
	if err != nil {
		return nil, err
	} else if result.snapshot == nil {
		return nil, errNeedsFullMeasurement
	}
	return result.fresh, nil
}

// measureInPartialCheckout checks out what the files depended on in the base. If they then search for a file that
// the commit has and the directory lacks, it adds that and measures again.
func (in *incrementalMeasurement) measureInPartialCheckout(ctx context.Context, exchange measure.SelectionExchange) (*chunk, error) {
	const maxAttemptCount = 4
	names, sharedNames := slices.Collect(maps.Keys(in.selected)), map[string]bool{}
	for _, file := range in.base.files {
		if in.selected[file.Path] && file.NeedsAllFiles {
			return nil, errNeedsFullCheckout
		} else if in.selected[file.Path] {
			names = append(names, file.Dependencies...)
		}
		for _, name := range file.Dependencies {
			sharedNames[name] = true
		}
	}
	if err := in.preparePartialCheckout(ctx, names); err != nil {
		return nil, errors.Join(errNeedsFullCheckout, err) // which repairs the checkout, or reports the error
	}
	exchange.Selection.IsPartialCheckout = true
	for range maxAttemptCount {
		fresh, isReusable, err := in.measurePaths(ctx, in.partial.newJob(in.id, in.log), in.base.PresentPaths, &exchange)
		if _, isBroken := errors.AsType[*BrokenCommitError](err); isBroken {
			break
		} else if err != nil {
			return nil, err
		}
		names = nil
		for _, record := range fresh.records {
			if names = append(names, record.Dependencies...); record.NeedsAllFiles {
				return nil, errNeedsFullCheckout
			}
		}
		isExtended, err := in.partial.checkOutFiles(ctx, names)
		switch {
		case err != nil:
			return nil, errors.Join(errNeedsFullCheckout, err)
		case !isExtended && slices.ContainsFunc(names, in.partial.listing.needsFullCheckout):
			return nil, errNeedsFullCheckout
		case !isExtended && !isReusable:
			return nil, errNeedsFullMeasurement
		case !isExtended:
			return fresh, nil
		}
		// A new shader most likely includes what others do. The next attempt finds any of them that is still missing.
		if _, err := in.partial.checkOutFiles(ctx, slices.Collect(maps.Keys(sharedNames))); err != nil {
			break
		}
	}
	return nil, errNeedsFullCheckout
}

func (in *incrementalMeasurement) preparePartialCheckout(ctx context.Context, names []string) error {
	ctx, cancel := in.project.applyTimeout(ctx)
	defer cancel()
	if in.partial == nil {
		if in.id != "" {
			if err := in.checkout.fetchBlobs(ctx, in.id); err != nil {
				return err
			}
		}
		listing, err := readTreeListing(ctx, in.checkout.runGit, in.commitID)
		if err != nil {
			return err
		}
		if in.partial, err = in.checkout.createPartialCheckout(listing); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(names, in.partial.listing.needsFullCheckout) {
		return errNeedsFullCheckout
	}
	_, err := in.partial.checkOutFiles(ctx, names)
	return err
}
