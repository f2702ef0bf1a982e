package track

import (
	"context"
	"fmt"
	"path"
	"path/filepath"

	"github.com/shaderbench/shaderbench/bench/config"
)

// FindConfigFile returns the configuration's path from the repository root, or "" if it is outside the repository.
// With no file, it is the path that one would have.
func (p *Project) FindConfigFile() string {
	if p.cfg.Path == "" {
		return config.FileName
	}
	if dir, inside := p.MakeRelative(p.cfg.Dir()); inside {
		return path.Join(dir, filepath.Base(p.cfg.Path))
	}
	return ""
}

// LoadCommittedConfig returns the configuration at file, a path from the repository root, in commit id.
// It returns nil if the commit has no such file.
func (p *Project) LoadCommittedConfig(ctx context.Context, id, file string) (*config.Config, error) {
	// This form follows symbolic links.
	lookup := gitCommand{dir: p.selectCommandDir(), stdin: id + ":" + file + "\n"}
	out, err := lookup.run(ctx, "cat-file", "--batch-check=%(objecttype) %(objectname)", "--follow-symlinks")
	var blobID string
	if _, scanErr := fmt.Sscanf(out, "blob %s", &blobID); err != nil || scanErr != nil {
		return nil, err
	}
	text, err := p.runGit(ctx, "cat-file", "blob", blobID)
	if err != nil {
		return nil, err
	}
	return config.Parse(filepath.Join(p.Root, filepath.FromSlash(file)), []byte(text))
}

// WithConfig returns a copy of the project that measures with cfg.
func (p *Project) WithConfig(cfg *config.Config) *Project {
	copied := *p
	copied.cfg = cfg
	if dir, inside := p.MakeRelative(cfg.Dir()); inside && cfg.Path != "" {
		copied.configDir = dir
	}
	return &copied
}
