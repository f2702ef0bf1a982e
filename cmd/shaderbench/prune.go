package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/shaderbench/shaderbench/bench/track"
	"github.com/shaderbench/shaderbench/store"
)

func newPruneCommand(g *globalFlags) *cobra.Command {
	var flags removalFlags
	var ageText string
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove old code, profiles, logs, checkouts and cache entries",
		Long: "Prune removes the code, profiles, sources and logs of old runs, and the checkouts and cache entries that have not\n" +
			"been used for as long. It keeps every metric value, alert and note, and all of a branch's latest run and of the\n" +
			"runs of an alert that is not closed. It lists what it will remove, and asks first at a terminal.",
		Example: "  shaderbench prune --dry-run\n  shaderbench prune --older-than 30d",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			age, err := parseAge(ageText)
			if err != nil {
				return err
			}
			ctx, cutoff := cmd.Context(), time.Now().Add(-age)
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			var plan store.PruneResult
			s, err := g.openStore(ctx, cfg, mustExist)
			if err == nil {
				defer s.Close()
				plan, err = s.Prune(ctx, cutoff, true)
			} else if errors.Is(err, fs.ErrNotExist) && g.dbFlag == "" {
				err = nil // a project that only uses the gate has caches, but no database
			}
			if err != nil {
				return err
			}
			entries := slices.DeleteFunc(track.ListCacheEntries(cfg), func(e track.CacheEntry) bool { return !e.LastUseTime.Before(cutoff) })
			return flags.confirmAndRemoveItems(cmd, describePruneResult(plan, entries), func() error {
				if plan != (store.PruneResult{}) {
					if _, err := s.Prune(ctx, cutoff, false); err != nil {
						return err
					}
				}
				return removeCacheEntries(cmd, entries)
			})
		},
	}
	cmd.Flags().StringVar(&ageText, "older-than", "90d", "remove what is older than `AGE`, such as 30d or 12h")
	flags.registerFlags(cmd)
	return cmd
}

// parseAge reads a number of days, or a duration as time.ParseDuration does.
func parseAge(text string) (time.Duration, error) {
	durationText := text
	if days, err := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64); err == nil && strings.HasSuffix(text, "d") {
		durationText = fmt.Sprintf("%fh", 24*days)
	}
	age, err := time.ParseDuration(durationText)
	if err != nil || age < 0 {
		return 0, fmt.Errorf("--older-than %q: expected an age such as 30d or 12h", text)
	}
	return age, nil
}

func describePruneResult(pruned store.PruneResult, entries []track.CacheEntry) (items []string) {
	addCount := func(label string, count, byteCount int64) {
		if count > 0 {
			items = append(items, fmt.Sprintf("%s: %d (%s)", label, count, formatByteCount(byteCount)))
		}
	}
	addCount("code, profile and source records", pruned.BlobCount, pruned.BlobBytes)
	addCount("logs", pruned.LogCount, pruned.LogBytes)
	var fileCount, fileBytes int64
	for _, e := range entries {
		if e.IsCheckout() {
			items = append(items, fmt.Sprintf("checkout %s (%s)", e.Path, formatByteCount(e.ByteCount)))
		} else {
			fileCount, fileBytes = fileCount+1, fileBytes+e.ByteCount
		}
	}
	addCount("cache files", fileCount, fileBytes)
	return items
}

func formatByteCount(byteCount int64) string {
	if byteCount < 1<<20 {
		return fmt.Sprintf("%.1f KiB", float64(byteCount)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(byteCount)/(1<<20))
}

func removeCacheEntries(cmd *cobra.Command, entries []track.CacheEntry) (errs error) {
	for _, e := range entries {
		if err := e.Remove(); errors.Is(err, track.ErrInUse) {
			fmt.Fprintf(cmd.ErrOrStderr(), "shaderbench: %v, and was kept\n", err)
		} else {
			errs = errors.Join(errs, err)
		}
	}
	return errs
}
