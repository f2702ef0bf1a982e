package track

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/config"
	"github.com/shaderbench/shaderbench/bench/measure"
)

// VisitPlan checks out a commit, or the working tree if the id is empty, and calls visit with a plan for the files
// of the named shaders. It runs neither a build nor a measuring command.
func (r *CommitMeasurer) VisitPlan(ctx context.Context, id string, shaderNames []string, visit func(*measure.Plan) error) error {
	c, err := r.project.acquireCheckout(ctx)
	if err != nil {
		return err
	}
	defer c.release()
	c.shouldFetch = r.overlapsCorpus
	timeoutCtx, cancel := r.project.applyTimeout(ctx)
	defer cancel()
	if err := c.checkOutCommit(timeoutCtx, id); err != nil {
		return err
	}
	cfg, err := config.Parse(filepath.Join(c.dir, filepath.FromSlash(c.configDir), config.CheckoutFileName), r.configText)
	if err != nil {
		return err
	}
	request := measure.Request{Dir: c.dir, KeepDetail: true}
	for _, name := range shaderNames {
		bench.MatchShaderFile(name, func(path string) bool {
			info, err := os.Stat(filepath.Join(c.dir, filepath.FromSlash(path)))
			isFile := err == nil && !info.IsDir()
			if isFile && !slices.Contains(request.Paths, path) {
				request.Paths = append(request.Paths, path)
			}
			return isFile
		})
	}
	if request.Paths == nil {
		return nil
	}
	plan, err := measure.NewPlan(ctx, cfg, request)
	if err != nil {
		return err
	}
	return visit(plan)
}
