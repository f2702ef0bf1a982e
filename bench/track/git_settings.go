package track

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// gitSetting is one entry of git's configuration.
type gitSetting struct{ key, value string }

// parseGitSettings reads the output of git config -z.
func parseGitSettings(listing string) (settings []gitSetting) {
	for entry := range strings.SplitSeq(listing, "\x00") {
		if key, value, hasValue := strings.Cut(entry, "\n"); hasValue {
			settings = append(settings, gitSetting{key, value})
		} else if key != "" {
			settings = append(settings, gitSetting{key, "true"})
		}
	}
	return settings
}

// readCheckoutSettings returns the settings that a private checkout needs to filter files and download objects as the
// repository would. A filter that fails is an error. Git LFS instead leaves a pointer, which matters only in a shader.
func (r *Repository) readCheckoutSettings(ctx context.Context) []gitSetting {
	filters, _ := r.runGit(ctx, "config", "-z", "--get-regexp", `^filter\.`) // it fails if no key matches
	transport, _ := r.runGit(ctx, "config", "-z", "--local", "--includes", "--get-regexp", `^(lfs|http|credential|url|protocol)\.|^core\.sshcommand$`)
	settings := []gitSetting{{"lfs.skipdownloaderrors", "true"}}
	for _, s := range parseGitSettings(filters) {
		if section, ok := strings.CutSuffix(s.key, ".smudge"); ok && s.value != "" {
			// A required filter must have both directions. The user's own clean command comes later, and so wins.
			settings = append(settings, gitSetting{section + ".required", "true"}, gitSetting{section + ".clean", "cat"})
		}
	}
	return slices.Concat(settings, parseGitSettings(filters), parseGitSettings(transport))
}

// formatSettingsEnv passes settings through the environment, where credentials reach neither the disk nor a process listing.
func formatSettingsEnv(settings []gitSetting) (env []string) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // the user's own come first
	for _, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", count))
}
